"""A mention's head in a dependency tree, by the rule of udapi's `corefud.MoveHead`, which CorefUD uses."""

from collections.abc import Container, Iterator, Sequence
from functools import cached_property

from corefio.document import Document, EmptyNode, Mention

ROOT = -1


class HeadFinder:
    """Finds heads in the trees of `text`, for mentions whose empty nodes are `empty_nodes`."""

    def __init__(self, text: Document, empty_nodes: Sequence[EmptyNode]) -> None:
        self._text = text
        self._parents: dict[float, int] = dict(enumerate(text.syntax.parents))
        self._empty_nodes = {node.position: node for node in empty_nodes}
        self._by_id = {(node.sentence, node.id): node.position for node in empty_nodes}

    def head(self, mention: Mention) -> float:
        """The position of the one node that governs the mention, or else of the first that may."""
        positions, parent_of = mention.positions, self._parents.get
        inside = set(positions) if mention.nodes else positions
        candidates = [node for node in positions if parent_of(node, ROOT) not in inside]
        if len(candidates) > 1:
            candidates = self._without_enhanced_dependents(candidates, inside)
        if len(candidates) > 1:
            highest = self._common_ancestor([word for node in candidates for word in self._anchor(node)])
            if highest in candidates:
                return highest
        return candidates[0] if candidates else positions[0]

    def parents_of_empty(self, node: EmptyNode) -> list[float]:
        """The positions of the nodes that an empty node depends on."""
        return list(self._resolved(node.dependencies, node.sentence, self._by_id))

    def ancestors(self, word: float) -> list[float]:
        """The word, its parent and so on, as far as ROOT."""
        path: dict[float, None] = {}
        while word not in path:  # ROOT is its own parent
            path[word] = None
            word = self._parents.get(word, ROOT)
        return list(path)

    def _without_enhanced_dependents(self, nodes: list[float], inside: Container[float]) -> list[float]:
        """The nodes with no enhanced parent inside the mention, or failing that, with one outside it."""
        governed = {node: [parent in inside for parent in self._enhanced_parents(node)] for node in nodes}
        ungoverned = [node for node in nodes if not any(governed[node])]
        return ungoverned or [node for node in nodes if not all(governed[node])]

    def _enhanced_parents(self, node: float) -> list[float]:
        if node in self._empty_nodes:
            return self.parents_of_empty(self._empty_nodes[node])
        enhanced = self._text.syntax.enhanced
        if not enhanced or node not in self._parents:
            return []
        word = int(node)
        return list(self._resolved(enhanced[word], self._text.sentence_of(word), self._shared_by_id))

    @cached_property
    def _shared_by_id(self) -> dict[tuple[int, str], float]:
        """The text's words name its own empty nodes, and a response's other node may have the same id."""
        shared = set(self._text.empty_nodes).intersection(self._empty_nodes.values())
        return {(node.sentence, node.id): node.position for node in shared}

    def _resolved(
        self, dependencies: str, sentence: int, empty_nodes: dict[tuple[int, str], float]
    ) -> Iterator[float]:
        """The parents in a DEPS cell, less any that names no node."""
        sentences = self._text.sentences
        words = sentences[sentence] if sentence < len(sentences) else range(0)
        for arc in dependencies.split("|"):
            parent = arc.partition(":")[0]
            if parent == "0":
                yield ROOT
            elif parent.isdecimal() and len(parent) < 10 and 0 < int(parent) <= len(words):
                yield words[int(parent) - 1]
            elif (sentence, parent) in empty_nodes:
                yield empty_nodes[sentence, parent]

    def _anchor(self, node: float) -> list[float]:
        """What stands for a node in the basic tree: for an empty node, its first parent that is not empty."""
        if node not in self._empty_nodes:
            return [node]
        return [parent for parent in self._enhanced_parents(node) if parent not in self._empty_nodes][:1]

    def _common_ancestor(self, words: list[float]) -> float:
        """The lowest word that governs all of these, which may be one of them."""
        path = self.ancestors(words[0]) if words else [ROOT]
        # For each word seen, the step of the first word's path at which its own path joins.
        joins = {word: step for step, word in enumerate(path)}
        for word in words:
            climbed: set[float] = set()
            while word not in joins and word not in climbed:
                climbed.add(word)
                word = self._parents.get(word, ROOT)
            joins.update(dict.fromkeys(climbed, joins.get(word, len(path) - 1)))
        return path[max((joins[word] for word in words), default=0)]
