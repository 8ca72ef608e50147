"""The mention finder, which finds a passage's mentions and their entity types from the encoder's vectors.

It is several networks, each trained without one fold of the documents. New text gets their average. A
training document gets the one that never saw it, so that the linker trains on mentions with its usual faults.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from corefio import Document, Mention, Text
from corefio.document import Span
from harness.systems.detector.detector import threshold_for
from harness.systems.encoder.networks import Scale, fit_folds, mean_of, restored, state_of
from harness.systems.encoder.passages import Passage
from harness.systems.encoder.pointer import Marked, Pointer, PointerSizes, fit_pointer
from harness.systems.encoder.reading import Found
from harness.systems.encoder.slots import Parse, Stretch, labels_of
from harness.systems.learning.boosting import Vocabulary


@dataclass(frozen=True)
class Finder:
    """The trained networks, with what they need to read a text."""

    scale: Scale
    labels: Vocabulary
    types: Vocabulary
    threshold: float
    """A slot is taken to hold a mention above this probability."""
    pointers: list[Pointer]

    @classmethod
    def fit(
        cls,
        documents: Sequence[Document],
        passages: Sequence[list[tuple[range, Passage]]],
        scale: Scale,
        folds: int,
        epochs: int,
    ) -> tuple["Finder", list["Finder"]]:
        """Return a finder trained on the documents, and for each document one that never saw it."""
        labels = Vocabulary.of(chain.from_iterable(chain.from_iterable(map(labels_of, documents))))
        types = Vocabulary.of(mention.type for each in documents for mention in each.mentions if mention.type)
        finder = cls(scale, labels, types, threshold_for(documents), [])
        examples = list(map(finder._marked, documents, passages))
        fit = partial(fit_pointer, finder._sizes, scale)
        pointers, unseen = fit_folds(fit, examples, folds, epochs, "Training the mention finder")
        return replace(finder, pointers=pointers), [replace(finder, pointers=[one]) for one in unseen]

    def parse(self, text: Text) -> Parse:
        """Return what `find` needs to know of a text's syntax."""
        return Parse(text, self.labels)

    def find(self, parse: Parse, words: range, passage: Passage) -> Found:
        """Return the mentions of one passage. Of two that have the same span, the likelier stands."""
        stretch, vectors = Stretch(words, passage.vectors, parse), self.scale(passage.vectors)
        read = [(pointer, pointer.states(stretch, vectors)) for pointer in self.pointers]
        chances = mean_of(pointer.odds(states) for pointer, states in read).sigmoid().numpy(force=True)
        slots = np.argsort(-chances, kind="stable")[: (chances > self.threshold).sum()]
        clues = stretch.edge_clues(slots)
        edges, types = zip(*(pointer.details(states, slots, clues) for pointer, states in read), strict=True)
        spans = (mean_of(edges).argmax(dim=2) + words.start).tolist()
        names = [[None, *self.types.values][number] for number in mean_of(types).argmax(dim=1).tolist()]
        found: dict[Span, tuple[Mention, float]] = {}
        for (start, end), name, chance in zip(spans, names, chances[slots].tolist(), strict=True):
            found.setdefault((start, end), (Mention(start, end, name), chance))
        return dict(found.values())

    def state(self) -> dict[str, Any]:
        """Return all that training learned but the scale, as JSON-like data."""
        return {
            "labels": self.labels.values,
            "types": self.types.values,
            "threshold": self.threshold,
            "pointers": list(map(state_of, self.pointers)),
        }

    @classmethod
    def restore(cls, state: dict[str, Any], scale: Scale) -> "Finder":
        """Return the finder that saved this state."""
        finder = cls(scale, Vocabulary(state["labels"]), Vocabulary(state["types"]), state["threshold"], [])
        pointers = [restored(lambda: Pointer(finder._sizes), weights) for weights in state["pointers"]]
        return replace(finder, pointers=pointers)

    @property
    def _sizes(self) -> PointerSizes:
        return PointerSizes(self.scale.mean.numel(), len(self.labels.values) + 1, len(self.types.values) + 1)

    def _marked(self, document: Document, passages: list[tuple[range, Passage]]) -> list[Marked]:
        parse, mentions, examples = self.parse(document), document.mentions, []
        for words, passage in passages:
            stretch = Stretch(words, passage.vectors, parse)
            gold = stretch.by_slot(mentions)
            edges = np.array([mention.span for mention in gold.values()], np.int64) - words.start
            types = self.types.codes(mention.type or "" for mention in gold.values())
            examples.append(Marked(stretch, np.array(list(gold), np.int64), edges, types))
        return examples
