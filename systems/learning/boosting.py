"""LightGBM's gradient-boosted trees, made to train the same way every time and to save as text.

Features are built as named columns, which `matrix` turns into the rows that the trees read. A `Vocabulary`
turns the strings of a categorical column into numbers.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from harness.scorers.arrays import Floats, Ints, Numbers
from harness.systems.base import MissingLibrary

try:
    import lightgbm
except OSError as error:  # its wheels do not bring OpenMP with them
    raise MissingLibrary(
        "LightGBM cannot load its OpenMP library",
        "run `brew install libomp` on macOS, or `apt install libgomp1` on Debian and Ubuntu",
    ) from error

_DEFAULTS = {
    "objective": "binary",
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "seed": 0,
    "verbosity": -1,
    "feature_pre_filter": False,  # or a small corpus may be left with no feature at all
}


FeatureColumns = dict[str, Numbers]
"""Features by name, each with a value for every example. A trained model depends on their order."""


def matrix(columns: FeatureColumns) -> NDArray[np.float32]:
    """Return the columns side by side, with a row for each example."""
    return np.stack(list(columns.values()), axis=1, dtype=np.float32)


class BoostedTrees:
    """A trained model, made from the text in which LightGBM saves it."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._booster = lightgbm.Booster(model_str=text)

    @classmethod
    def fit(
        cls,
        rows: NDArray[np.float32],
        labels: ArrayLike,
        *,
        rounds: int,
        categorical: Sequence[int] = (),
        weights: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        **parameters: Any,
    ) -> "BoostedTrees":
        """Train a model on rows of features, of which the columns at `categorical` hold categories.

        `groups` are the sizes of runs of rows that are ranked together, and `parameters` go to LightGBM.
        """
        examples = lightgbm.Dataset(
            rows,
            np.asarray(labels, np.float32),
            weight=None if weights is None else np.asarray(weights),
            group=None if groups is None else np.asarray(groups),
            categorical_feature=list(categorical),
        )
        return cls(lightgbm.train(_DEFAULTS | parameters, examples, rounds).model_to_string())

    def margins(self, rows: NDArray[np.float32]) -> Floats:
        """Return each row's raw score, which is its log-odds under the default objective."""
        if not len(rows):
            return np.zeros(0)
        return np.asarray(self._booster.predict(rows, raw_score=True, num_threads=1))

    def state(self) -> dict[str, str]:
        """Return the model's text with its checksum."""
        return {"trees": self._text, "sha256": _digest(self._text)}

    @classmethod
    def restore(cls, state: dict[str, str]) -> "BoostedTrees":
        """Return the model that `state` saved, or raise ValueError if it is damaged."""
        # LightGBM may abort the process on a damaged model, so it is shown none.
        if _digest(state["trees"]) != state["sha256"]:
            raise ValueError("the trees do not match their checksum")
        return cls(state["trees"])


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class Vocabulary:
    """A numbering, from 1, of the values of a categorical column. Rare and unseen values share 0."""

    def __init__(self, values: Iterable[str]) -> None:
        self.values = list(values)
        self._codes = {value: code for code, value in enumerate(self.values, 1)}

    @classmethod
    def of(cls, values: Iterable[str], minimum: int = 1) -> "Vocabulary":
        """Return the vocabulary of the values that occur at least `minimum` times."""
        return cls(sorted(value for value, count in Counter(values).items() if count >= minimum))

    def codes(self, values: Iterable[str]) -> Ints:
        """Return the number of each value."""
        return np.array([self._codes.get(value, 0) for value in values], np.int64)
