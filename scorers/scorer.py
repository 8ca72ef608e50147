"""The accumulator: documents go in one at a time, and are counted in batches."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple, Self, TypeVar, Unpack

from corefio import Document, InputError
from corefio.align.words import align
from corefio.formats.gap.key import GapAnswers
from corefio.problems import Notice
from harness.scorers import notices
from harness.scorers.clusters import Clusters, document_from
from harness.scorers.counting import count, recount
from harness.scorers.counts import Counts
from harness.scorers.fingerprints import digest, fingerprint, layer_digests
from harness.scorers.matching.batch import Batch
from harness.scorers.metrics import choose_metrics, gap
from harness.scorers.protocol import Options, Rule, ScoringProtocol, choose_protocol, default_protocol
from harness.scorers.scores import NO_GENRE, Scores
from harness.scorers.signature import Basis, Signature

T = TypeVar("T")

BATCH_SIZE = 50_000
"""In words and entities: large enough to spread numpy's overhead, small enough to stream."""


class InputWarning(UserWarning):
    """The input was scored as the official scorers would score it, but may not be what was meant."""


class _Added(NamedTuple):
    """What is kept of a document, beside its counts."""

    id: str
    """If empty, the document is numbered in the result."""
    genre: str
    digest: bytes
    answered: bool
    chains_field: str | None


class Scorer:
    """Scores documents as they arrive. It can be pickled, and those of several workers can be merged.

    With no protocol, the first key's format decides. `by_entity_type` counts every metric for each type too.
    `recounted` names rules under whose former values the documents are counted as well, for a stored run.
    """

    def __init__(
        self,
        settings: ScoringProtocol | None = None,
        /,
        *,
        metrics: Iterable[str] | str | None = None,
        by_entity_type: bool = False,
        recounted: tuple[Rule, ...] = (),
        **options: Unpack[Options],
    ) -> None:
        self._protocol = settings or choose_protocol(**options)
        self._options = None if settings else options
        self._asked = metrics if metrics is None or isinstance(metrics, str) else tuple(metrics)
        self._by_entity_type = by_entity_type
        self._recounted = recounted
        self._waiting: list[tuple[Document, Document]] = []
        self._waiting_size = 0
        self._documents: list[_Added] = []
        self._counts: list[Counts] = []
        self._former_counts: list[Counts] = []
        self._layers: dict[str, set[bytes]] = {}
        self._notices: list[Notice] = []
        self._provenance: dict[str, set[str]] = {}
        self._singletons: dict[str, set[str]] = {"key": set(), "response": set()}

    def add(
        self, key: Document | Clusters, response: Document | Clusters | None, id: str | None = None
    ) -> None:
        """One document, as Documents or as plain clusters. A response of None is unanswered."""
        key = document_from(key, id or "")
        name = id or key.id
        if not self._documents and self._options is not None:
            self._protocol = choose_protocol(default_protocol(key), **self._options)
        gap.check_protocol(key, response, self._protocol.name)
        if key.id != (shown := name or f"#{len(self._documents) + 1}"):
            key = replace(key, id=shown)
        nothing = GapAnswers(id=key.id) if self._protocol.name == "gap" else ()
        answer = document_from(nothing if response is None else response, key.id, len(key.words))
        chains_field = answer.origin.chains_field
        if answer.entities or answer.words:
            answer = align(key, answer)
        # Only now, so that a refused document leaves the scorer as it was.
        self._documents.append(
            _Added(name, key.genre or NO_GENRE, digest(key), response is not None, chains_field)
        )
        if response is None or (key.entities and not answer.entities and self._compares_entities):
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
        if len({id(scorer) for scorer in (self, *others)}) <= len(others):
            raise InputError("a scorer would be counted twice", "call first.merge(*others), each given once")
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
            self._former_counts += other._former_counts
            self._notices += other._notices
            _gather(self._provenance, other._provenance)
            _gather(self._layers, other._layers)
            _gather(self._singletons, other._singletons)
        return self

    def result(self, *, warn: bool = True) -> Scores:
        """The scores so far. Their warnings are also issued as InputWarning, unless `warn` is false."""
        self._count_waiting()
        if not self._documents:
            raise InputError("there is no document to score", "add a key and a response")
        ids = [added.id or f"#{number}" for number, added in enumerate(self._documents, 1)]
        if len(set(ids)) < len(ids):
            [(repeated, _)] = Counter(ids).most_common(1)
            raise InputError(
                "this document was added twice", "give each document its own id", document=repeated
            )
        order = sorted(range(len(ids)), key=ids.__getitem__)
        scores = Scores(
            scoring=Signature(
                protocol=self._protocol,
                key=fingerprint(added.digest for added in self._documents),
                basis=Basis.of(self._provenance, self._layers, self._metrics),
                recounted=self._recounted,
            ),
            documents=tuple(ids[row] for row in order),
            genres=tuple(self._documents[row].genre for row in order),
            counts=Counts.stacked(self._counts).select(order),
            former_counts=Counts.stacked(self._former_counts).select(order),
            notices=(*self._notices, *self._overall_notices()),
            unanswered=tuple(ids[row] for row in order if not self._documents[row].answered),
            chains_fields=tuple(
                sorted({added.chains_field for added in self._documents if added.chains_field})
            ),
        )
        for message in scores.warnings if warn else ():
            warnings.warn(message, InputWarning, stacklevel=2)
        return scores

    @property
    def _metrics(self) -> list[str]:
        return choose_metrics(self._asked, self._protocol.name)

    @property
    def _compares_entities(self) -> bool:
        return self._metrics != ["pronouns"] and self._protocol.name != "gap"

    def _settings(self) -> tuple[object, ...]:
        return self._protocol, self._metrics, self._by_entity_type, self._recounted

    def _count_waiting(self) -> None:
        if not self._waiting:
            return
        keys, responses = zip(*self._waiting, strict=True)
        batch = Batch(keys, responses, self._protocol)
        self._counts.append(count(batch, self._metrics, self._by_entity_type))
        self._former_counts.append(recount(batch, self._metrics, self._by_entity_type, self._recounted))
        self._waiting, self._waiting_size = [], 0
        digests = [added.digest for added in self._documents[-len(keys) :]]
        _gather(self._layers, layer_digests(batch, digests, self._metrics))
        _gather(self._provenance, batch.provenance)
        if self._compares_entities:
            self._notices += [*notices.repeats(batch), *notices.shifted_spans(batch)]
            self._singletons["key"].update(notices.with_singletons(batch.key, keys))
            self._singletons["response"].update(notices.with_singletons(batch.response, keys))

    def _overall_notices(self) -> Iterator[Notice]:
        if not self._compares_entities:
            return
        yield from notices.missing_heads(self._provenance)
        if self._protocol.singletons == "keep":
            yield from notices.one_sided_singletons(self._singletons, "the scores")
        elif self._protocol.ace_singletons == "keep" and "ace" in self._metrics:
            yield from notices.one_sided_singletons(self._singletons, "the ACE value")

    def __getstate__(self) -> dict[str, object]:
        self._count_waiting()  # so that counts travel, not text
        return self.__dict__


def _gather(into: dict[str, set[T]], more: Mapping[str, set[T]]) -> None:
    for name, items in more.items():
        into.setdefault(name, set()).update(items)
