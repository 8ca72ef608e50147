"""The encoder as a system: it encodes a text, finds its mentions if it is given none, and links them."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from corefio import InputError, Mention
from harness.systems.base import Resolution, TrainingDocument, TrainingSet, check_settings
from harness.systems.detector.folds import moved_onto
from harness.systems.encoder.finder import Finder
from harness.systems.encoder.linker import Linker
from harness.systems.encoder.networks import Scale, restored, state_of
from harness.systems.encoder.passages import Passage, PassageEncoder
from harness.systems.encoder.pretrained import DEFAULT_MODEL, Pretrained
from harness.systems.encoder.reading import Reading
from harness.systems.linguistics.word_labels import require_dependencies
from harness.systems.progress import tracked
from harness.systems.ranker.candidates import candidate_pairs
from harness.systems.ranker.decoding import link_entities
from harness.systems.ranker.features import RankerFeatures, vocabularies_of
from harness.systems.ranker.labels import gold_entities
from harness.systems.ranker.mentions import RankerMentions
from harness.systems.view import View, view_with

_ROUNDING = 0.01
"""One encoder's numbers may differ by this much between processors."""
_USE_THE_SAME = (
    "leave out the settings model, revision and layers, copy a damaged folder again, "
    "or train a head with `harness train`"
)


@dataclass(kw_only=True)
class Encoder:
    """A small head on a frozen encoder. The fields are its settings, which docs/encoder.md explains."""

    model: str = DEFAULT_MODEL
    revision: str | None = None
    layers: int = 8
    folds: int = 3
    epochs: int = 4
    odds: float = 0.8
    cache: bool = True

    def __post_init__(self) -> None:
        check_settings(self)
        if self.folds < 2:
            raise InputError(f"the setting folds is {self.folds}", "give it a number from 2")
        self._use(self.revision)

    def fingerprint(self) -> str:
        """Return a digest of the pretrained encoder's files."""
        return self._pretrained.fingerprint

    def fit(self, documents: TrainingSet) -> None:
        """Train the linker on the views' mentions or, if they have none, on those of a new finder."""
        annotated = [document for document in documents if document.entities]
        if not annotated:
            raise InputError("the training documents have no mentions", "train on annotated chains")
        passages = [list(self._passages(document.view)) for document in tracked(annotated, "Encoding")]
        self._scale = Scale.of(passage.vectors for each in passages for _, passage in each)
        self._finder: Finder | None = None
        finders: Iterable[Finder | None] = [None] * len(annotated)
        if not any(document.view.mentions for document in annotated):
            self._finder, finders = Finder.fit(annotated, passages, self._scale, self.folds, self.epochs)

        labelled, readings = [], []
        for document, its_passages, finder in zip(annotated, passages, finders, strict=True):
            view, reading = self._read(document.view, its_passages, finder)
            its_passages.clear()  # they are most of the memory
            if len(view.mentions) > 1:
                labelled.append(TrainingDocument.of(moved_onto(document, view.mentions), view))
                readings.append(reading)
        tables = [RankerMentions(document.view) for document in labelled]
        examples = list(zip(tables, readings, gold_entities(tables, labelled), strict=True))
        self._linker = Linker.fit(examples, self.folds, self.epochs)

    def resolve(self, view: View) -> Resolution:
        """Return the document's entities."""
        if not view.words:
            return Resolution(entities=[])
        finder = None if view.mentions else self._finder
        view, reading = self._read(view, self._passages(view), finder)
        entities = [[mention] for mention in view.mentions]
        if len(entities) > 1:
            mentions = RankerMentions(view)
            pairs, shares = self._linker.rank(mentions, reading)
            entities = mentions.clusters(link_entities(mentions, pairs, shares, self.odds))
        return Resolution(entities=entities)

    def describe(self) -> dict[str, Any]:
        """Return which encoder this is, for the run's record."""
        return {"revision": self._pretrained.revision, "sha256": self._pretrained.checksum}

    def state(self) -> dict[str, Any]:
        """Return all that training learned, as JSON-like data. The encoder is named in it, and not held."""
        checks = {"vocabulary": self._pretrained.vocabulary(), "probe": self._pretrained.probe()}
        return {
            "encoder": self.describe() | checks | {"size": self._scale.size},
            "features": _ranker_features(),
            "scale": state_of(self._scale),
            "finder": self._finder and self._finder.state(),
            "linker": self._linker.state(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        """Take up a saved state, or raise InputError if it was trained on another encoder."""
        if state["features"] != _ranker_features():
            raise ValueError("the head was trained on other features")
        encoder = state["encoder"]
        self._use(self.revision or encoder["revision"])
        if not self._pretrained.is_pinned:  # a model file keeps only the last name of a folder
            raise InputError(
                f"the head was trained on an encoder in a folder, and there is no folder {self.model} here",
                "say where it is: --set encoder.model=FOLDER",
            )
        if self._pretrained.checksum != encoder["sha256"]:
            raise InputError(f"the head was not trained on the weights of {self.model}", _USE_THE_SAME)
        reads_alike = np.allclose(self._pretrained.probe(), encoder["probe"], rtol=0, atol=_ROUNDING)
        if not reads_alike or self._pretrained.vocabulary() != encoder["vocabulary"]:
            cause = f"the head was not trained on {self.model} with these layers, settings and word pieces"
            raise InputError(cause, _USE_THE_SAME)
        self._scale = restored(lambda: Scale(encoder["size"]), state["scale"])
        self._finder = state["finder"] and Finder.restore(state["finder"], self._scale)
        self._linker = Linker.restore(state["linker"])

    def _use(self, revision: str | None) -> None:
        self._pretrained = Pretrained(self.model, revision, self.layers)
        self._encoder = PassageEncoder(self._pretrained, self.cache)

    def _passages(self, view: View) -> Iterable[tuple[range, Passage]]:
        require_dependencies(view, "the encoder")
        return self._encoder.passages(view)

    def _read(
        self, view: View, passages: Iterable[tuple[range, Passage]], finder: Finder | None
    ) -> tuple[View, Reading]:
        """Return the view with its own mentions or the finder's, and what the passages say of those."""
        reading = Reading(view, self._scale)
        if finder:
            parse = finder.parse(view)
            for words, passage in passages:
                reading.add(words, passage, finder.find(parse, words, passage))
            return view_with(view, reading.found), reading

        def head(mention: Mention) -> int:
            return view.syntax.head_of(*mention.span)

        given = sorted(view.mentions, key=head)
        for words, passage in passages:
            first, stop = (bisect_left(given, word, key=head) for word in (words.start, words.stop))
            reading.add(words, passage, dict.fromkeys(given[first:stop], 1.0))
        return view, reading


def _ranker_features() -> list[str]:
    """Return the names of the ranker's features in order, since a head knows them only by their places."""
    mentions = RankerMentions(View(id=""))
    return list(RankerFeatures(mentions, vocabularies_of([mentions])).full(candidate_pairs(mentions)))
