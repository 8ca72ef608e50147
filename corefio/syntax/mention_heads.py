"""Finding a mention's head in a dependency tree, by the rule of udapi's `corefud.MoveHead`, as CorefUD does.

A node is a word or an empty node, and is known by its position. The basic tree gives each word one parent.
The enhanced graph, from CoNLL-U's DEPS column, may give it several, and alone has parents for empty nodes.
"""

from collections import deque
from collections.abc import Container, Iterator, Sequence
from functools import cached_property

from corefio.document import ROOT, Document, EmptyNode, Mention

_MAX_ID_DIGITS = 9


def is_word_id(parent: str) -> bool:
    """Return whether a parent in a DEPS cell is a word, and neither the root nor an empty node."""
    return parent.isdecimal() and len(parent) <= _MAX_ID_DIGITS and int(parent) > 0


class HeadFinder:
    """A finder of heads in the trees of `text`, for mentions whose empty nodes are `empty_nodes`."""

    def __init__(self, text: Document, empty_nodes: Sequence[EmptyNode]) -> None:
        self._text = text
        self._parents: dict[float, int] = dict(enumerate(text.syntax.parents))
        self._empty_nodes = {node.position: node for node in empty_nodes}
        self._by_id = {(node.sentence, node.id): node.position for node in empty_nodes}

    def head(self, mention: Mention) -> float:
        """Return the position of the node that governs the mention, or else of the first that may."""
        positions = mention.positions
        inside = set(positions) if mention.nodes else positions
        parents = self._parents
        candidates = [node for node in positions if parents.get(node, ROOT) not in inside]
        if len(candidates) > 1:
            candidates = self._without_enhanced_dependents(candidates, inside)
        if len(candidates) > 1:
            anchors = {self._anchor(node) for node in candidates}
            highest = self._meeting_point(sorted(word for word in anchors if word is not None))
            if highest in candidates:
                return highest
        return candidates[0] if candidates else positions[0]

    def parent_word(self, node: EmptyNode) -> int | None:
        """Return the word or ROOT that an empty node depends on, through other empty nodes if need be.

        Of several, the highest is chosen, as udapi's `SingleParent` does. If there is none, return None.
        """
        seen = set()
        while node not in seen:
            seen.add(node)
            parents = self._enhanced_parents(node.position)
            if not parents:
                break
            words = [parent for parent in dict.fromkeys(parents) if parent not in self._empty_nodes]
            if words:
                highest = self._meeting_point(words)
                return int(highest if highest in words else min(words, key=self._depth))
            node = self._empty_nodes[parents[0]]
        return None

    def _depth(self, word: float) -> int:
        path = set()
        while word != ROOT and word not in path:
            path.add(word)
            word = self._parents.get(word, ROOT)
        return len(path)

    def _without_enhanced_dependents(self, nodes: list[float], inside: Container[float]) -> list[float]:
        """Return the nodes with no enhanced parent in the mention or, failing any, those with one outside."""
        governed = {node: [parent in inside for parent in self._enhanced_parents(node)] for node in nodes}
        ungoverned = [node for node in nodes if not any(governed[node])]
        return ungoverned or [node for node in nodes if not all(governed[node])]

    def _enhanced_parents(self, node: float) -> list[float]:
        if empty := self._empty_nodes.get(node):
            return list(self._resolved(empty.dependencies, empty.sentence, self._by_id))
        enhanced = self._text.syntax.enhanced
        if not enhanced or node not in self._parents:
            return []
        word = int(node)
        return list(self._resolved(enhanced[word], self._text.sentence_of(word), self._shared_by_id))

    @cached_property
    def _shared_by_id(self) -> dict[tuple[int, str], float]:
        """The empty nodes that the text's words can name. Another node of a response may have the same id."""
        shared = set(self._text.empty_nodes).intersection(self._empty_nodes.values())
        return {(node.sentence, node.id): node.position for node in shared}

    def _resolved(
        self, dependencies: str, sentence: int, empty_nodes: dict[tuple[int, str], float]
    ) -> Iterator[float]:
        """Yield the positions of the parents in a DEPS cell, skipping any that names no node."""
        sentences = self._text.sentences
        words = sentences[sentence] if sentence < len(sentences) else range(0)
        for arc in dependencies.split("|"):
            parent = arc.partition(":")[0]
            if parent == "0":
                yield ROOT
            elif is_word_id(parent) and int(parent) <= len(words):
                yield words[int(parent) - 1]
            elif (sentence, parent) in empty_nodes:
                yield empty_nodes[sentence, parent]

    def _anchor(self, node: float) -> float | None:
        """Return what stands for a node in the basic tree: itself, or an empty node's first real parent."""
        if node not in self._empty_nodes:
            return node
        for parent in self._enhanced_parents(node):
            if parent not in self._empty_nodes:
                return parent
        return None

    def _meeting_point(self, words: Sequence[float]) -> float:
        """Return where the words' paths to the root meet, as udapi finds it.

        The words climb a step each in turn, and one stops when it meets another's path or passes the root.
        The search ends once only one is left climbing. So a word that is far nearer the root than another
        is itself the result, though it is no ancestor. The official heads depend on that.
        """
        climbing = deque(words or [ROOT])
        # The child by which each node was reached, or None at the words themselves and where paths meet.
        below: dict[float, float | None] = dict.fromkeys(climbing)
        passed_root = False
        while len(climbing) > 1:
            node = climbing.popleft()
            parent = self._parents.get(node, ROOT)
            if node == ROOT:
                passed_root = True
            elif parent in below:
                below[parent] = None
            else:
                below[parent] = node
                climbing.append(parent)
        top = ROOT if passed_root else climbing[0]
        while (child := below[top]) is not None:
            top = child
        return top
