"""Cutting a numeric feature, such as a distance, into bins (Fayyad and Irani, 1993).

The values are split where that most lowers the entropy of the labels. Each half is split again, until a cut
costs more bits to describe than it saves.
"""

import numpy as np

from harness.scorers.arrays import Bools, Floats, Ints


def cut_points(values: Ints, labels: Bools) -> list[float]:
    """Return the boundaries between bins in ascending order, given each example's value and label."""
    distinct, places = np.unique(values, return_inverse=True)
    counts = np.bincount(2 * places + labels, minlength=2 * len(distinct)).reshape(-1, 2)
    return _split(distinct, counts)


def _split(values: Ints, counts: Ints) -> list[float]:
    """Return the cuts among ascending values, given the counts of negatives and positives at each."""
    if len(values) < 2:
        return []
    whole, left = counts.sum(axis=0), counts.cumsum(axis=0)[:-1]
    right = whole - left
    remaining = (left.sum(axis=1) * _entropy(left) + right.sum(axis=1) * _entropy(right)) / whole.sum()
    best = int(remaining.argmin())
    if _entropy(whole) - remaining[best] <= _description_cost(whole, left[best], right[best]):
        return []
    cut = best + 1
    middle = float(values[best] + values[cut]) / 2
    return [*_split(values[:cut], counts[:cut]), middle, *_split(values[cut:], counts[cut:])]


def _description_cost(whole: Ints, left: Ints, right: Ints) -> float:
    """Return the bits for each example that a cut must save to pay for itself."""
    all_bits, left_bits, right_bits = (
        np.count_nonzero(part) * _entropy(part) for part in (whole, left, right)
    )
    delta = np.log2(3 ** np.count_nonzero(whole) - 2) - (all_bits - left_bits - right_bits)
    return float((np.log2(whole.sum() - 1) + delta) / whole.sum())


def _entropy(counts: Ints) -> Floats:
    from scipy.special import entr  # a restored model never needs it

    bits: Floats = entr(counts / counts.sum(axis=-1, keepdims=True)).sum(axis=-1) / np.log(2)
    return bits
