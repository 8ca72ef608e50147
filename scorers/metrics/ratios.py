"""Recall, precision and F1, as most metrics compute them.

Such a metric has four counts for each document: recall's numerator and denominator, and then precision's. F1
is the harmonic mean of the two ratios. As in the official scorers, a division by nothing gives 0.
"""

from collections.abc import Callable

from harness.scorers.arrays import Floats, ratio, side_by_side
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.overlap import SharedMentions

_NUMERATORS, _DENOMINATORS = slice(0, 4, 2), slice(1, 4, 2)


def both_ways(batch: Batch, fraction: Callable[[SharedMentions], tuple[Floats, Floats]]) -> Floats:
    """Return the four counts of a metric whose precision is its recall with the sides swapped.

    `fraction` returns each document's numerator and denominator, given the table of the mentions that each
    entity of one side shares with each entity of the other.
    """
    return side_by_side(*fraction(batch.overlap.recall), *fraction(batch.overlap.precision))


def harmonic_mean(recall: Floats, precision: Floats) -> Floats:
    return ratio(2 * precision * recall, precision + recall)


def recall_precision_f1(totals: Floats, scale: int = 100) -> dict[str, Floats]:
    """Return the three figures of summed counts, as percentages unless `scale` says otherwise."""
    ratios = ratio(totals[..., _NUMERATORS], totals[..., _DENOMINATORS])
    recall, precision = ratios[..., 0], ratios[..., 1]
    return {
        "recall": scale * recall,
        "precision": scale * precision,
        "f1": scale * harmonic_mean(recall, precision),
    }


def ratio_denominators(totals: Floats) -> dict[str, Floats]:
    """Return what each of the three figures divides by.

    F1 is a true 0 when only one side is empty, since it is twice the matches over both sides' sizes.
    """
    wanted, given = totals[..., 1], totals[..., 3]
    return {"recall": wanted, "precision": given, "f1": wanted + given}


def recall_denominator(totals: Floats) -> Floats:
    """Return how much the key has to find."""
    return ratio_denominators(totals)["recall"]
