"""Names for array types, and a few numpy idioms: group sums, ranks and joins.

The scorers keep the mentions of many documents in columns, and use these in place of loops and dicts. For a
short document the time goes on numpy's calls rather than on the data, so these make few and cheap ones.
"""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Numbers = NDArray[Any]


def ratio(numerator: Numbers, denominator: Numbers) -> Floats:
    """Return the quotient, or 0 where the denominator is 0."""
    return np.divide(numerator, denominator, out=np.zeros(numerator.shape), where=denominator != 0)


def mean_of_defined(values: Floats) -> Floats:
    """Return the mean over the last axis of the values that are not NaN. It is NaN if all of them are."""
    defined = (~np.isnan(values)).sum(axis=-1)
    return np.where(defined > 0, np.nansum(values, axis=-1) / np.maximum(defined, 1), np.nan)


def sums(groups: Ints, values: Numbers | None, size: int) -> Floats:
    """Return the sum of the values in each of `size` groups. With no values, count the members."""
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def side_by_side(*columns: Floats) -> Floats:
    """Return the matrix that has these columns."""
    return np.array(columns, np.float64).T.copy()


def run_numbers(*columns: Numbers) -> Ints:
    """Number the runs of equal rows in these columns from 0, and return each row's number."""
    first, *rest = columns
    differs = np.zeros(len(first), np.int64)
    differs[1:] = first[1:] != first[:-1]
    for column in rest:
        differs[1:] |= column[1:] != column[:-1]
    return running_sums(differs)


def running_sums(values: Ints) -> Ints:
    """Return the sum of the values up to each place, as `cumsum` does at three times the overhead."""
    return np.add.accumulate(values)


def labels(*columns: Numbers) -> Ints:
    """Number the distinct rows of these columns from 0, in sorted order, and return each row's number."""
    order = np.lexsort(columns[::-1])
    result = np.empty(len(order), np.int64)
    result[order] = run_numbers(*[column[order] for column in columns])
    return result


def is_first(values: Ints, size: int | None = None) -> Bools:
    """Return whether each value occurs here for the first time.

    Values must be small and not negative. `size` is a number above them all, if one is at hand.
    """
    places = np.arange(len(values))
    first = np.empty(size or values.max(initial=0) + 1, np.int64)
    first[values] = len(values)
    np.minimum.at(first, values, places)
    is_earliest: Bools = first[values] == places
    return is_earliest


def has_duplicates(values: Ints) -> bool:
    """Return whether any value occurs twice. Values must be small and not negative."""
    return bool(np.count_nonzero(np.bincount(values)) < len(values))


def ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Return every (i, j) with starts[i] <= j < stops[i], as an array of i and an array of j."""
    sizes = stops - starts
    owners = np.arange(len(sizes)).repeat(sizes)
    return owners, np.arange(len(owners)) + (stops - running_sums(sizes))[owners]


def join(left: Numbers, right: Numbers) -> tuple[Ints, Ints]:
    """Return every (i, j) with left[i] == right[j], as an array of i and an array of j."""
    order = np.argsort(right, kind="stable")
    ordered = right[order]
    i, j = ranges(np.searchsorted(ordered, left), np.searchsorted(ordered, left, "right"))
    return i, order[j]


def grouped(groups: Ints) -> list[Ints]:
    """Return the indices of the members of each group that has any, in the groups' order."""
    order = groups.argsort(kind="stable")
    bounds = running_sums(np.bincount(run_numbers(groups[order]))).tolist()
    return [order[start:stop] for start, stop in pairwise([0, *bounds])]


def among(values: Ints, members: Ints, size: int) -> Bools:
    """Return which values are among the members. All must be below `size`, and not negative."""
    is_member = np.zeros(size, bool)
    is_member[members] = True
    return is_member[values]


def others(size: int, indices: Ints) -> Ints:
    """Return the indices below `size` that are not among these."""
    remaining = np.ones(size, bool)
    remaining[indices] = False
    return np.flatnonzero(remaining)
