"""What the pronoun resolvers store in a run to explain their choices.

These are plain JSON shapes, so that reading a run needs no nltk. Stored runs hold them, so a new key must not
be required. Words are counted through the document. A path is the way through the parse tree from a pronoun
to a candidate antecedent, and a pattern is a path with wildcards, which CANDEL learns.
"""

from collections.abc import Sequence
from typing import Literal, TypedDict

from corefio.english.pronouns import PronounType

PatternOrigin = Literal["S", "G", "interior"]
"""A pattern is from CANDEL's most specific hypotheses (S), its most general (G), or those between."""
Position = Sequence[int]
"""A tree node is addressed as in nltk, by the child to take at each level below the root."""


class PatternRecord(TypedDict):
    """A learned pattern, with the numbers of coreferent and other training pairs that it matches."""

    pattern: str
    origin: PatternOrigin
    positives: int
    negatives: int


class CandidateRecord(TypedDict):
    """A candidate antecedent, and how the resolver rated it."""

    span: Sequence[int]
    """These are its first and last words."""
    position: Position
    path: str
    score: float | None
    """Higher is better. The score is None if the search never proposes this candidate."""
    reason: str
    """This says in a few words where the score comes from."""
    patterns: list[PatternRecord]
    """These are the matching patterns that weigh most, for or against. Hobbs has none."""


class Decision(TypedDict):
    """How one pronoun was resolved."""

    pronoun: int
    """This is the index of the pronoun's word."""
    type: PronounType
    sentence: int
    position: Position
    """This is the pronoun's node. It is empty if there are no candidates."""
    candidates: list[CandidateRecord]
    """These are the agreeing mentions before the pronoun in its sentence, best first."""
    disagreeing: list[Sequence[int]]
    """These are the spans of the other mentions before it in its sentence."""
    antecedent: Sequence[int] | None
    """The chosen span is the first candidate's, or one from an earlier sentence."""


class Explanation(TypedDict):
    """A pronoun resolver's `Resolution.explanation` for one document."""

    trees: dict[str, str]
    """Each sentence in which a pronoun has candidates has its bracketed tree here, under its number."""
    decisions: list[Decision]


class TypeDescription(TypedDict):
    """What CANDEL learned for one type of pronoun, from so many positive and negative training pairs."""

    positives: int
    negatives: int
    sizes: dict[PatternOrigin, int]
    """This counts the learned patterns of each origin."""
    patterns: list[PatternRecord]
    """These are the best patterns of each origin, best first."""


class CandelDescription(TypedDict):
    """What CANDEL's `describe()` returns."""

    pronoun_types: dict[PronounType, TypeDescription]


def route(start: Position, end: Position) -> list[tuple[int, ...]]:
    """Return the nodes from one position up to the lowest common ancestor and down to another, inclusive."""
    top = common_depth(start, end)
    up = [tuple(start[:depth]) for depth in range(len(start), top - 1, -1)]
    return up + [tuple(end[:depth]) for depth in range(top + 1, len(end) + 1)]


def common_depth(one: Position, other: Position) -> int:
    """Return the depth of two nodes' lowest common ancestor."""
    parting = (depth for depth, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(parting, min(len(one), len(other)))
