"""What most metrics share: counts that are recall's numerator and denominator, then precision's."""

from collections.abc import Callable

import numpy as np

from harness.scorers.arrays import Floats, ratio
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.overlap import SharedMentions


def both_ways(batch: Batch, fraction: Callable[[SharedMentions], tuple[Floats, Floats]]) -> Floats:
    """The counts of a metric whose precision is its recall with the sides swapped."""
    return np.column_stack([*fraction(batch.overlap.recall), *fraction(batch.overlap.precision)])


def harmonic_mean(recall: Floats, precision: Floats) -> Floats:
    return ratio(2 * precision * recall, precision + recall)


def recall_precision_f1(totals: Floats, scale: int = 100) -> dict[str, Floats]:
    found, wanted, right, given = np.moveaxis(totals, -1, 0)
    recall, precision = ratio(found, wanted), ratio(right, given)
    return {
        "recall": scale * recall,
        "precision": scale * precision,
        "f1": scale * harmonic_mean(recall, precision),
    }


def ratio_denominators(totals: Floats) -> dict[str, Floats]:
    """F1 is a true 0 when only one side is empty, since it is twice the matches over both sides' sizes."""
    _, wanted, _, given = np.moveaxis(totals, -1, 0)
    return {"recall": wanted, "precision": given, "f1": wanted + given}


def recall_denominator(totals: Floats) -> Floats:
    """Return how much the key has to find."""
    return ratio_denominators(totals)["recall"]
