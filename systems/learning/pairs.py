"""Arrays of mention pairs. A mention is its index in `View.mentions`."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from harness.scorers.arrays import Ints

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Pairs:
    """No two mentions are paired twice, in either direction."""

    anaphors: Ints
    antecedents: Ints

    def __len__(self) -> int:
        return len(self.anaphors)

    def __getitem__(self, chosen: slice | Ints | Flags) -> "Pairs":
        return Pairs(self.anaphors[chosen], self.antecedents[chosen])

    def agree(self, values: Ints) -> Flags:
        """Whether the two mentions of each pair have the same value, given one for each mention."""
        same: Flags = values[self.anaphors] == values[self.antecedents]
        return same

    def search_order(self) -> Ints:
        """For each anaphor in turn: its preceding candidates from the closest, then its following ones."""
        gaps = self.anaphors - self.antecedents
        return np.lexsort((np.abs(gaps), gaps < 0, self.anaphors))
