"""A passage as the mention finder reads it: its words' vectors, and what the parse says of them.

Each word has two slots for a mention that it heads. Slot `2 * word` is for the word with its modifiers, as
in "old Ann", and the next is for the word with its conjuncts, as in "Ann and Bob". Words count from the
passage's start.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from corefio import Mention, Text
from harness.scorers.arrays import Bools, Ints, join
from harness.systems.detector.candidates import Forest
from harness.systems.encoder.passages import Vectors
from harness.systems.learning.boosting import Vocabulary
from harness.systems.linguistics.word_labels import word_labels

OUTSIDE, INSIDE, CHILDS_EDGE, EDGE = PLACES = range(4)
"""A word lies outside a head's subtree, inside it, at the edge of a child's subtree, or at its own edge."""
_LABELS = ("tag", "relation", "shape", "name")


def labels_of(text: Text) -> list[list[str]]:
    """Return columns of labels such as "tag NN", each with one for every word."""
    columns = word_labels(text)
    return [[f"{name} {value}" for value in columns[name]] for name in _LABELS]


class Parse:
    """A text's syntax, as arrays with a row for each word."""

    def __init__(self, text: Text, vocabulary: Vocabulary) -> None:
        self.forest = Forest(text)
        self.labels = np.stack([vocabulary.codes(column) for column in labels_of(text)], axis=1)
        self.parents = np.array(self.forest.parents, np.int64)
        self.is_punctuation = np.array(self.forest.relations) == "punct"
        self.sentences = np.searchsorted(text.sentence_starts, np.arange(len(text.words)), "right")
        self.edges = np.array([self.forest.first, self.forest.last], np.int64).T


class EdgeClues(NamedTuple):
    """What bears on where mentions end. Each array is indexed by mention, side (first or last) and word."""

    places: Ints
    distances: Ints
    allowed: Bools


class Stretch(NamedTuple):
    """The words of one passage, with their vectors and the parse of their text."""

    words: range
    vectors: Vectors
    parse: Parse

    @property
    def parents(self) -> Ints:
        """Each word's parent, or the word itself if it has none in the passage."""
        parents = self.parse.parents[self.words] - self.words.start
        return np.where((parents >= 0) & (parents < len(parents)), parents, np.arange(len(parents)))

    def edge_clues(self, slots: Ints) -> EdgeClues:
        """Return the clues for the mentions in these slots. A mention holds its head, within one sentence."""
        heads, words = slots // 2, np.arange(len(self.words))
        edges = (self.parse.edges[self.words] - self.words.start).clip(0, len(words) - 1)
        inside = (edges[heads, :1] <= words) & (words <= edges[heads, 1:])
        places = np.where(np.stack([inside, inside], axis=1), INSIDE, OUTSIDE)
        rows, children = join(heads, np.where(self.parse.is_punctuation[self.words], -1, self.parents))
        for side in (0, 1):
            places[rows, side, edges[children, side]] = CHILDS_EDGE
            places[np.arange(len(heads)), side, edges[heads, side]] = EDGE
        distances = np.stack([heads[:, None] - words, words - heads[:, None]], axis=1)
        sentences = self.parse.sentences[self.words]
        return EdgeClues(places, distances, (distances >= 0) & (sentences[heads, None] == sentences)[:, None])

    def by_slot(self, mentions: Iterable[Mention]) -> dict[int, Mention]:
        """Return the mentions that could be found here. Where several have one slot, the longest wins."""
        words, sentences = self.words, self.parse.sentences
        inside = (
            mention
            for mention in mentions
            if mention.start in words
            and mention.end in words
            and sentences[mention.start] == sentences[mention.end]
        )
        return {
            2 * (head - words.start) + coordinated: mention
            for (head, coordinated), mention in self.parse.forest.by_candidate(inside).items()
        }
