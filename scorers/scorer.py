"""`Scorer`, which takes documents one at a time and gives their scores at the end.

Documents wait until there are enough for a batch, which is counted in one go with numpy. After that only
their counts and hashes are kept, so a corpus of any size needs little memory.
"""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple, Self, TypeVar

from corefio import Document, InputError
from corefio.align import repairs
from corefio.align.words import align
from corefio.datasets import distinct_ids
from corefio.formats.gap.documents import GapAnswers
from corefio.problems import Notice
from harness.scorers import notices
from harness.scorers.clusters import Clusters, Layout, WordMap, documents_from, plain
from harness.scorers.counting import count, recount
from harness.scorers.counts import Counts
from harness.scorers.fingerprints import digest, fingerprint, layer_digests
from harness.scorers.matching.batch import Batch
from harness.scorers.metrics import METRICS, choose_metrics, gap
from harness.scorers.protocol import (
    AceEdition,
    AceValuation,
    ChangedRule,
    Match,
    Options,
    ProtocolName,
    ScoringProtocol,
    SingletonRule,
    Zeros,
    choose_protocol,
    default_protocol,
)
from harness.scorers.scores import NO_DATASET, NO_GENRE, Scores
from harness.scorers.signature import Basis, Signature

T = TypeVar("T")

BATCH_SIZE = 50_000
"""The size of a batch in words and entities. It spreads numpy's overhead, and is small enough to stream."""


class InputWarning(UserWarning):
    """The input was scored as the official scorers would score it, but may not be what was meant.

    Example:
        >>> import warnings
        >>> scorer = Scorer()
        >>> scorer.add([[(0, 0), (2, 2)]], None, id="news")
        >>> with warnings.catch_warnings(record=True, action="always", category=InputWarning) as caught:
        ...     scores = scorer.result()
        >>> print(caught[0].message)
        a key document has no response, and counts as unanswered (1: news)
    """


class _Added(NamedTuple):
    """What is kept of a document, beside its counts."""

    id: str
    """The id that was given. If it is empty, the document gets a number in the result."""
    genre: str
    dataset: str
    digest: bytes
    answered: bool
    chains_field: str | None
    repairs: Mapping[str, int]


