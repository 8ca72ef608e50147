"""What a pairwise system's `describe()` returns. Reports import this without the learners."""

from typing import TypedDict


class RatioScores(TypedDict):
    """Percentages over the training documents, each resolved by classifiers that were fitted without it."""

    cost_ratio: float
    ace: float
    muc_precision: float
    muc_recall: float
    muc_f1: float
    conll_f1: float


class ClassifierSize(TypedDict):
    examples: int
    positives: int
    features: int


class PairwiseDescription(TypedDict):
    learner: str
    decoder: str
    examples: str
    window: int
    cost_ratio: float
    tuned_for: str | None
    """None if the ratio was given, or there was only one training document."""
    folds: int
    cross_validation: list[RatioScores]
    classifiers: dict[str, ClassifierSize]
