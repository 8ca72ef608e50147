"""The CANDEL algorithm (Nicolae and Nicolae, 2008), which is candidate elimination with confidences.

An example is the parse path from a pronoun to a candidate, and is positive if the two corefer. A hypothesis
is a path with wildcards. The learner keeps two sets of hypotheses: S, the most specific that match the
positives, and G, the most general that exclude the negatives. As the data are noisy, a hypothesis that errs
only loses confidence, and is dropped when that runs out.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from corefio import InputError
from harness.systems.pronouns.candel.examples import CountedPath, TrainingPaths
from harness.systems.pronouns.candel.operations import Rule, generalize, specialize
from harness.systems.pronouns.paths import ANYTHING, ParsePath, matches

INITIAL_CONFIDENCE = 1
UNBOUNDED_G_LIMIT = 1000


@dataclass(frozen=True, kw_only=True)
class Bounds:
    """The limits that keep learning feasible on a corpus. None lifts one, and `Bounds()` lifts them all."""

    max_widened: int | None = None
    """A member of S is generalized only if no more than this many of its nodes must widen."""
    max_negatives: int | None = None
    """Only this many negative paths are presented: the most frequent of those that are mostly negative."""
    max_general: int | None = None
    """G keeps this many members, the best by their counts. This replaces the test against S, and step 4."""
    min_support: int = 0
    """A member of a bounded G, or a wildcard pattern between S and G, must match this many positives."""


@dataclass(slots=True)
class Hypothesis:
    """A member of S or G."""

    path: ParsePath
    matched: int
    """This is the set of the training paths that it matches, with a bit for each."""
    confidence: int


class CandidateElimination:
    """The learner of S (`specific`) and G (`general`). Comments number the steps as the paper does."""

    def __init__(self, examples: TrainingPaths, bounds: Bounds, rule: Rule = "example") -> None:
        self._examples, self._bounds, self._rule = examples, bounds, rule
        self._by_shape: dict[str, list[Hypothesis]] = defaultdict(list)
        self.specific: list[Hypothesis] = []  # stands for the null hypothesis, which matches nothing
        self.general = [self._hypothesis(ANYTHING)]

    def learn(self) -> "CandidateElimination":
        """Present the positive examples and then the negative ones, and return the learner."""
        for example in self._examples.positives:
            self._see_positive(example)
        for example in self._negatives():
            self._see_negative(example)
        return self

    def _negatives(self) -> Iterable[CountedPath]:
        if self._bounds.max_negatives is None:
            return self._examples.negatives
        mostly_negative = (example for example in self._examples.negatives if self._balance(example.bit) < 0)
        return islice(mostly_negative, self._bounds.max_negatives)

    def _see_positive(self, example: CountedPath) -> None:
        # 1 and 2. Members of S have no wildcards, so only those of the path's shape can match it.
        peers = self._by_shape[example.path.shape]
        consistent, _ = _reward(peers, example, positive=True)
        self.general = _vote(self.general, example, positive=True)
        if consistent:
            return
        # 3. G is still `*`, so it is more general than any generalization.
        for member in peers:
            if not self._may_widen(member.path, example.path):
                continue
            wider = generalize(member.path, example.path)
            if wider:
                member.path, member.matched = wider, self._examples.matched_by(wider)
                member.confidence = _confidence_after(example)
                return
        # The paper would drop the members that cannot be generalized, which empties S. They stay, and
        # the path joins them. Step 4 would undo the generalizations of such an S.
        peers.append(self._hypothesis(example.path, _confidence_after(example)))
        self.specific.append(peers[-1])

    def _may_widen(self, member: ParsePath, path: ParsePath) -> bool:
        if self._bounds.max_widened is None:
            return True
        widened = (
            node for node, other in zip(member.prefix, path.prefix, strict=True) if not node.covers(other)
        )
        beyond_the_bound = islice(widened, self._bounds.max_widened, None)
        return next(beyond_the_bound, None) is None

    def _see_negative(self, example: CountedPath) -> None:
        # 1 and 2. Both sets adjust their confidences.
        kept, inconsistent = _reward(self.general, example, positive=False)
        self.specific = _vote(self.specific, example, positive=False)
        if not inconsistent:
            return
        # 3 and 4. The members of G that match the path give way to their specializations.
        narrower = (
            path for member in inconsistent for path in specialize(member.path, example.path, self._rule)
        )
        added = [self._hypothesis(path, _confidence_after(example)) for path in dict.fromkeys(narrower)]
        if self._bounds.max_general is None:
            self.general = _most_general(kept, filter(self._is_above_s, added))
        else:
            self.general = self._best(kept + added)[: self._bounds.max_general]

    def _is_above_s(self, hypothesis: Hypothesis) -> bool:
        return any(_subsumes(hypothesis, member) for member in self.specific)

    def _best(self, hypotheses: list[Hypothesis]) -> list[Hypothesis]:
        """Return one hypothesis for each set of examples matched, ranked by positives less negatives."""
        distinct: dict[int, Hypothesis] = {}
        for hypothesis in hypotheses:
            distinct.setdefault(hypothesis.matched, hypothesis)
        counted = [(*self._examples.count(matched), hypothesis) for matched, hypothesis in distinct.items()]
        counted.sort(key=lambda item: item[1] - item[0])
        return [hypothesis for positives, _, hypothesis in counted if positives >= self._bounds.min_support]

    def _balance(self, matched: int) -> int:
        positives, negatives = self._examples.count(matched)
        return positives - negatives

    def _hypothesis(self, path: ParsePath, confidence: int = INITIAL_CONFIDENCE) -> Hypothesis:
        return Hypothesis(path, self._examples.matched_by(path), confidence)


def _confidence_after(example: CountedPath) -> int:
    """Return the confidence of a hypothesis made from a path's first instance, after the rest."""
    return INITIAL_CONFIDENCE + example.times - 1


def _reward(
    members: list[Hypothesis], example: CountedPath, *, positive: bool
) -> tuple[list[Hypothesis], list[Hypothesis]]:
    """Raise the confidence of consistent members (step 1). Return them, and the inconsistent ones."""
    consistent, inconsistent = [], []
    for member in members:
        if bool(member.matched & example.bit) == positive:
            member.confidence += example.times
            consistent.append(member)
        else:
            inconsistent.append(member)
    return consistent, inconsistent


def _vote(members: list[Hypothesis], example: CountedPath, *, positive: bool) -> list[Hypothesis]:
    """Reward consistent members, penalize the others, and return those not below 0 (steps 1 and 2)."""
    _, inconsistent = _reward(members, example, positive=positive)
    for member in inconsistent:
        member.confidence -= example.times
    return [member for member in members if member.confidence >= 0]


def _most_general(members: list[Hypothesis], added: Iterable[Hypothesis]) -> list[Hypothesis]:
    """Add hypotheses to G so that no member is less general than another (step 4)."""
    for new in added:
        if not any(_subsumes(member, new) for member in members):
            members = [*(member for member in members if not _subsumes(new, member)), new]
        if len(members) > UNBOUNDED_G_LIMIT:
            raise InputError(
                f"with max_general lifted, CANDEL's G has grown past {UNBOUNDED_G_LIMIT} hypotheses",
                "set max_general to a number; only a toy corpus can do without it",
            )
    return members


def _subsumes(general: Hypothesis, specific: Hypothesis) -> bool:
    # The training paths settle most pairs with one AND.
    return not specific.matched & ~general.matched and matches(general.path, specific.path)
