"""The gold-free view of a document."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from sys import intern
from typing import Any

from corefio import Document, Mention, Syntax, Text
from corefio.english.levels import levels_of
from corefio.english.pronouns import pronoun_type


@dataclass(frozen=True, kw_only=True)
class View(Text):
    """All that a system may read. Nothing here leads back to the key's chains."""

    mentions: tuple[Mention, ...] = ()
    """Distinct, by start and then longest first. They have a span and, unless it is hidden, a type."""


def view_of(document: Document, *, pronoun_types: bool = False) -> View:
    """The view with gold mentions. A pronoun's type would give away its antecedent's, so it is opt-in."""
    return view_with(document, document.mentions, pronoun_types=pronoun_types)


def view_with(text: Text, mentions: Iterable[Mention], *, pronoun_types: bool = False) -> View:
    """The view of a text with the given mentions. Zeros have no words to resolve, and are left out."""
    ordered = sorted((mention for mention in mentions if not mention.zero), key=_text_order)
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


def _text_order(mention: Mention) -> tuple[Any, ...]:
    return mention.start, -mention.end, mention.nodes or (), mention.type or ""


def _plain_fields(source: Any, kind: Any) -> dict[str, Any]:
    values = {item.name: getattr(source, item.name) for item in fields(kind)}
    return {
        name: value if isinstance(value, str | Syntax | None) else tuple(value)
        for name, value in values.items()
    }
