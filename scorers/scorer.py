"""The accumulator: documents go in one at a time, and are counted in batches."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Self, Unpack

import numpy as np

from corefio import Document, InputError
from corefio.errors import Notice, summarize
from corefio.formats import FORMATS
from corefio.formats.gap import GapAnswers
from corefio.pairing import pair_documents
from scorers import notices
from scorers.ace.entities import entities_of
from scorers.arrays import Floats
from scorers.batch import Batch
from scorers.clusters import Clusters, document_from
from scorers.metrics import METRICS, choose_metrics, gap
from scorers.protocol import Options, Protocol, choose_protocol
from scorers.scores import NO_GENRE, Scores
from scorers.signature import digest, fingerprint, signature

BATCH_SIZE = 150_000
"""In words and entities: large enough to spread numpy's overhead, small enough to stream."""


class InputWarning(UserWarning):
    """The input was scored as the official scorers would score it, but may not be what was meant."""


class Scorer:
    """Scores documents as they arrive. It can be pickled, and those of several workers can be merged.

    With no protocol, the first key's format decides. `by_entity_type` counts every metric for each type too.
    """

    def __init__(
        self,
        settings: Protocol | None = None,
        /,
        *,
        metrics: Iterable[str] | str | None = None,
        by_entity_type: bool = False,
        **options: Unpack[Options],
    ) -> None:
        self._protocol = settings or choose_protocol(**options)
        self._options = None if settings else options
        self._asked = metrics if metrics is None or isinstance(metrics, str) else tuple(metrics)
        self._by_entity_type = by_entity_type
        self._waiting: list[tuple[Document, Document]] = []
        self._waiting_size = 0
        self._documents: list[tuple[str, str, bytes]] = []
        """Id, genre and digest. A document with no id is numbered in the result."""
        self._counts: list[dict[str, Floats]] = []
        self._notices: list[Notice] = []
        self._provenance: dict[str, set[str]] = {}
        self._singletons: dict[str, list[str]] = {"key": [], "response": []}

    def add(
        self, key: Document | Clusters, response: Document | Clusters | None, id: str | None = None
    ) -> None:
        """One document, as Documents or as plain clusters. A response of None is unanswered."""
        if isinstance(key, Document) and isinstance(response, Document) and key.words != response.words:
            [(key, response)] = pair_documents([key], [replace(response, id=key.id)])
        key = document_from(key, id or "")
        name = id or key.id
        if not self._documents and self._options is not None:
            default = FORMATS[key.origin.format].protocol if key.origin.format else "conll2012"
            self._protocol = choose_protocol(default, **self._options)
        gap.check_protocol(key, response, self._protocol.name)
        self._documents.append((name, key.genre or NO_GENRE, digest(key)))
        if key.id != (shown := name or f"#{len(self._documents)}"):
            key = replace(key, id=shown)
        nothing = GapAnswers(id=key.id) if self._protocol.name == "gap" else ()
        answer = document_from(nothing if response is None else response, key.id, len(key.words))
        if response is None or (key.entities and not answer.entities and self._protocol.name != "gap"):
            self._notices.append(
                Notice(notices.UNANSWERED if response is None else notices.NO_MENTIONS, key.id)
            )
        self._notices += key.notices + answer.notices
        self._waiting.append((key, answer))
        self._waiting_size += len(key.words) + 2 * len(key.entities) + 10
        if self._waiting_size >= BATCH_SIZE:
            self._count_waiting()

    def merge(self, *others: "Scorer") -> Self:
        """Take in the documents of other scorers with the same settings."""
        self._count_waiting()
        for other in (other for other in others if other._documents):
            other._count_waiting()
            if not self._documents and self._options == other._options is not None:
                self._protocol = other._protocol
            if self._settings() != other._settings():
                raise InputError(
                    "the scorers to merge have different settings", "create them with the same arguments"
                )
            self._documents += other._documents
            self._counts += other._counts
            self._notices += other._notices
            self._note(other._provenance, other._singletons)
        return self

    def result(self, *, warn: bool = True) -> Scores:
        """The scores so far. Their warnings are also issued as InputWarning, unless `warn` is false."""
        self._count_waiting()
        if not self._documents:
            raise InputError("there is no document to score", "add a key and a response")
        ids = [name or f"#{number}" for number, (name, _, _) in enumerate(self._documents, 1)]
        if len(set(ids)) < len(ids):
            [(repeated, _)] = Counter(ids).most_common(1)
            raise InputError(
                "this document was added twice", "give each document its own id", document=repeated
            )
        order = sorted(range(len(ids)), key=ids.__getitem__)
        key = fingerprint(digest for _, _, digest in self._documents)
        scores = Scores(
            signature=signature(self._protocol, self._provenance, key, with_ace="ace" in self._metrics),
            protocol=self._protocol,
            fingerprint=key,
            documents=tuple(ids[row] for row in order),
            genres=tuple(self._documents[row][1] for row in order),
            counts={name: counts[order] for name, counts in _stacked(self._counts).items()},
            warnings=tuple(summarize([*self._notices, *self._overall_notices()])),
        )
        for message in scores.warnings if warn else ():
            warnings.warn(message, InputWarning, stacklevel=2)
        return scores

    @property
    def _metrics(self) -> list[str]:
        return choose_metrics(self._asked, self._protocol.name)

    def _settings(self) -> tuple[Protocol, list[str], bool]:
        return self._protocol, self._metrics, self._by_entity_type

    def _count_waiting(self) -> None:
        if not self._waiting:
            return
        keys, responses = zip(*self._waiting, strict=True)
        batch = Batch(keys, responses, self._protocol)
        counts = _count(batch, self._metrics)
        if self._by_entity_type:
            counts |= _count_by_type(
                batch, [name for name in self._metrics if name not in ("ace", "pronouns")]
            )
        self._counts.append(counts)
        self._waiting, self._waiting_size = [], 0
        if self._metrics != ["pronouns"] and self._protocol.name != "gap":  # they compare no entities
            self._notices += notices.repeats(batch)
            sides = {"key": batch.key, "response": batch.response}
            self._note(
                batch.provenance, {name: notices.with_singletons(side, keys) for name, side in sides.items()}
            )

    def _note(self, provenance: Mapping[str, set[str]], singletons: Mapping[str, list[str]]) -> None:
        for name, sources in provenance.items():
            self._provenance.setdefault(name, set()).update(sources)
        for side, documents in singletons.items():
            self._singletons[side] += documents

    def _overall_notices(self) -> Iterator[Notice]:
        yield from notices.missing_heads(self._provenance)
        if self._protocol.singletons == "keep":
            yield from notices.one_sided_singletons(self._singletons, "the scores")
        elif self._protocol.ace_singletons == "keep" and "ace" in self._metrics:
            yield from notices.one_sided_singletons(self._singletons, "the ACE value")

    def __getstate__(self) -> dict[str, object]:
        self._count_waiting()  # so that counts travel, not text
        return self.__dict__


