"""Boosted trees under a softmax over each anaphor's candidates, in which having no antecedent scores 0."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from systems.boosting import Trees
from systems.detector.features import matrix
from systems.pairwise.pairs import Flags, Floats, Ints
from systems.ranker.features import Columns

_LARGEST_MARGIN = 50
_BOOSTING: dict[str, Any] = {
    "min_data_in_leaf": 10,
    "min_sum_hessian_in_leaf": 1,
    "min_data_per_group": 50,
    "cat_smooth": 20,
    "max_cat_threshold": 16,
    "lambda_l2": 10,
    "max_bin": 63,
}


class Examples(NamedTuple):
    """A document's candidates, by anaphor."""

    rows: NDArray[np.float32]
    names: list[str]
    anaphors: Ints
    coreferent: Flags

    @classmethod
    def of(cls, columns: Columns, anaphors: Ints, coreferent: Flags) -> "Examples":
        return cls(matrix(columns), list(columns), anaphors, coreferent)


def probabilities(margins: Floats, anaphors: Ints) -> Floats:
    """What an anaphor's candidates leave of 1 is the probability that it has no antecedent."""
    odds = np.exp(np.clip(margins, -_LARGEST_MARGIN, _LARGEST_MARGIN))
    shares: Floats = odds / (1 + np.bincount(anaphors, odds))[anaphors]
    return shares


def fit(documents: Sequence[Examples], **parameters: Any) -> Trees:
    """Maximizes the probability of all coreferent candidates together: which is the antecedent is latent."""
    offsets = np.cumsum([0, *(each.anaphors.max(initial=0) + 1 for each in documents)])
    anaphors = np.concatenate([each.anaphors + at for each, at in zip(documents, offsets, strict=False)])
    coreferent = np.concatenate([each.coreferent for each in documents])
    right = np.flatnonzero(coreferent)

    def objective(margins: Floats, _: object) -> tuple[Floats, Floats]:
        shares = probabilities(margins, anaphors)
        gradient = shares.copy()
        gradient[right] -= shares[right] / np.bincount(anaphors[right], shares[right])[anaphors[right]]
        return gradient, shares * (1 - shares)

    return Trees.fit(
        np.concatenate([each.rows for each in documents]),
        coreferent,
        categorical=[place for place, name in enumerate(documents[0].names) if name.endswith("=")],
        objective=objective,
        **_BOOSTING | parameters,
    )
