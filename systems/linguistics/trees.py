"""A sentence's constituent tree, with the head of each phrase and the node of each mention.

A node is addressed by its position, as in nltk: the tuple of the children to take on the way down from the
root. Words are counted through the document.
"""

import re
from typing import Literal, NamedTuple

from nltk.tree import Tree

from corefio import InputError, Text
from corefio.files.source import MAX_NESTING
from harness.systems.linguistics.attributes import Attributes
from harness.systems.linguistics.trees_from_dependencies import project

TreeSource = Literal["given", "projected"]
""""given" takes the corpus's trees where it has any. "projected" derives all from the dependencies."""

_CATEGORY = re.compile(r"[A-Za-z0-9$]+")


class Constituent(NamedTuple):
    """A node of a tree, with its first word, its last word and its head word."""

    label: str
    """The label has no function tags, so NP-SBJ is NP."""
    start: int
    end: int
    head: int


class SentenceTree:
    """The tree of one sentence, both as `bracketed` text and as `nodes` by their position."""

    def __init__(self, text: Text, sentence: int, source: TreeSource = "given") -> None:
        given = text.syntax.trees[sentence] if source == "given" and text.syntax.trees else ""
        self.bracketed = " ".join(given.split()) or project(text, sentence)
        self.nodes: dict[tuple[int, ...], Constituent] = {}
        self.text, self._words = text, text.sentences[sentence]
        self._above_word: list[tuple[int, ...]] = []
        try:
            self._visit(Tree.fromstring(self.bracketed), ())
            if len(self._above_word) < len(self._words):
                raise ValueError("it has fewer leaves than the sentence has words")
        except ValueError as error:
            raise InputError(
                f"the constituent tree of sentence {sentence + 1} is unusable: {str(error).splitlines()[0]}",
                "correct the tree, or use the setting trees=projected",
                document=text.id or None,
            ) from error

    def _visit(self, tree: Tree, position: tuple[int, ...]) -> None:
        """Record the node at a position, and all the nodes below it."""
        if len(position) > MAX_NESTING:
            raise ValueError(f"it is nested more than {MAX_NESTING} deep")
        start = self._words.start + len(self._above_word)
        for index, child in enumerate(tree):
            if isinstance(child, Tree):
                self._visit(child, (*position, index))
            else:
                self._above_word.append(position)
        end = self._words.start + len(self._above_word) - 1
        if end >= self._words.stop:
            raise ValueError("it has more leaves than the sentence has words")
        if start <= end:
            category = _CATEGORY.match(tree.label())
            head = self.text.syntax.head_of(start, end)
            self.nodes[position] = Constituent(category[0] if category else "X", start, end, head)

    def position_of(self, attributes: Attributes) -> tuple[int, ...]:
        """Return the highest node below the root that holds a mention's head and lies inside its span."""
        position = self._above_word[attributes.head - self._words.start]
        while len(position) > 1:
            parent = self.nodes[position[:-1]]
            if parent.start < attributes.mention.start or parent.end > attributes.mention.end:
                break
            position = position[:-1]
        return position

    def is_head(self, position: tuple[int, ...]) -> bool:
        """Return whether the node holds its parent's head word."""
        node = self.nodes[position]
        return bool(position) and node.start <= self.nodes[position[:-1]].head <= node.end


class SentenceTrees(dict[int, SentenceTree]):
    """A document's trees by sentence number, each built when it is first needed."""

    def __init__(self, text: Text, source: TreeSource) -> None:
        self._text, self._source = text, source

    def __missing__(self, sentence: int) -> SentenceTree:
        self[sentence] = SentenceTree(self._text, sentence, self._source)
        return self[sentence]
