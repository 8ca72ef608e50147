"""The view of a document, which is all that a system may read of it.

A view holds the text, its syntax and the mentions to resolve. It is a copy, made so that nothing in it tells
which mentions corefer in the key.
"""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from sys import intern
from typing import Any

from corefio import Document, Mention, Syntax, Text
from corefio.document import Span
from corefio.english.levels import levels_of
from corefio.english.pronouns import pronoun_type


@dataclass(frozen=True, kw_only=True)
class View(Text):
    """All that a system may read of a document. Nothing here leads back to the key's chains.

    Args:
        mentions: The distinct mentions to resolve, ordered by first word and then longest first. Each has a
            span and, unless it is hidden, a type. The other arguments, such as `words`, `sentence_starts`,
            `speakers` and `syntax`, are those of `corefio.Text`.

    Example:
        >>> words = ("Ann", "lost", "her", "pen")
        >>> view = View(id="d", words=words, mentions=(Mention(0, 0), Mention(2, 3), Mention(2, 2)))
        >>> [view.words[mention.start : mention.end + 1] for mention in view.mentions]
        [('Ann',), ('her', 'pen'), ('her',)]
        >>> view.text, view.offsets[1]
        ('Ann lost her pen', (4, 8))
    """

    mentions: tuple[Mention, ...] = ()

    @cached_property
    def text(self) -> str:
        """The words as one string, spaced as the corpus says, with a blank line between paragraphs."""
        return "".join(gap + word for gap, word in zip(self._gaps, self.words, strict=True))

    @cached_property
    def offsets(self) -> tuple[Span, ...]:
        """Where each word starts and ends in `text`, as for a slice."""
        offsets, end = [], 0
        for gap, word in zip(self._gaps, self.words, strict=True):
            start = end + len(gap)
            end = start + len(word)
            offsets.append((start, end))
        return tuple(offsets)

    @property
    def _gaps(self) -> list[str]:
        """The white space before each word."""
        spaced = self.space_after or [True] * len(self.words)
        gaps = ["", *(" " if has_space else "" for has_space in spaced)]
        for word in self.paragraph_starts:
            if 0 < word < len(self.words):
                gaps[word] = "\n\n"
        return gaps[: len(self.words)]

    def __getstate__(self) -> dict[str, Any]:
        """Cross to another process without all that systems have derived from the view."""
        return {item.name: getattr(self, item.name) for item in fields(self)}


def view_of(document: Document, *, pronoun_types: bool = False) -> View:
    """Return the view of a document with its gold mentions.

    A pronoun's entity type would give away its antecedent's, so it is hidden unless `pronoun_types` is set.
    """
    return view_with(document, document.mentions, pronoun_types=pronoun_types)


def view_with(text: Text, mentions: Iterable[Mention], *, pronoun_types: bool = False) -> View:
    """Return the view of a text with the given mentions. Zeros have no words, and are left out."""
    ordered = sorted((mention for mention in mentions if not mention.zero), key=text_order)
    shown: dict[object, Mention] = {}
    for mention, level in zip(ordered, levels_of(text, ordered), strict=True):
        is_hidden = not pronoun_types and (level == "PRO" or pronoun_type(text, mention))
        # Interned, since a reader may make one string object for each chain.
        entity_type = None if is_hidden or mention.type is None else intern(mention.type)
        shown.setdefault(
            (mention.span, mention.nodes),
            Mention(mention.start, mention.end, entity_type, nodes=mention.nodes),
        )
    # Plain copies: a lazy column would lead back to the file's bytes.
    copied = _plain_fields(text, Text)
    # Enhanced dependencies name the key's empty nodes, which may exist only for its chains.
    copied["syntax"] = Syntax(**_plain_fields(replace(text.syntax, enhanced=()), Syntax))
    return View(**copied, mentions=tuple(shown.values()))


def text_order(mention: Mention) -> tuple[Any, ...]:
    """Return the key that sorts mentions by their first word, and then longest first."""
    return mention.start, -mention.end, mention.nodes or (), mention.type or ""


def _plain_fields(source: Any, kind: Any) -> dict[str, Any]:
    """Return the source's values for the fields of the dataclass `kind`, with sequences as tuples."""
    values = {item.name: getattr(source, item.name) for item in fields(kind)}
    return {
        name: value if isinstance(value, str | Syntax | None) else tuple(value)
        for name, value in values.items()
    }
