"""A sentence's constituent tree, with the head of each phrase and the node of each mention.

A node is addressed by its position, as in nltk: the tuple of the children to take on the way down from the
root. Words are counted through the document.
"""

import re
from typing import Literal, NamedTuple, get_args

from corefio import InputError, Text
from corefio.files.source import MAX_NESTING
from harness.scorers.remembering import once_per_document
from harness.systems.linguistics.attributes import Attributes
from harness.systems.linguistics.trees_from_dependencies import project

TreeSource = Literal["given", "projected"]
""""given" takes the corpus's trees where it has any. "projected" derives all from the dependencies."""

# nltk reads the same tokens, but importing it takes longer than reading a corpus's trees.
_NAME = r"(?:\\[()]|[^\s()])"
_TOKEN = re.compile(rf"(\()\s*([A-Za-z0-9$]*){_NAME}*|(\))|{_NAME}+")
"""A token is an opening bracket with its label's category, a closing bracket, or a leaf."""


class Constituent(NamedTuple):
    """A node of a tree, with its first word and its last word."""

    label: str
    """The label has no function tags, so NP-SBJ is NP."""
    start: int
    end: int


class SentenceTree:
    """The tree of one sentence, both as `bracketed` text and as `nodes` by their position."""

    def __init__(self, text: Text, sentence: int, source: TreeSource = "given") -> None:
        given = text.syntax.trees[sentence] if source == "given" and text.syntax.trees else ""
        self.bracketed = " ".join(given.split()) or project(text, sentence)
        self.nodes: dict[tuple[int, ...], Constituent] = {}
        self.text, self._words = text, text.sentences[sentence]
        self._above_word: list[tuple[int, ...]] = []
        try:
            self._read()
        except ValueError as error:
            raise InputError(
                f"the constituent tree of sentence {sentence + 1} is unusable: {error}",
                "correct the tree, or use the setting trees=projected",
                document=text.id or None,
            ) from error

    def _read(self) -> None:
        """Record every node that has words, or raise ValueError if the brackets do not fit the sentence."""
        position: tuple[int, ...] = ()
        unclosed: list[tuple[str, int]] = []  # the label and first word of each node down to `position`
        word, next_child = self._words.start, 0
        for number, (opening, category, closing) in enumerate(_TOKEN.findall(self.bracketed)):
            if not unclosed and (number or not opening):
                raise ValueError("expected one tree, with nothing outside its brackets")
            if opening:
                position = (*position, next_child) if unclosed else ()
                if len(position) > MAX_NESTING:
                    raise ValueError(f"it is nested more than {MAX_NESTING} deep")
                unclosed.append((category or "X", word))
                next_child = 0
            elif closing:
                label, start = unclosed.pop()
                if start < word:
                    self.nodes[position] = Constituent(label, start, word - 1)
                if position:
                    position, next_child = position[:-1], position[-1] + 1
            else:
                self._above_word.append(position)
                word, next_child = word + 1, next_child + 1
        if unclosed:
            raise ValueError("expected another closing bracket")
        if word != self._words.stop:
            comparison = "more" if word > self._words.stop else "fewer"
            raise ValueError(f"it has {comparison} leaves than the sentence has words")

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
        if not position:
            return False
        node, parent = self.nodes[position], self.nodes[position[:-1]]
        return node.start <= self.text.syntax.head_of(parent.start, parent.end) <= node.end


class SentenceTrees(dict[int, SentenceTree]):
    """A document's trees by sentence number, each built when it is first needed."""

    def __init__(self, text: Text, source: TreeSource) -> None:
        self._text, self._source = text, source

    def __missing__(self, sentence: int) -> SentenceTree:
        self[sentence] = SentenceTree(self._text, sentence, self._source)
        return self[sentence]


@once_per_document
def trees_of(text: Text) -> dict[TreeSource, SentenceTrees]:
    """Return a document's trees from each source. All the systems that are given this text share them."""
    return {source: SentenceTrees(text, source) for source in get_args(TreeSource)}