def _count(batch: Batch, metrics: list[str], part: str = "") -> dict[str, Floats]:
    counts = {}
    for name in metrics:
        result = batch.once(METRICS[name].counts)
        for own_part, rows in result.items() if isinstance(result, Mapping) else [(part, result)]:
            counts[f"{name}/{own_part}" if own_part else name] = rows
    return counts


def _count_by_type(batch: Batch, metrics: list[str]) -> dict[str, Floats]:
    """Each type's entities scored alone. They are typed as for the ACE value."""
    problem = batch.once(entities_of)
    counts: dict[str, Floats] = {}
    for number in np.union1d(problem.key.type, problem.response.type).tolist():
        key, response = (
            of.side.select(of.type[of.side.entity] == number) for of in (problem.key, problem.response)
        )
        counts |= _count(
            Batch(batch.keys, batch.responses, batch.protocol, (key, response)),
            metrics,
            problem.type_names[number],
        )
    return counts


def _stacked(batches: list[dict[str, Floats]]) -> dict[str, Floats]:
    """A part that a batch lacks, such as an entity type, has zeros there."""
    widths = {name: rows.shape[1] for batch in batches for name, rows in batch.items()}
    heights = [len(next(iter(batch.values()))) for batch in batches]
    return {
        name: np.vstack(
            [
                batch.get(name, np.zeros((height, width)))
                for batch, height in zip(batches, heights, strict=True)
            ]
        )
        for name, width in widths.items()
    }
