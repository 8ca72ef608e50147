"""Finding the pairs of a key mention and a response mention that are equal or overlap.

A `Side` has a row for each mention of the key or of the response, so pairs are two arrays of row numbers.
They are found by sorting, and never by trying every pair.
"""

from typing import NamedTuple

import numpy as np

from corefio import InputError
from harness.scorers.arrays import Ints, Numbers, is_first, others, ranges
from harness.scorers.matching.sides import Side

MAX_OVERLAPS = 20_000_000


class MatchedRows(NamedTuple):
    """Pairs of mentions: the key's row and the response's row of each."""

    key: Ints
    response: Ints

    def select(self, chosen: Numbers) -> "MatchedRows":
        """Return the pairs that these indices or flags choose."""
        return MatchedRows(self.key[chosen], self.response[chosen])

    def plus(self, more: "MatchedRows") -> "MatchedRows":
        """Return these pairs followed by more."""
        return MatchedRows(*map(np.concatenate, zip(self, more, strict=True)))

    def within(self, key_rows: Ints, response_rows: Ints) -> "MatchedRows":
        """Turn pairs of places in these two lists of rows into pairs of the rows themselves."""
        return MatchedRows(key_rows[self.key], response_rows[self.response])

    def one_to_one(self) -> "MatchedRows":
        """Go through the pairs in order, and keep each one whose rows are both still free."""
        taken_keys, taken_responses, chosen = set[int](), set[int](), []
        for place, (k, r) in enumerate(zip(self.key.tolist(), self.response.tolist(), strict=True)):
            if k not in taken_keys and r not in taken_responses:
                taken_keys.add(k)
                taken_responses.add(r)
                chosen.append(place)
        return self.select(np.array(chosen, np.int64))

    def left_over(self, key: Side, response: Side) -> tuple[Ints, Ints]:
        """Return each side's rows that are in no pair."""
        return others(len(key), self.key), others(len(response), self.response)


NO_PAIRS = MatchedRows(np.zeros(0, np.int64), np.zeros(0, np.int64))


def equal_pairs(key: Ints, response: Ints) -> MatchedRows:
    """Pair equal values one to one: the first copy on each side, then the second, and so on."""
    size = max(key.max(initial=0), response.max(initial=0)) + 1
    copy = np.zeros(len(key), np.int64)
    if not is_first(key).all():
        order = np.argsort(key, kind="stable")
        copy[order] = np.arange(len(key)) - np.searchsorted(key[order], key[order])
    copies = np.bincount(response, minlength=size)
    rows = np.flatnonzero(copy < copies[key])
    places = (np.cumsum(copies) - copies)[key[rows]] + copy[rows]
    return MatchedRows(rows, np.argsort(response, kind="stable")[places])


def overlapping(key: tuple[Numbers, Numbers], response: tuple[Numbers, Numbers]) -> MatchedRows:
    """Return all pairs of intervals that meet, given each side's first and last positions."""
    keys, responses = _starting_inside(key, response[0], ties=True)
    more_responses, more_keys = _starting_inside(response, key[0], ties=False)
    return MatchedRows(keys, responses).plus(MatchedRows(more_keys, more_responses))


def _starting_inside(intervals: tuple[Numbers, Numbers], starts: Numbers, ties: bool) -> tuple[Ints, Ints]:
    """Return each interval with each start that lies in it. `ties` includes a start equal to its own."""
    order = np.argsort(starts, kind="stable")
    low = np.searchsorted(starts[order], intervals[0], "left" if ties else "right")
    high = np.searchsorted(starts[order], intervals[1], "right")
    if (high - low).sum() > MAX_OVERLAPS:
        cause = f"more than the limit of {MAX_OVERLAPS:,} pairs of mentions overlap"
        raise InputError(cause, "check that mentions end where they should")
    owners, places = ranges(low, high)
    return owners, order[places]


def sharing(key: Side, response: Side, key_rows: Ints, response_rows: Ints) -> tuple[MatchedRows, Ints]:
    """Return the pairs among these rows that share positions, and how many each pair shares."""
    pairs = overlapping(
        (key.first[key_rows], key.last[key_rows]),
        (response.first[response_rows], response.last[response_rows]),
    ).within(key_rows, response_rows)
    k, r = pairs
    shared = np.minimum(key.last[k], response.last[r]) - np.maximum(key.first[k], response.first[r]) + 1
    for pair in np.flatnonzero(key.irregular[k] | response.irregular[r]).tolist():
        shared[pair] = len(set(key.mentions[k[pair]].positions) & set(response.mentions[r[pair]].positions))
    return pairs.select(shared > 0), shared[shared > 0].astype(np.int64)
