"""Entropy-based discretization with the minimal description length stop (Fayyad and Irani, 1993)."""

import numpy as np
from scipy.special import entr

from harness.scorers.arrays import Bools, Floats, Ints


def cut_points(values: Ints, labels: Bools) -> list[float]:
    """The boundaries between bins, in ascending order."""
    distinct, places = np.unique(values, return_inverse=True)
    counts = np.bincount(2 * places + labels, minlength=2 * len(distinct)).reshape(-1, 2)
    return _split(distinct, counts)


def _split(values: Ints, counts: Ints) -> list[float]:
    """`counts` holds the negatives and positives at each of the ascending values."""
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
    """The bits for each example that a cut must save to pay for itself."""
    all_bits, left_bits, right_bits = (
        np.count_nonzero(part) * _entropy(part) for part in (whole, left, right)
    )
    delta = np.log2(3 ** np.count_nonzero(whole) - 2) - (all_bits - left_bits - right_bits)
    return float((np.log2(whole.sum() - 1) + delta) / whole.sum())


def _entropy(counts: Ints) -> Floats:
    bits: Floats = entr(counts / counts.sum(axis=-1, keepdims=True)).sum(axis=-1) / np.log(2)
    return bits
