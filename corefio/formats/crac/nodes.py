"""The CRAC formats' run of words and empty nodes, in which ## marks an empty node."""

from collections.abc import Sequence
from math import floor

from corefio.document import EmptyNode, Mention

EMPTY_NODE = "##"


def behind(word: int, rank: int) -> float:
    """The position of a word's first, second or later empty node. Word -1 is the start of the text."""
    return word + ((word < 0) + rank / max(10, rank + 1)) / 2


class Nodes:
    """An empty node follows its parent. Only a key's sentences can number it: see `empty_nodes.attached`."""

    def __init__(self, forms: Sequence[str]) -> None:
        self.words = tuple(form for form in forms if not form.startswith(EMPTY_NODE))
        self.zeros: dict[float, EmptyNode] = {}
        self._positions: list[float] = []
        words = run = 0
        for form in forms if len(self.words) < len(forms) else ():
            if form.startswith(EMPTY_NODE):
                run += 1
                position = behind(words - 1, run)
                word = form.removeprefix(EMPTY_NODE) or "_"
                self.zeros[position] = EmptyNode(position, 0, f"{words}.{run}", word)
                self._positions.append(position)
            else:
                self._positions.append(words)
                words, run = words + 1, 0

    def mention(self, first: int, last: int) -> Mention:
        if not self.zeros:
            return Mention(first, last)
        positions = self._positions[first : last + 1]
        words = [int(position) for position in positions if position not in self.zeros]
        if not words:
            nearest = floor(positions[0] + 0.5)
            return Mention(nearest, nearest, nodes=tuple(positions), zero=self.zeros[positions[0]])
        return Mention(words[0], words[-1], nodes=tuple(positions) if len(words) < len(positions) else None)
