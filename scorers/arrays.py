"""Names for array types, and a few numpy idioms: group sums, ranks and joins.

The scorers keep the mentions of many documents in columns, and use these in place of loops and dicts.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Numbers = NDArray[Any]


def ratio(numerator: Numbers, denominator: Numbers) -> Floats:
    """Return the quotient, or 0 where the denominator is 0."""
    return np.divide(numerator, denominator, out=np.zeros(np.shape(numerator)), where=denominator != 0)


def mean_of_defined(values: Floats) -> Floats:
    """Return the mean over the last axis of the values that are not NaN. It is NaN if all of them are."""
    defined = (~np.isnan(values)).sum(axis=-1)
    return np.where(defined > 0, np.nansum(values, axis=-1) / np.maximum(defined, 1), np.nan)


def sums(groups: Ints, values: Numbers | None, size: int) -> Floats:
    """Return the sum of the values in each of `size` groups. With no values, count the members."""
    return np.bincount(groups, values, size).astype(np.float64)


def labels(*columns: Numbers) -> Ints:
    """Number the distinct rows of these columns from 0, in sorted order, and return each row's number."""
    order = np.lexsort(columns[::-1])
    differs = np.zeros(len(order), bool)
    for column in columns:
        ordered = column[order]
        differs[1:] |= ordered[1:] != ordered[:-1]
    result = np.empty(len(order), np.int64)
    result[order] = np.cumsum(differs)
    return result


def is_first(values: Ints) -> Bools:
    """Return whether each value occurs here for the first time. Values must be small and not negative."""
    places = np.arange(len(values))
    first = np.full(values.max(initial=0) + 1, len(values))
    np.minimum.at(first, values, places)
    return np.asarray(first[values] == places)


def ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Return every (i, j) with starts[i] <= j < stops[i], as an array of i and an array of j."""
    sizes = stops - starts
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (stops - np.cumsum(sizes))[owners]


def join(left: Numbers, right: Numbers) -> tuple[Ints, Ints]:
    """Return every (i, j) with left[i] == right[j], as an array of i and an array of j."""
    order = np.argsort(right, kind="stable")
    ordered = right[order]
    i, j = ranges(np.searchsorted(ordered, left), np.searchsorted(ordered, left, "right"))
    return i, order[j]


def grouped(groups: Ints) -> list[Ints]:
    """Return the indices of the members of each group that has any, in the groups' order."""
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(groups[order])) + 1) if len(order) else []


def others(size: int, indices: Ints) -> Ints:
    """Return the indices below `size` that are not among these."""
    remaining = np.ones(size, bool)
    remaining[indices] = False
    return np.flatnonzero(remaining)
