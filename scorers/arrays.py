"""Array types, and the few array idioms that the scorers share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Numbers = NDArray[Any]


def ratio(numerator: Numbers, denominator: Numbers) -> Floats:
    """The quotient, or 0 where the denominator is 0."""
    return np.divide(numerator, denominator, out=np.zeros(np.shape(numerator)), where=denominator != 0)


def sums(groups: Ints, values: Numbers | None, size: int) -> Floats:
    """The sum of the values, or else the count, in each of `size` groups."""
    return np.bincount(groups, values, size).astype(np.float64)


def labels(*columns: Numbers) -> Ints:
    """Numbers from 0 for the distinct rows, in their sorted order."""
    order = np.lexsort(columns[::-1])
    differs = np.zeros(len(order), bool)
    for column in columns:
        ordered = column[order]
        differs[1:] |= ordered[1:] != ordered[:-1]
    result = np.empty(len(order), np.int64)
    result[order] = np.cumsum(differs)
    return result


def is_first(values: Ints) -> Bools:
    """Whether each value occurs here for the first time. Values are small and not negative."""
    places = np.arange(len(values))
    first = np.full(values.max(initial=0) + 1, len(values))
    np.minimum.at(first, values, places)
    return np.asarray(first[values] == places)


def ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every (i, j) with starts[i] <= j < stops[i]."""
    sizes = stops - starts
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (stops - np.cumsum(sizes))[owners]


def join(left: Numbers, right: Numbers) -> tuple[Ints, Ints]:
    """Every (i, j) with left[i] == right[j]."""
    order = np.argsort(right, kind="stable")
    ordered = right[order]
    i, j = ranges(np.searchsorted(ordered, left), np.searchsorted(ordered, left, "right"))
    return i, order[j]


def grouped(groups: Ints) -> list[Ints]:
    """The indices of each group that has any, in the groups' order."""
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(groups[order])) + 1) if len(order) else []


def others(size: int, indices: Ints) -> Ints:
    """The indices below `size` that are not among these."""
    remaining = np.ones(size, bool)
    remaining[indices] = False
    return np.flatnonzero(remaining)
