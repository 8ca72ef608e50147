"""The patterns that CANDEL learned for one type of pronoun, and how they score a candidate.

A pattern is a parse path with wildcards. Its positives and negatives are the training pairs that it matches
which do and do not corefer. Its origin is S (most specific), G (most general) or the interior between them.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import get_args

import numpy as np

from harness.systems.pronouns.candel.examples import TrainingPaths
from harness.systems.pronouns.candel.index import PathIndex
from harness.systems.pronouns.decisions import (
    Matching,
    PatternOrigin,
    PatternRecord,
    Score,
    TypeDescription,
    pattern_weight,
)
from harness.systems.pronouns.paths import ANYTHING, ParsePath, parse
from harness.systems.pronouns.tree_resolver import Rating

PATTERNS_EXPLAINED = 3
PATTERNS_DESCRIBED = 50
"""A description lists this many patterns of each origin."""


class Patterns:
    """Learned patterns with their counts. `totals` are all the positives and negatives of training."""

    def __init__(
        self, records: Mapping[ParsePath, PatternRecord], totals: tuple[int, int], score: Score
    ) -> None:
        self._records, self._totals, self._score = list(records.values()), totals, score
        self._index = PathIndex(list(records), hypotheses=True)
        self._weights = np.array([pattern_weight(record, score) for record in self._records])

    @classmethod
    def counted(
        cls, learned: Mapping[PatternOrigin, Iterable[ParsePath]], examples: TrainingPaths, score: Score
    ) -> "Patterns":
        """Count the training pairs that each learned pattern matches. A repeat keeps its first origin."""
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
        """Return the rating of the candidate at the end of a path, from all the patterns that match it."""
        matching = np.flatnonzero(self._index.mask(self._index.find(path)))
        if not len(matching):
            return Rating(0.0, "no pattern matches")
        weights = self._weights[matching]
        heaviest = matching[np.argsort(-np.abs(weights), kind="stable")[:PATTERNS_EXPLAINED]]
        score, name = (weights.sum(), "sum") if self._score == "sum" else (weights.mean(), "mean ratio")
        noun = "pattern" if len(matching) == 1 else "patterns"
        reason = f"{name} over {len(matching)} matching {noun}"
        patterns = [self._records[index] for index in heaviest]
        return Rating(float(score), reason, patterns, Matching(patterns=len(matching), score=self._score))

    def state(self) -> TypeDescription:
        """Return the counts and every pattern, in the order learned."""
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
        """Return the patterns that saved this state."""
        records = {parse(record["pattern"]): record for record in state["patterns"]}
        return cls(records, (state["positives"], state["negatives"]), score)

    def describe(self) -> TypeDescription:
        """Return the counts and only the best patterns of each origin, for reports."""
        shown: Counter[PatternOrigin] = Counter()
        best = []
        for index in np.argsort(-self._weights, kind="stable"):
            record = self._records[index]
            shown[record["origin"]] += 1
            if shown[record["origin"]] <= PATTERNS_DESCRIBED:
                best.append(record)
        return {**self.state(), "patterns": best}
