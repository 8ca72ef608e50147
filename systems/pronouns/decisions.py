"""What pronoun resolvers store in a run. Plain JSON shapes, so that reading a run needs no nltk."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from corefio.english.pronouns import PronounType

PatternOrigin = Literal["S", "G", "interior"]
Position = Sequence[int]
"""A tree node, as nltk addresses it: the child to take at each level below the root."""


class PatternRecord(TypedDict):
    pattern: str
    origin: PatternOrigin
    positives: int
    negatives: int


class CandidateRecord(TypedDict):
    span: Sequence[int]
    """First and last word, counted through the document."""
    position: Position
    path: str
    score: float | None
    """Higher is better. None if the search never proposes this candidate."""
    reason: str
    """Where the score comes from, in a few words."""
    patterns: list[PatternRecord]
    """Those of the matching patterns that weigh most, for or against. Empty for Hobbs."""


class Decision(TypedDict):
    pronoun: int
    """The word, counted through the document."""
    type: PronounType
    sentence: int
    position: Position
    """The pronoun's node. Empty if there are no candidates."""
    candidates: list[CandidateRecord]
    """The agreeing mentions before the pronoun in its sentence, best first."""
    disagreeing: list[Sequence[int]]
    """The spans of the other mentions before it in its sentence."""
    antecedent: Sequence[int] | None
    """The chosen span: the first candidate's, or one from an earlier sentence."""


class Explanation(TypedDict):
    """`Resolution.explanation`, for one document."""

    trees: dict[str, str]
    """Bracketed, by sentence number, for each sentence in which a pronoun has candidates."""
    decisions: list[Decision]


class TypeDescription(TypedDict):
    positives: int
    negatives: int
    """Training pairs."""
    sizes: dict[PatternOrigin, int]
    """How many patterns were learned."""
    patterns: list[PatternRecord]
    """The best of each origin, best first."""


class CandelDescription(TypedDict):
    """CANDEL's `describe()`."""

    pronoun_types: dict[PronounType, TypeDescription]


def route(start: Position, end: Position) -> list[tuple[int, ...]]:
    """The nodes from one position to another, inclusive: up to their lowest common ancestor, then down."""
    top = common_depth(start, end)
    up = [tuple(start[:depth]) for depth in range(len(start), top - 1, -1)]
    return up + [tuple(end[:depth]) for depth in range(top + 1, len(end) + 1)]


def common_depth(one: Position, other: Position) -> int:
    """The depth of two nodes' lowest common ancestor."""
    parting = (depth for depth, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(parting, min(len(one), len(other)))
