"""What a pairwise system's `describe()` returns, apart from the learners so that reports import it quickly.

Stored runs hold these shapes, so a new key must not be required. The cost ratio is how many times more an
error on a coreferent pair costs in training than an error on any other pair.
"""

from typing import NotRequired, TypedDict


class RatioScores(TypedDict):
    """The cross-validated scores at one cost ratio, as percentages over the training documents."""

    cost_ratio: float
    ace: float
    muc_precision: float
    muc_recall: float
    muc_f1: float
    conll_f1: float
    undefined: NotRequired[list[str]]
    """These fields are 0 only because they had nothing to divide by. The key is absent if there are none."""


class ClassifierSize(TypedDict):
    """How many examples one classifier was trained on, how many were coreferent, and its feature count."""

    examples: int
    positives: int
    features: int


class PairwiseDescription(TypedDict):
    """A trained system's settings, how its cost ratio was chosen, and the sizes of its classifiers."""

    learner: str
    decoder: str
    examples: str
    window: int
    cost_ratio: float
    tuned_for: str | None
    """This metric chose the ratio. It is None if the ratio was given, or one document was trained on."""
    folds: int
    cross_validation: list[RatioScores]
    classifiers: dict[str, ClassifierSize]