class Scorer:
    """Scores documents as they arrive, such as in a training loop.

    A scorer can be pickled, and those of several workers can be merged. An option that is None is left to the
    protocol.

    Args:
        settings: A whole protocol, such as another result's `protocol`. It overrides the options
            from `protocol` to `repair`.
        metrics: Names such as "muc,b3" or ["conll", "pronouns"]. By default, all of the protocol's.
        protocol: Whose official rules apply: "conll2012", "corefud", "ace" or "gap". By default, the
            first key's format decides.
        singletons: Whether to "keep" or "drop" entities of one mention.
        match: How mentions are matched: "exact", "partial" or "head".
        zeros: How zeros are matched: by their dependencies ("dependent") or their positions ("linear").
        ace_edition: The year of NIST's rules for the ACE value: 2005, 2007 or 2008.
        ace_valuation: Whether an ACE entity is worth its highest "level" or the sum over each "mention".
        repair: Whether to align a miscopied response to the key's words, and drop its broken marks.
        by_entity_type: Whether to count every metric for each entity type too, for `Scores.by`.
        on_repeat: What to do with a document whose id has come before, here or in a merged scorer: raise an
            "error" in `result`, or "skip" it, as for those that a distributed sampler repeats.
        padding: The number that fills unused places in arrays of clusters, such as -1.
        exclusive_ends: Whether a span ends at the place after its last, as a Python slice does.
        response_only: Whether the key's spans are plain words with both ends included, so that
            `exclusive_ends` and a word map describe only the response's.
        recounted: Rules whose default has changed. The documents are counted under their former values as
            well, so that a stored run can be compared with an older baseline.

    Raises:
        InputError: If an option has a value that is not among its choices.

    Example:
        >>> scorer = Scorer(metrics="muc")
        >>> scorer.add([[(0, 0), (2, 2)]], [[(0, 0), (2, 2)]], id="first")
        >>> scorer.add([[(1, 1), (5, 6)]], [[(1, 1), (7, 7)]], id="second")
        >>> scorer.result()["muc"]
        {'recall': 50.0, 'precision': 50.0, 'f1': 50.0}
    """

    def __init__(
        self,
        settings: ScoringProtocol | None = None,
        /,
        *,
        metrics: Iterable[str] | str | None = None,
        protocol: ProtocolName | None = None,
        singletons: SingletonRule | None = None,
        match: Match | None = None,
        zeros: Zeros | None = None,
        ace_edition: AceEdition | None = None,
        ace_valuation: AceValuation | None = None,
        repair: bool | None = False,
        by_entity_type: bool = False,
        on_repeat: Literal["error", "skip"] = "error",
        padding: int | None = None,
        exclusive_ends: bool = False,
        response_only: bool = False,
        recounted: tuple[ChangedRule, ...] = (),
    ) -> None:
        if on_repeat not in ("error", "skip"):
            raise InputError(f"on_repeat cannot be {on_repeat!r}", 'use "error" or "skip"')
        options = Options(
            protocol=protocol,
            singletons=singletons,
            match=match,
            zeros=zeros,
            ace_edition=ace_edition,
            ace_valuation=ace_valuation,
            repair=repair,
        )
        self._protocol = settings or choose_protocol(**options)
        self._options = None if settings else options
        """The options to apply once the first key shows its format, or None if the protocol is settled."""
        self._asked = metrics if metrics is None or isinstance(metrics, str) else tuple(metrics)
        self._by_entity_type = by_entity_type
        self._recounted = recounted
        self._skips_repeats = on_repeat == "skip"
        self._layout = Layout(padding, exclusive_ends, response_only=response_only)
        self.reset()

    def reset(self) -> None:
        """Forget every document and keep the settings, as at the start of an epoch."""
        self._digests: dict[tuple[str, str], bytes] = {}
        """The hash of the key of each document that has an id, by its dataset and id."""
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
        self,
        key: Document | Clusters,
        response: Document | Clusters | None,
        id: str | int | None = None,
        *,
        word_map: WordMap | None = None,
    ) -> None:
        """Add one document. If it is refused, the scorer stays as it was.

        Args:
            key: The correct annotation: a Document, or clusters of (start, end) spans. If both sides are
                clusters, a mention may be any hashable.
            response: The system's output in either form, or None if it gave no answer.
            id: The document's name in the result. By default it is the key's id, or else a number.
            word_map: The word of each word piece, if the spans count pieces.

        Raises:
            InputError: If the clusters are malformed, or the response does not fit the key.
        """
        name = "" if id is None else str(plain(id))
        if not name and isinstance(key, Document):
            name = key.id
        shown_name = name or f"#{len(self._documents) + 1}"
        key, response = documents_from(key, response, shown_name, self._layout._replace(word_map=word_map))
        key_digest = digest(key)
        if self._is_skipped(name, key.dataset or NO_DATASET, key_digest):
            return
        if not self._documents and self._options is not None:
            self._protocol = choose_protocol(default_protocol(key), **self._options)
        gap.check_protocol(key, response, self._protocol.name)
        if key.id != shown_name:
            key = replace(key, id=shown_name)
        answer = response or (Document if self._protocol.has_chains else GapAnswers)(id=key.id)
        origin = answer.origin
        if answer.entities or answer.words or answer.faults:
            answer = align(key, answer, repair=self._protocol.repair)
        # Nothing is recorded before this point, so that a refused document leaves the scorer as it was.
        self._keep(
            _Added(
                name,
                key.genre or NO_GENRE,
                key.dataset or NO_DATASET,
                key_digest,
                response is not None,
                origin.chains_field,
                answer.repairs,
            )
        )
        if response is None:
            self._notices.append(Notice(notices.UNANSWERED, key.id))
        elif key.entities and not answer.entities and self._compares_entities:
            self._notices.append(Notice(notices.NO_MENTIONS, key.id))
        if response is not None and key.origin.has_prediction and not origin.has_prediction:
            self._notices.append(Notice(notices.SWAPPED, key.id))
        self._notices += key.notices + answer.notices
        self._waiting.append((key, answer))
        self._waiting_size += len(key.words) + 2 * len(key.entities) + 10
        if self._waiting_size >= BATCH_SIZE:
            self._count_waiting()

    def add_batch(
        self,
        keys: Iterable[Document | Clusters],
        responses: Iterable[Document | Clusters | None],
        ids: Iterable[str | int] | None = None,
        *,
        word_maps: Iterable[WordMap] | None = None,
    ) -> None:
        """Add several documents, as `add` would one by one. Each argument has an item for each document.

        Raises:
            InputError: If the arguments differ in length, or `add` refuses a document. Those before it stay.

        Example:
            >>> scorer = Scorer(padding=-1)
            >>> clusters = [[[(0, 0), (2, 2)]], [[(1, 1), (-1, -1)]]]
            >>> scorer.add_batch(clusters, clusters, ids=[7, 8])
            >>> scorer.result().documents
            ('7', '8')
        """
        keys = _batch(keys, "keys")
        columns = [
            [None] * len(keys) if given is None else _batch(given, name, len(keys))
            for name, given in (("responses", responses), ("ids", ids), ("word_maps", word_maps))
        ]
        for key, response, id, word_map in zip(keys, *columns, strict=True):
            self.add(key, response, id, word_map=word_map)

    def merge(self, *others: "Scorer") -> Self:
        """Take in the documents of other scorers, such as those of parallel workers.

        Args:
            *others: Scorers that were created with the same arguments as this one.

        Returns:
            This scorer.

        Raises:
            InputError: If the settings differ, or a scorer is given twice.

        Example:
            >>> first, second = Scorer(), Scorer()
            >>> first.add([[(0, 0), (2, 2)]], [[(0, 0), (2, 2)]], id="a")
            >>> second.add([[(1, 1), (3, 3)]], [[(1, 1), (3, 3)]], id="b")
            >>> first.merge(second).result().documents
            ('a', 'b')
        """
        if len({id(scorer) for scorer in (self, *others)}) <= len(others):
            raise InputError("a scorer would be counted twice", "call first.merge(*others), each given once")
        self._count_waiting()
        for other in others:
            if not other._documents:
                continue
            other._count_waiting()
            awaits_first_key = not self._documents and self._options is not None
            if awaits_first_key and self._options == other._options:
                self._protocol = other._protocol
            if self._settings() != other._settings():
                raise InputError(
                    "the scorers to merge have different settings", "create them with the same arguments"
                )
            self._take_documents(other)
            _gather(self._provenance, other._provenance)
            _gather(self._layers, other._layers)
            _gather(self._singletons, other._singletons)
        return self

    def result(self, *, warn: bool = True) -> Scores:
        """Return the scores of the documents added so far. More can be added afterwards.

        Args:
            warn: Whether to issue the result's warnings as `InputWarning`.

        Raises:
            InputError: If there is no document, or two of one dataset have the same id.
        """
        self._count_waiting()
        if not self._documents:
            raise InputError("there is no document to score", "add a key and a response")
        ids = [added.id or f"#{number}" for number, added in enumerate(self._documents, 1)]
        ids = distinct_ids(ids, [added.dataset for added in self._documents])
        if len(set(ids)) < len(ids):
            [(repeated, _)] = Counter(ids).most_common(1)
            fix = 'give each document its own id or, if a sampler repeats some, use Scorer(on_repeat="skip")'
            raise InputError("this document was added twice", fix, document=repeated)
        order = sorted(range(len(ids)), key=ids.__getitem__)
        repaired = {ids[row]: self._documents[row].repairs for row in order if self._documents[row].repairs}
        scores = Scores(
            scoring=Signature(
                protocol=self._protocol,
                key=fingerprint(added.digest for added in self._documents),
                basis=Basis.of(self._provenance, self._layers, self._metrics),
                recounted=self._recounted,
            ),
            documents=tuple(ids[row] for row in order),
            genres=tuple(self._documents[row].genre for row in order),
            datasets=tuple(self._documents[row].dataset for row in order),
            counts=Counts.stacked(self._counts).select(order),
            former_counts=Counts.stacked(self._former_counts).select(order),
            notices=(*self._notices, *self._overall_notices(), *repairs.notices(repaired)),
            repairs=repaired,
            unanswered=tuple(ids[row] for row in order if not self._documents[row].answered),
            chains_fields=tuple(
                sorted({added.chains_field for added in self._documents if added.chains_field})
            ),
        )
        missing = notices.unanswered_datasets(scores.unanswered_datasets)
        scores = replace(scores, notices=(*missing, *scores.notices))
        if warn:
            for message in scores.warnings:
                warnings.warn(message, InputWarning, stacklevel=2)
        return scores

    @property
    def _metrics(self) -> list[str]:
        return choose_metrics(self._asked, self._protocol.name)

    @property
    def _compares_entities(self) -> bool:
        return any(METRICS[name].needs_entities for name in self._metrics)

    def _settings(self) -> tuple[object, ...]:
        return self._protocol, self._metrics, self._by_entity_type, self._recounted

    def _is_skipped(self, id: str, dataset: str, key_digest: bytes) -> bool:
        """Return whether a document is a repeat to pass over, and warn if only its id is the same."""
        if not self._skips_repeats or (dataset, id) not in self._digests:
            return False
        if self._digests[dataset, id] != key_digest:
            self._notices.append(Notice(notices.OTHER_KEY_SKIPPED, id))
        return True

    def _keep(self, added: _Added) -> None:
        self._documents.append(added)
        if added.id:
            self._digests[added.dataset, added.id] = added.digest

    def _take_documents(self, other: "Scorer") -> None:
        """Take in another scorer's documents, with their counts and notices, but not the skipped ones."""
        rows = []
        for row, added in enumerate(other._documents):
            if not self._is_skipped(added.id, added.dataset, added.digest):
                self._keep(added)
                rows.append(row)
        self._counts.append(Counts.stacked(other._counts).select(rows))
        self._former_counts.append(Counts.stacked(other._former_counts).select(rows))
        # What both scorers have to say of a repeated document is said once.
        said = set(self._notices) if len(rows) < len(other._documents) else set()
        self._notices += [notice for notice in other._notices if notice not in said]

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
        """Yield the warnings that can be judged only once all the documents are in."""
        yield from notices.shared_documents((added.id, added.digest) for added in self._documents)
        if self._skips_repeats and not all(added.id for added in self._documents):
            yield Notice(notices.NO_IDS)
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


def _batch(given: Any, name: str, size: int | None = None) -> Sequence[Any]:
    """Return one argument of `add_batch` as a list, which must have `size` items."""
    items = plain(given)
    if isinstance(items, str | Mapping) or not isinstance(items, Iterable):
        raise InputError(f"{name} is {given!r:.60}", "give a list with an item for each document")
    items = list(items)
    if size is not None and len(items) != size:
        raise InputError(f"there are {size} keys and {len(items)} {name}", "give one for each document")
    return items


def _gather(into: dict[str, set[T]], more: Mapping[str, set[T]]) -> None:
    for name, items in more.items():
        into.setdefault(name, set()).update(items)
