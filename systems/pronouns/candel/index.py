"""Matching many paths at once. A set of paths is an integer with a bit for each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from harness.systems.pronouns.paths import ANY_SIGN, Node, ParsePath, admits_length


class PathIndex:
    """Holds either hypotheses or paths from trees, and finds those that match one of the other kind."""

    def __init__(self, paths: Sequence[ParsePath], *, hypotheses: bool) -> None:
        self._count, self._holds_hypotheses = len(paths), hypotheses
        self._by_size: dict[tuple[int, bool], int] = defaultdict(int)
        self._by_slot: dict[int, dict[Node, int]] = defaultdict(lambda: defaultdict(int))
        self._allowed: dict[tuple[int, Node], int] = {}
        self._fitting: dict[tuple[int, bool], int] = {}
        for number, path in enumerate(paths):
            bit = 1 << number
            self._by_size[_size(path)] |= bit
            for slot, node in _slots(path, from_both_ends=not hypotheses):
                self._by_slot[slot][node] |= bit

    def find(self, query: ParsePath) -> int:
        size = _size(query)
        if size not in self._fitting:
            self._fitting[size] = sum(bits for held, bits in self._by_size.items() if self._fits(held, size))
        found = self._fitting[size]
        for key in _slots(query, from_both_ends=self._holds_hypotheses):
            if key not in self._allowed:
                self._allowed[key] = ~self._clashing(*key)
            found &= self._allowed[key]
        return found

    def mask(self, bits: int) -> NDArray[np.bool_]:
        packed = np.frombuffer(bits.to_bytes(self._count // 8 + 1, "little"), dtype=np.uint8)
        return np.unpackbits(packed, count=self._count, bitorder="little").view(np.bool_)

    def _fits(self, held: tuple[int, bool], query: tuple[int, bool]) -> bool:
        return admits_length(*held, query[0]) if self._holds_hypotheses else admits_length(*query, held[0])

    def _clashing(self, slot: int, node: Node) -> int:
        return sum(
            bits
            for held, bits in self._by_slot[slot].items()
            if not (held.covers(node) if self._holds_hypotheses else node.covers(held))
        )


def _size(path: ParsePath) -> tuple[int, bool]:
    return len(path.prefix) + len(path.suffix), bool(path.star)


def _slots(path: ParsePath, *, from_both_ends: bool) -> Iterator[tuple[int, Node]]:
    """Nodes by their place: from 0 at the start, and from -1 at the end."""
    if path.star not in (None, ANY_SIGN):
        raise ValueError(f"{path}: only the stars that learning makes, `_*`, can be indexed")
    tail = path.prefix if from_both_ends else path.suffix
    yield from enumerate(path.prefix)
    yield from enumerate(tail, -len(tail))
