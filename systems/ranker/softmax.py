"""Training boosted trees to rank each anaphor's candidate antecedents.

The trees give each candidate a margin, or raw score, and having no antecedent has the margin 0. A softmax
over an anaphor's margins turns them into probabilities.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from harness.scorers.arrays import Bools, Floats, Ints
from harness.systems.learning.boosting import BoostedTrees, FeatureColumns
from harness.systems.learning.pairs import Pairs

_LARGEST_MARGIN = 50
_BOOSTING: dict[str, Any] = {
    "min_data_in_leaf": 10,
    "min_sum_hessian_in_leaf": 1,
    "min_data_per_group": 50,
    "cat_smooth": 20,
    "max_cat_threshold": 4,
    "cat_l2": 50,
    "lambda_l2": 50,
    "max_bin": 63,
}


class RankingExamples(NamedTuple):
    """A document's pairs, sorted by anaphor, each with a row of features and whether it corefers."""

    rows: NDArray[Any]
    names: list[str]
    anaphors: Ints
    coreferent: Bools

    @classmethod
    def of(
        cls, columns: FeatureColumns, pairs: Pairs, entities: Ints, kind: type = np.float32
    ) -> "RankingExamples":
        """Return the pairs' examples, given each mention's gold entity. `kind` is the rows' number type."""
        rows: NDArray[Any] = np.stack(list(columns.values()), axis=1, dtype=kind)
        return cls(rows, list(columns), pairs.anaphors, pairs.agree(entities))

    def of_anaphors(self, wanted: Bools) -> "RankingExamples":
        """Return the examples of some anaphors, given a flag for each mention."""
        kept = wanted[self.anaphors]
        return RankingExamples(self.rows[kept], self.names, self.anaphors[kept], self.coreferent[kept])


def or_else(documents: list[RankingExamples], others: list[RankingExamples]) -> list[RankingExamples]:
    """Return `documents`, or `others` if the training set is so small that they have no row at all."""
    return documents if any(len(each.rows) for each in documents) else others


def joined(documents: Sequence[RankingExamples]) -> tuple[NDArray[Any], Ints, Bools]:
    """Return the rows, anaphors and labels of several documents, as if they were of one."""
    offsets = np.cumsum([0, *(each.anaphors.max(initial=0) + 1 for each in documents)])
    return (
        np.concatenate([each.rows for each in documents]),
        np.concatenate([each.anaphors + offset for each, offset in zip(documents, offsets, strict=False)]),
        np.concatenate([each.coreferent for each in documents]),
    )


def probabilities(margins: Floats, anaphors: Ints) -> Floats:
    """Return each candidate's probability.

    Those of one anaphor sum to less than 1, and the remainder is the probability that it has no antecedent.
    """
    odds = np.exp(np.clip(margins, -_LARGEST_MARGIN, _LARGEST_MARGIN))
    shares: Floats = odds / (1 + np.bincount(anaphors, odds))[anaphors]
    return shares


def derivatives(margins: Floats, anaphors: Ints, coreferent: Bools) -> tuple[Floats, Floats]:
    """Return the slope and curvature of the loss at each margin.

    The loss is minus the log probability of an anaphor's coreferent candidates together, so training is free
    to choose which of them is the antecedent.
    """
    shares, right = probabilities(margins, anaphors), np.flatnonzero(coreferent)
    slope = shares.copy()
    slope[right] -= shares[right] / np.bincount(anaphors[right], shares[right])[anaphors[right]]
    return slope, shares * (1 - shares)


def fit(documents: Sequence[RankingExamples], corrects: str | None = None, **parameters: Any) -> BoostedTrees:
    """Train trees on the examples. A feature whose name ends in an equals sign is categorical.

    If `corrects` names a feature that holds another model's margins, the trees learn what to add to those.
    """
    rows, anaphors, coreferent = joined(documents)
    given = rows[:, documents[0].names.index(corrects)].astype(float) if corrects else 0
    return BoostedTrees.fit(
        rows,
        coreferent,
        categorical=[place for place, name in enumerate(documents[0].names) if name.endswith("=")],
        objective=lambda margins, _: derivatives(given + margins, anaphors, coreferent),
        **_BOOSTING | parameters,
    )
