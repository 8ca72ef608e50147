"""Pairs of mentions, held as arrays.

A mention is its index among a document's mentions. In a pair, the anaphor is the mention being resolved, and
the antecedent is a candidate for what it refers to, which usually precedes it.
"""

from dataclasses import dataclass

import numpy as np

from harness.scorers.arrays import Bools, Ints, ranges


@dataclass(frozen=True)
class Pairs:
    """Two parallel arrays of mentions. No two mentions are paired twice, in either direction."""

    anaphors: Ints
    antecedents: Ints

    def __len__(self) -> int:
        return len(self.anaphors)

    def __getitem__(self, chosen: slice | Ints | Bools) -> "Pairs":
        return Pairs(self.anaphors[chosen], self.antecedents[chosen])

    def agree(self, values: Ints) -> Bools:
        """Return whether the two mentions of each pair have the same value, given one for each mention."""
        same: Bools = values[self.anaphors] == values[self.antecedents]
        return same

    def search_order(self) -> Ints:
        """Return the indices that sort the pairs as a search for antecedents meets them.

        For each anaphor in turn come its preceding candidates, from the closest, and then its following ones.
        """
        gaps = self.anaphors - self.antecedents
        widest = np.abs(gaps).max(initial=0)
        turns = np.where(gaps < 0, widest - gaps, gaps)
        return np.argsort(self.anaphors * (2 * widest + 1) + turns, kind="stable")


def pair_with_ranges(anaphors: Ints, candidates: Ints, starts: Ints, stops: Ints) -> Ints:
    """Pair `anaphors[i]` with each of `candidates[starts[i]:stops[i]]`, and return the pairs as two rows."""
    owners, places = ranges(starts, stops)
    return np.stack([anaphors[owners], candidates[places]])
