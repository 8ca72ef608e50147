"""What the Hobbs and CANDEL pronoun resolvers share.

Both rate a pronoun's candidates, which are the agreeing mentions before it in its sentence, by where they
stand in the parse tree. They take the best, or else fall back on an earlier sentence, and record why.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

from corefio import Mention
from harness.systems.base import Resolution
from harness.systems.linguistics.agreement import disagreement
from harness.systems.linguistics.attributes import Attributes
from harness.systems.linguistics.trees import SentenceTree, SentenceTrees, TreeSource, trees_of
from harness.systems.pronouns.anaphors import Anaphor, anaphors
from harness.systems.pronouns.decisions import (
    CandidateRecord,
    Decision,
    Explanation,
    Matching,
    PatternRecord,
    route,
)
from harness.systems.pronouns.paths import DOWN, START, UP, ParsePath, step
from harness.systems.view import View

_PERSONS = {1: "first", 2: "second", 3: "third", None: "third"}


class Rating(NamedTuple):
    """A candidate's score, with the reason for it and any learned patterns that it rests on."""

    score: float | None
    """Higher is better, and None rules the candidate out."""
    reason: str
    patterns: Sequence[PatternRecord] = ()
    matching: Matching | None = None


class Choice(NamedTuple):
    """What a resolver made of one pronoun."""

    antecedent: Mention | None
    scores: dict[Mention, float]
    """The candidates that were not ruled out are listed, best first."""


class _Rated(NamedTuple):
    candidate: Attributes
    path: ParsePath
    rating: Rating


class TreeResolver(ABC):
    """A pronoun resolver that lacks only a way to rate candidates.

    The best candidate is taken if it scores above `min_score`. Otherwise, if `fallback` is set, the answer
    comes from an earlier sentence.
    """

    def __init__(self, *, trees: TreeSource, fallback: bool, min_score: float | None = None) -> None:
        self._trees, self._fallback = trees, fallback
        self._min_score = -inf if min_score is None else min_score

    @abstractmethod
    def rate(self, anaphor: Anaphor, paths: Sequence[ParsePath], tree: SentenceTree) -> list[Rating]:
        """Return a rating for each agreeing candidate, given the parse path to each."""

    def fall_back(self, anaphor: Anaphor, trees: SentenceTrees) -> Attributes:
        """Return the one of `anaphor.earlier` to take when the pronoun's sentence gives no answer."""
        return anaphor.earlier[0]

    def choices(self, view: View) -> dict[Mention, Choice]:
        """Return each pronoun's antecedent and candidates' scores, for use as another system's features."""
        trees = trees_of(view)[self._trees]
        return {
            anaphor.pronoun.mention: Choice(
                antecedent,
                {other.mention: rating.score for other, _, rating in ranking if rating.score is not None},
            )
            for anaphor, ranking, antecedent in self._decide(view, trees)
        }

    def resolve(self, view: View) -> Resolution:
        """Return each pronoun's antecedent, with an explanation of every decision."""
        trees = trees_of(view)[self._trees]
        antecedents, explanation = {}, Explanation(trees={}, decisions=[])
        for anaphor, ranking, antecedent in self._decide(view, trees):
            pronoun = anaphor.pronoun
            if antecedent:
                antecedents[pronoun.mention] = antecedent
            if ranking:
                explanation["trees"][str(pronoun.sentence)] = trees[pronoun.sentence].bracketed
            explanation["decisions"].append(_decision(anaphor, ranking, antecedent, trees))
        return Resolution(antecedents=antecedents, explanation=explanation)

    def _decide(
        self, view: View, trees: SentenceTrees
    ) -> Iterator[tuple[Anaphor, list[_Rated], Mention | None]]:
        """Yield each pronoun with its ranked candidates and its antecedent, if it gets one."""
        for anaphor in anaphors(view):
            ranking = self._rank(anaphor, trees[anaphor.pronoun.sentence]) if anaphor.agreeing else []
            if ranking and _score(ranking[0]) > self._min_score:
                yield anaphor, ranking, ranking[0].candidate.mention
            elif self._fallback and anaphor.earlier:
                yield anaphor, ranking, self.fall_back(anaphor, trees).mention
            else:
                yield anaphor, ranking, None

    def _rank(self, anaphor: Anaphor, tree: SentenceTree) -> list[_Rated]:
        """Return the rated candidates, best first. Of two that tie, the nearer comes first."""
        paths = [parse_path(tree, anaphor.pronoun, candidate) for candidate in anaphor.agreeing]
        return sorted(
            map(_Rated, anaphor.agreeing, paths, self.rate(anaphor, paths, tree)), key=_score, reverse=True
        )


def parse_path(tree: SentenceTree, pronoun: Attributes, candidate: Attributes) -> ParsePath:
    """Return the path through the tree from the pronoun to the candidate.

    As in Table 1 of Nicolae and Nicolae (2008), each end is labelled P for a pronoun or N for a noun, and `h`
    marks a node that is the head child of its parent.
    """
    positions = route(tree.position_of(pronoun), tree.position_of(candidate))
    signs = [UP if len(there) < len(here) else DOWN for here, there in pairwise(positions)]
    labels = [("h" if tree.is_head(position) else "") + tree.nodes[position].label for position in positions]
    labels[-1] = "P" if candidate.level == "PRO" else "N"
    return ParsePath((step(START, "P"), *map(step, signs, labels[1:])))


def _score(rated: _Rated) -> float:
    return -inf if rated.rating.score is None else rated.rating.score


def _decision(
    anaphor: Anaphor, ranking: list[_Rated], antecedent: Mention | None, trees: SentenceTrees
) -> Decision:
    pronoun = anaphor.pronoun
    return Decision(
        pronoun=pronoun.head,
        type=anaphor.type,
        sentence=pronoun.sentence,
        position=trees[pronoun.sentence].position_of(pronoun) if ranking else (),
        candidates=[_record(rated, trees[pronoun.sentence]) for rated in ranking],
        disagreeing=[other.mention.span for other in anaphor.disagreeing],
        clashes=[_clash(pronoun, other) for other in anaphor.disagreeing],
        antecedent=antecedent.span if antecedent else None,
    )


def _record(rated: _Rated, tree: SentenceTree) -> CandidateRecord:
    candidate, path, rating = rated
    record = CandidateRecord(
        span=candidate.mention.span,
        position=tree.position_of(candidate),
        path=str(path),
        score=rating.score,
        reason=rating.reason,
        patterns=list(rating.patterns),
    )
    if rating.matching:
        record["matching"] = rating.matching
    return record


def _clash(pronoun: Attributes, other: Attributes) -> str:
    """Say in a few words why a mention does not agree with the pronoun."""
    match disagreement(pronoun, other):
        case "person":
            return f"{_PERSONS[other.person]} person, but the pronoun is {_PERSONS[pronoun.person]} person"
        case "speaker":
            return "said by another speaker"
        case "number":
            return f"{other.number}, but the pronoun is {pronoun.number}"
        case "gender":
            return f"{other.gender}, but the pronoun is {pronoun.gender}"
        case _:
            return f"its entity type, {other.entity_type}, does not suit the pronoun"
