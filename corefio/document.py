"""The document model. Words count from 0 through the document, and both ends of a span are inclusive."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from msgspec import Struct

from corefio.problems import InputError, Notice

Level = Literal["NAM", "NOM", "PRO"]
Span = tuple[int, int]


class EmptyNode(Struct, frozen=True, gc=False):
    """A CoNLL-U node such as 5.1. Its position lies between those of the words around it."""

    position: float
    sentence: int
    id: str
    word: str = "_"
    dependencies: str = "_"


class AceAttributes(Struct, frozen=True, gc=False):
    """What APF says of a mention beyond its extent, type and level. Offsets count characters."""

    head_start: int
    head_end: int
    head_text: str
    subtype: str
    entity_class: str
    role: str
    metonymic: bool = False


class Mention(Struct, frozen=True, gc=False, omit_defaults=True):
    start: int
    end: int
    type: str | None = None
    head: int | None = None
    """The head word, where the file names one."""
    level: Level | None = None
    """Name, nominal or pronoun, where the file says."""
    nodes: tuple[float, ...] | None = None
    """The sorted positions covered, where they are not exactly the words from start to end.

    So for a discontinuous mention, one that holds an empty node, and one that cuts a word of the key.
    """
    zero: EmptyNode | None = None
    """The head, where that is an empty node."""
    minimal: tuple[Span, ...] = ()
    """MUC's MIN: a response mention inside this one matches if it covers any of these."""
    optional: bool = False
    """MUC's STATUS="OPT": scored only if the response has it."""
    ace: AceAttributes | None = None
    """Set on APF mentions, whose start and end count characters."""

    def __iter__(self) -> Iterator[int]:
        """So that it unpacks as a span does."""
        return iter(self.span)

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def positions(self) -> Sequence[float]:
        return self.nodes or range(self.start, self.end + 1)


Entity = tuple[Mention, ...]


@dataclass(frozen=True, kw_only=True)
class Syntax:
    """Columns with an item for each word, except as noted. A column that the file lacks is empty."""

    lemmas: Sequence[str] = ()
    upos: Sequence[str] = ()
    xpos: Sequence[str] = ()
    features: Sequence[str] = ()
    parents: Sequence[int] = ()
    """Each word's dependency parent, counted through the document; -1 for a root."""
    relations: Sequence[str] = ()
    enhanced: Sequence[str] = field(default=(), compare=False)
    """CoNLL-U's DEPS, such as `2:nsubj|5.1:obj`, in which parents count within the sentence."""
    trees: Sequence[str] = ()
    """A bracketed constituent tree for each sentence, with a leaf for each word."""
    named_entities: Sequence[tuple[int, int, str]] = ()
    """Start, end and label of each."""

    def head_of(self, start: int, end: int) -> int:
        """The span's word nearest the root: punctuation last, and the leftmost on a tie."""
        if start == end:
            return start
        ranks = self._head_ranks[start : end + 1]
        return start + ranks.index(min(ranks))

    @cached_property
    def _head_ranks(self) -> list[int]:
        from corefio.syntax.dependencies import depths  # numpy stays out of `harness --help`

        ranks = depths(self.parents)
        ranks[[word for word, tag in enumerate(self.upos) if tag == "PUNCT"]] += len(ranks)
        return list(ranks.tolist())


@dataclass(frozen=True, kw_only=True)
class Text:
    """Everything about a document that says nothing of coreference."""

    id: str
    """Empty if the file gives none."""
    words: tuple[str, ...] = ()
    """Empty strings where the file has rows but no words."""
    sentence_starts: tuple[int, ...] = (0,)
    paragraph_starts: tuple[int, ...] = (0,)
    space_after: Sequence[bool] = ()
    """For each word, where the file says."""
    speakers: Sequence[str] = ()
    """For each sentence, where the file says; an empty string for nobody."""
    addressees: Sequence[str] = ()
    genre: str | None = None
    syntax: Syntax = field(default_factory=Syntax)

    @cached_property
    def sentences(self) -> tuple[range, ...]:
        """The word indices of each sentence."""
        return tuple(map(range, self.sentence_starts, (*self.sentence_starts[1:], len(self.words))))

    def sentence_of(self, word: int) -> int:
        return bisect_right(self.sentence_starts, word) - 1

    def quote(self, start: int, end: int) -> str:
        return " ".join(self.words[start : end + 1])


class Origin(NamedTuple):
    file: str | None = None
    line: int | None = None
    format: str | None = None
    chains_field: str | None = None
    """The field or column that the chains came from, where a file can hold both gold and predicted ones."""


@dataclass(frozen=True, kw_only=True)
class Document(Text):
    entities: tuple[Entity, ...] = ()
    """In the file's order, repeats included: the official scorers' results depend on both."""
    empty_nodes: tuple[EmptyNode, ...] = ()
    sentence_ids: Sequence[str] = ()
    origin: Origin = field(default=Origin(), compare=False)
    notices: tuple[Notice, ...] = field(default=(), compare=False)

    @property
    def mentions(self) -> list[Mention]:
        return [mention for entity in self.entities for mention in entity]

    def error(self, cause: str, fix: str) -> InputError:
        return InputError(cause, fix, self.origin.file, self.origin.line, self.id or None)


def each_mention(document: Document, change: Callable[[Mention], Mention]) -> Document:
    return replace(document, entities=tuple(tuple(map(change, entity)) for entity in document.entities))


_GENRE = re.compile(r"\(?(?:(?:GUM|GENTLE)_([a-z]+)_|(bc|bn|mz|nw|pt|tc|wb)(?:[/_]|$))")


def genre_of(document_id: str) -> str | None:
    """By the conventions of GUM (GUM_news_x) and OntoNotes (nw/wsj/...)."""
    found = _GENRE.match(document_id)
    return found[1] or found[2] if found else None
