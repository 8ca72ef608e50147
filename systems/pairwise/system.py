"""The pairwise systems, which are the configurations in Table 2 of Zelenko et al. (2004).

Each has a strategy for making training examples, a learner that scores pairs of mentions, and a decoder that
turns the scores into entities. The cost ratio says how many times worse it is to miss a coreferent pair than
to accept a wrong one. Unless it is given, cross-validation chooses it.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from corefio import InputError
from harness.scorers.arrays import Floats, Ints
from harness.systems.base import Resolution, TrainingSet, check_settings
from harness.systems.learning import decoders
from harness.systems.learning.mention_table import MentionTable, table_of
from harness.systems.learning.pairs import Pairs
from harness.systems.pairwise import classifiers, tuning
from harness.systems.pairwise.candidates import candidate_pairs
from harness.systems.pairwise.description import PairwiseDescription, RatioScores
from harness.systems.pairwise.examples import Generation, PairExamples, Strategy, generate
from harness.systems.pairwise.learners import LogisticRegression, PairLearner, VotedPerceptron
from harness.systems.pairwise.space import FeatureSpace
from harness.systems.view import View


@dataclass(kw_only=True)
class Pairwise(ABC):
    """What the configurations share. The fields are the settings, which docs/zelenko.md explains."""

    learner: Literal["logistic", "perceptron"] = "logistic"
    window: int = 10
    cost_ratio: float | None = None
    tune_for: Literal["ace", "muc_f1", "conll_f1"] = "ace"
    inverse_penalty: float = 0.3
    epochs: int = 5
    vote: bool = False
    extended_features: bool = False
    distant_heads: bool = False

    decoder: ClassVar[str]
    strategy: ClassVar[Strategy] = "exhaustive"

    def __post_init__(self) -> None:
        check_settings(self)

    @abstractmethod
    def decode(self, size: int, pairs: Pairs, scores: Floats) -> Ints:
        """Return an entity number for each of `size` mentions, given the scores of their pairs."""

    def candidates(self, table: MentionTable) -> Pairs:
        """Return the pairs that are scored when a document is resolved."""
        return candidate_pairs(table, self.window, distant_heads=self.distant_heads)

    def fit(self, documents: TrainingSet) -> None:
        """Choose the cost ratio and train the classifiers, sharing the work with like configurations."""
        if not documents:
            raise InputError(
                "there are no training documents", "give at least one, with its coreference chains"
            )
        examples = documents.shared(self._generation, lambda: generate(documents, self._generation))
        if self.cost_ratio is None and len(documents) > 1:
            trials = documents.shared(self._tuning_key(), lambda: self._cross_validate(documents, examples))
            best = max(trials, key=lambda row: row[self.tune_for])
            ratios, ratio = tuning.COST_RATIOS, best["cost_ratio"]
        else:
            ratio = self.cost_ratio or tuning.UNTUNED_RATIO
            ratios, trials = (ratio,), []
        if self.learner == "perceptron":  # it needs a fit for each ratio, where one serves a regression
            ratios = (ratio,)
        fitted = documents.shared(
            (self._generation, self._learner, ratios), lambda: self._learner.train(examples, ratios)
        )
        self._space, self._classifiers = examples.space, fitted[ratios.index(ratio)]
        self._description = PairwiseDescription(
            learner=self.learner,
            decoder=self.decoder,
            examples=self.strategy,
            window=self.window,
            cost_ratio=ratio,
            tuned_for=self.tune_for if trials else None,
            folds=min(tuning.FOLDS, len(documents)) if trials else 0,
            cross_validation=trials,
            classifiers=examples.sizes(),
        )

    def resolve(self, view: View) -> Resolution:
        """Return the document's entities."""
        table, pairs, scores = self._scored_pairs(view)
        return Resolution(entities=table.clusters(self.decode(len(table), pairs, scores)))

    def describe(self) -> dict[str, Any]:
        """Return the settings, the results of tuning and the classifiers' sizes, for reports."""
        return dict(self._description)

    def state(self) -> dict[str, Any]:
        """Return all that training learned, as JSON-like data."""
        return {
            "space": self._space.state(),
            "classifiers": self._classifiers.state(),
            "description": self._description,
        }

    def restore(self, state: dict[str, Any]) -> None:
        """Take up a saved state in place of training."""
        self._space = FeatureSpace.restored(state["space"])
        self._classifiers = classifiers.restored(state["classifiers"], self._space)
        self._description = state["description"]

    @property
    def _generation(self) -> Generation:
        return Generation(self.strategy, self.window, self.distant_heads, self.extended_features)

    @property
    def _learner(self) -> PairLearner:
        if self.learner == "logistic":
            return LogisticRegression(self.inverse_penalty)
        return VotedPerceptron(self.epochs, self.vote)

    def _tuning_key(self) -> Hashable:
        """Return what two configurations must have in common to share their cross-validation."""
        return self._generation, self._learner, self.decoder

    def _cross_validate(self, documents: TrainingSet, examples: PairExamples) -> list[RatioScores]:
        folds = documents.shared(
            (self._generation, self._learner, "folds"),
            lambda: tuning.fit_folds(examples, self._learner, len(documents)),
        )
        return tuning.cross_validate(folds, examples.space, documents, self.candidates, self.decode)

    def _scored_pairs(self, view: View) -> tuple[MentionTable, Pairs, Floats]:
        table = table_of(view)
        pairs = self.candidates(table)
        return table, pairs, classifiers.score_pairs(self._space, [self._classifiers], table, pairs)[0]


class LinkFirst(Pairwise):
    """The system that links each anaphor to its closest candidate with a positive score."""

    decoder = "link-first"
    strategy = "sequential"

    def decode(self, size: int, pairs: Pairs, scores: Floats) -> Ints:
        return decoders.link_first(size, pairs, scores)


class LinkBest(Pairwise):
    """The system that links each anaphor to its best-scored candidate, if that score is positive."""

    decoder = "link-best"

    def decode(self, size: int, pairs: Pairs, scores: Floats) -> Ints:
        return decoders.link_best(size, pairs, scores)


@dataclass(kw_only=True)
class Greedy(Pairwise):
    """The system that keeps merging the two entities with the most weight between them."""

    reach: int = 50

    decoder = "greedy"

    def candidates(self, table: MentionTable) -> Pairs:
        """Return the pairs within `reach`. The paper sets no window, but a wide one keeps a book cheap."""
        return candidate_pairs(table, max(self.reach, self.window), distant_heads=self.distant_heads)

    def decode(self, size: int, pairs: Pairs, scores: Floats) -> Ints:
        return decoders.greedy(size, pairs, self._learner.pair_weights(scores))

    def _tuning_key(self) -> Hashable:
        return self._generation, self._learner, Greedy.decoder, self.reach


@dataclass(kw_only=True)
class Exact(Greedy):
    """The system that seeks the optimum that greedy approximates. It is tuned as greedy, to be comparable."""

    work_limit: int = 400_000

    decoder = "exact"

    def resolve(self, view: View) -> Resolution:
        """Return the document's entities, with tallies that compare their gain with greedy's."""
        from harness.systems.pairwise.exact import exact  # scipy.optimize is slow to import

        table, pairs, scores = self._scored_pairs(view)
        solution = exact(len(table), pairs, self._learner.pair_weights(scores), self.work_limit)
        tallies = solution._asdict()
        return Resolution(entities=table.clusters(tallies.pop("entities")), tallies=tallies)
