"""What the pronoun resolvers store in a run to explain their choices.

These are plain JSON shapes, so that reading a run needs no nltk. Stored runs hold them, so a new key must not
be required. Words are counted through the document. A path is the way through the parse tree from a pronoun
to a candidate antecedent, and a pattern is a path with wildcards, which CANDEL learns.
"""

import re
from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict

from corefio.english.pronouns import PronounType

PatternOrigin = Literal["S", "G", "interior"]
"""A pattern is from CANDEL's most specific hypotheses (S), its most general (G), or those between."""
Score = Literal["sum", "ratio"]
"""How CANDEL scores a path from the patterns that match it:

sum: the paper's score, all their positives minus all their negatives.
ratio: an extension, the mean of (positives - negatives) / (positives + negatives + 2).
"""
Position = Sequence[int]
"""A tree node is addressed as in nltk, by the child to take at each level below the root."""


class PatternRecord(TypedDict):
    """A learned pattern, with the numbers of coreferent and other training pairs that it matches."""

    pattern: str
    origin: PatternOrigin
    positives: int
    negatives: int


class Matching(TypedDict):
    """How many patterns match a path, and how their weights make its score."""

    patterns: int
    score: Score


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
    matching: NotRequired[Matching]
    """This is present if any pattern matches."""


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
    clashes: NotRequired[list[str]]
    """These say, for each of the disagreeing mentions, what rules it out."""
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


def pattern_weight(pattern: PatternRecord, score: Score) -> float:
    """Return what a pattern adds to the sum, or the mean, that is the score of a path which it matches."""
    positives, negatives = pattern["positives"], pattern["negatives"]
    return (positives - negatives) / (1 if score == "sum" else positives + negatives + 2)


def matching_of(candidate: CandidateRecord) -> Matching | None:
    """Return how a candidate's score was made from patterns, or None if it was not."""
    if "matching" in candidate:
        return candidate["matching"]
    # Runs of format 1 hold these facts only in the reason's words.
    found = re.match(r"(sum|mean ratio) over (\d+) matching", candidate["reason"])
    return Matching(patterns=int(found[2]), score="sum" if found[1] == "sum" else "ratio") if found else None


def route(start: Position, end: Position) -> list[tuple[int, ...]]:
    """Return the nodes from one position up to the lowest common ancestor and down to another, inclusive."""
    top = common_depth(start, end)
    up = [tuple(start[:depth]) for depth in range(len(start), top - 1, -1)]
    return up + [tuple(end[:depth]) for depth in range(top + 1, len(end) + 1)]


def common_depth(one: Position, other: Position) -> int:
    """Return the depth of two nodes' lowest common ancestor."""
    parting = (depth for depth, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(parting, min(len(one), len(other)))
