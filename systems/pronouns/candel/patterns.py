"""The learned patterns of one pronoun type, and how they score a path."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Literal, get_args

import numpy as np

from harness.systems.pronouns.candel.examples import TrainingPaths
from harness.systems.pronouns.candel.index import PathIndex
from harness.systems.pronouns.decisions import PatternOrigin, PatternRecord, TypeDescription
from harness.systems.pronouns.paths import ANYTHING, ParsePath, parse
from harness.systems.pronouns.tree_resolver import Rating

Score = Literal["sum", "ratio"]
"""Over the patterns that match a path:

sum: the paper's score, all their positives minus all their negatives.
ratio: an extension, the mean of (positives - negatives) / (positives + negatives + 2).
"""

PATTERNS_EXPLAINED = 3
PATTERNS_DESCRIBED = 50
"""Of each origin."""


class Patterns:
    def __init__(
        self, records: Mapping[ParsePath, PatternRecord], totals: tuple[int, int], score: Score
    ) -> None:
        self._records, self._totals, self._score = list(records.values()), totals, score
        self._index = PathIndex(list(records), hypotheses=True)
        positives = np.array([record["positives"] for record in self._records])
        negatives = np.array([record["negatives"] for record in self._records])
        self._weights = (positives - negatives) / (1 if score == "sum" else positives + negatives + 2)

    @classmethod
    def counted(
        cls, learned: Mapping[PatternOrigin, Iterable[ParsePath]], examples: TrainingPaths, score: Score
    ) -> "Patterns":
        """Each pattern once, under its first origin, with its counts over the whole training set."""
        records: dict[ParsePath, PatternRecord] = {}
        for origin, paths in learned.items():
            for path in paths:
                if path not in records:
                    positives, negatives = examples.count(examples.matched_by(path))
                    records[path] = PatternRecord(
                        pattern=str(path), origin=origin, positives=positives, negatives=negatives
                    )
        return cls(records, examples.count(examples.matched_by(ANYTHING)), score)

    def rate(self, path: ParsePath) -> Rating:
        matching = np.flatnonzero(self._index.mask(self._index.find(path)))
        if not len(matching):
            return Rating(0.0, "no pattern matches")
        weights = self._weights[matching]
        heaviest = matching[np.argsort(-np.abs(weights), kind="stable")[:PATTERNS_EXPLAINED]]
        score, name = (weights.sum(), "sum") if self._score == "sum" else (weights.mean(), "mean ratio")
        reason = f"{name} over {len(matching)} matching pattern{'s' * (len(matching) > 1)}"
        return Rating(float(score), reason, [self._records[index] for index in heaviest])

    def state(self) -> TypeDescription:
        """The description with every pattern, in the order learned."""
        positives, negatives = self._totals
        sizes = Counter(record["origin"] for record in self._records)
        return TypeDescription(
            positives=positives,
            negatives=negatives,
            sizes={origin: sizes[origin] for origin in get_args(PatternOrigin)},
            patterns=self._records,
        )

    @classmethod
    def restored(cls, state: TypeDescription, score: Score) -> "Patterns":
        records = {parse(record["pattern"]): record for record in state["patterns"]}
        return cls(records, (state["positives"], state["negatives"]), score)

    def describe(self) -> TypeDescription:
        shown: Counter[PatternOrigin] = Counter()
        best = []
        for index in np.argsort(-self._weights, kind="stable"):
            record = self._records[index]
            shown[record["origin"]] += 1
            if shown[record["origin"]] <= PATTERNS_DESCRIBED:
                best.append(record)
        return {**self.state(), "patterns": best}
