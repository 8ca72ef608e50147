"""Large arrays of keys, which are integers that are not negative and stand for features or for pairs."""

import numpy as np
from numpy.typing import NDArray

from harness.scorers.arrays import Ints
from harness.systems.learning.mention_table import MISSING

SLOTS_A_KEY = 8
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
"""Multiplying by this spreads a key's bits over the top of the product (Fibonacci hashing)."""


def distinct(keys: Ints) -> Ints:
    """Return the distinct keys in ascending order. `np.unique` hashes them, which is many times slower."""
    ordered = np.sort(keys)
    return ordered.compress(np.diff(ordered, prepend=MISSING) != 0)


class KeyIndex:
    """A hash table of some distinct, ascending keys. It finds their places faster than a search does."""

    def __init__(self, keys: Ints) -> None:
        # The last item is the one that MISSING picks, and on which a search above all the keys lands.
        self._keys = np.append(keys, np.iinfo(np.int64).max)
        self._bits = (SLOTS_A_KEY * len(self._keys)).bit_length()
        self._places = np.full(1 << self._bits, MISSING, dtype=np.int32)
        self._places[self._slots(keys)] = np.arange(len(keys))

    def find(self, keys: Ints) -> NDArray[np.int32]:
        """Return the place of each key, or MISSING if it has none."""
        places = self._places.take(self._slots(keys))
        # A slot holds only one of the keys that hash to it, so the others are searched for.
        displaced = np.flatnonzero((self._keys.take(places) != keys) & (places != MISSING))
        searched = np.searchsorted(self._keys, keys[displaced])
        places[displaced] = np.where(self._keys[searched] == keys[displaced], searched, MISSING)
        return places

    def _slots(self, keys: Ints) -> Ints:
        hashes = keys.view(np.uint64) * _GOLDEN_RATIO
        hashes >>= np.uint64(64 - self._bits)
        return hashes.view(np.int64)
