"""The tokens of the CRAC shared task's text and JSON formats, among which `##` marks an empty node.

    Llegó ## tarde

An empty node stands for a word that is not in the text, such as a dropped subject. Words and empty nodes
together are nodes. A word's position is its index, and an empty node's is a fraction between two of those.
"""

from collections.abc import Sequence

from corefio.document import EmptyNode, Mention, nearest_word, position_after

EMPTY_NODE = "##"


def behind(word: int, rank: int) -> float:
    """Return the position of a word's first, second or later empty node. Word -1 is the start of the text."""
    return position_after(word, rank, starts_sentence=word < 0)


class Nodes:
    """A document's tokens, divided into its words and its empty nodes.

    An empty node follows its parent. The format has no sentences, so the nodes' sentences and ids are
    provisional until `corefio.align.empty_nodes.attached` takes them from a key.
    """

    def __init__(self, forms: Sequence[str]) -> None:
        self.words = tuple(form for form in forms if not form.startswith(EMPTY_NODE))
        self.zeros: dict[float, EmptyNode] = {}
        self._positions: list[float] = []
        if len(self.words) == len(forms):
            return
        words = run = 0
        for form in forms:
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
        """Return the mention that runs from one node to another, both included."""
        if not self.zeros:
            return Mention(first, last)
        positions = self._positions[first : last + 1]
        words = [int(position) for position in positions if position not in self.zeros]
        if not words:
            nearest = nearest_word(positions[0])
            return Mention(nearest, nearest, nodes=tuple(positions), zero=self.zeros[positions[0]])
        return Mention(words[0], words[-1], nodes=tuple(positions) if len(words) < len(positions) else None)
