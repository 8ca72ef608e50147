"""Pairs of key and response mentions that cover the same positions, or some of them."""

from typing import NamedTuple

import numpy as np

from corefio import InputError
from harness.scorers.arrays import Ints, Numbers, is_first, others, ranges
from harness.scorers.matching.sides import Side

MAX_OVERLAPS = 20_000_000


class MatchedRows(NamedTuple):
    """Rows of the key side and of the response side."""

    key: Ints
    response: Ints

    def select(self, chosen: Numbers) -> "MatchedRows":
        return MatchedRows(self.key[chosen], self.response[chosen])

    def plus(self, more: "MatchedRows") -> "MatchedRows":
        return MatchedRows(np.append(self.key, more.key), np.append(self.response, more.response))

    def within(self, key_rows: Ints, response_rows: Ints) -> "MatchedRows":
        """These pairs of places in two lists of rows, as the rows themselves."""
        return MatchedRows(key_rows[self.key], response_rows[self.response])

    def one_to_one(self) -> "MatchedRows":
        """The pairs whose rows no pair chosen before them has taken."""
        taken_keys, taken_responses, chosen = set[int](), set[int](), []
        for place, (k, r) in enumerate(zip(self.key.tolist(), self.response.tolist(), strict=True)):
            if k not in taken_keys and r not in taken_responses:
                taken_keys.add(k)
                taken_responses.add(r)
                chosen.append(place)
        return self.select(np.array(chosen, np.int64))

    def left_over(self, key: Side, response: Side) -> tuple[Ints, Ints]:
        return others(len(key), self.key), others(len(response), self.response)


NO_PAIRS = MatchedRows(np.zeros(0, np.int64), np.zeros(0, np.int64))


def equal_pairs(key: Ints, response: Ints) -> MatchedRows:
    """Equal values paired one to one: the first copy on each side, then the second, and so on."""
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
    """All pairs of intervals that meet, given each side's first and last positions."""
    keys, responses = _starting_inside(key, response[0], ties=True)
    more_responses, more_keys = _starting_inside(response, key[0], ties=False)
    return MatchedRows(keys, responses).plus(MatchedRows(more_keys, more_responses))


def _starting_inside(intervals: tuple[Numbers, Numbers], starts: Numbers, ties: bool) -> tuple[Ints, Ints]:
    order = np.argsort(starts, kind="stable")
    low = np.searchsorted(starts[order], intervals[0], "left" if ties else "right")
    high = np.searchsorted(starts[order], intervals[1], "right")
    if (high - low).sum() > MAX_OVERLAPS:
        cause = f"more than the limit of {MAX_OVERLAPS:,} pairs of mentions overlap"
        raise InputError(cause, "check that mentions end where they should")
    owners, places = ranges(low, high)
    return owners, order[places]


def sharing(key: Side, response: Side, key_rows: Ints, response_rows: Ints) -> tuple[MatchedRows, Ints]:
    """The pairs among these rows that share positions, and how many each shares."""
    pairs = overlapping(
        (key.first[key_rows], key.last[key_rows]),
        (response.first[response_rows], response.last[response_rows]),
    ).within(key_rows, response_rows)
    k, r = pairs
    shared = np.minimum(key.last[k], response.last[r]) - np.maximum(key.first[k], response.first[r]) + 1
    for pair in np.flatnonzero(key.irregular[k] | response.irregular[r]).tolist():
        shared[pair] = len(set(key.mentions[k[pair]].positions) & set(response.mentions[r[pair]].positions))
    return pairs.select(shared > 0), shared[shared > 0].astype(np.int64)
