"""An index that matches many parse paths at once.

A hypothesis is a path with wildcards, which matches some of the paths found in trees. A set of paths is held
as an integer with a bit for each, so a search takes one AND for each node of the query.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from harness.systems.pronouns.paths import ANY_SIGN, Node, ParsePath, admits_length


class PathIndex:
    """An index of either hypotheses or paths from trees, which is queried with one of the other kind."""

    def __init__(self, paths: Sequence[ParsePath], *, hypotheses: bool) -> None:
        self._count, self._holds_hypotheses = len(paths), hypotheses
        self._by_size: dict[tuple[int, bool], int] = defaultdict(int)
        self._by_place: dict[int, dict[Node, int]] = defaultdict(lambda: defaultdict(int))
        self._allowed: dict[tuple[int, Node], int] = {}
        self._fitting: dict[tuple[int, bool], int] = {}
        for number, path in enumerate(paths):
            bit = 1 << number
            self._by_size[_size(path)] |= bit
            for place, node in _placed_nodes(path, from_both_ends=not hypotheses):
                self._by_place[place][node] |= bit

    def find(self, query: ParsePath) -> int:
        """Return the set of the indexed paths that match the query, or that it matches."""
        size = _size(query)
        if size not in self._fitting:
            self._fitting[size] = sum(bits for held, bits in self._by_size.items() if self._fits(held, size))
        found = self._fitting[size]
        for key in _placed_nodes(query, from_both_ends=self._holds_hypotheses):
            if key not in self._allowed:
                self._allowed[key] = ~self._clashing(*key)
            found &= self._allowed[key]
        return found

    def mask(self, bits: int) -> NDArray[np.bool_]:
        """Return a set of paths as an array, with a flag for each indexed path."""
        packed = np.frombuffer(bits.to_bytes(self._count // 8 + 1, "little"), dtype=np.uint8)
        return np.unpackbits(packed, count=self._count, bitorder="little").view(np.bool_)

    def _fits(self, held: tuple[int, bool], query: tuple[int, bool]) -> bool:
        return admits_length(*held, query[0]) if self._holds_hypotheses else admits_length(*query, held[0])

    def _clashing(self, place: int, node: Node) -> int:
        """Return the set of the indexed paths whose node at this place rules out a match."""
        return sum(
            bits
            for held, bits in self._by_place[place].items()
            if not (held.covers(node) if self._holds_hypotheses else node.covers(held))
        )


def _size(path: ParsePath) -> tuple[int, bool]:
    """Return the number of nodes besides the star, and whether there is a star."""
    return len(path.prefix) + len(path.suffix), bool(path.star)


def _placed_nodes(path: ParsePath, *, from_both_ends: bool) -> Iterator[tuple[int, Node]]:
    """Yield the nodes with their places, counted from 0 at the start and from -1 at the end."""
    if path.star not in (None, ANY_SIGN):
        raise ValueError(f"{path}: only the stars that learning makes, `_*`, can be indexed")
    tail = path.prefix if from_both_ends else path.suffix
    yield from enumerate(path.prefix)
    yield from enumerate(tail, -len(tail))
