"""`Scorer`, which takes documents one at a time and gives their scores at the end.

Documents wait until there are enough for a batch, which is counted in one go with numpy. After that only
its `Tally` is kept, so a corpus of any size needs little memory.
"""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, Self, Unpack

from corefio import Document, InputError
from corefio.align.words import align
from corefio.formats.gap.documents import GapAnswers
from corefio.problems import Notice
from harness.scorers import notices
from harness.scorers.clusters import Clusters, Layout, WordMap, plain, read_pair
from harness.scorers.fingerprints import digest
from harness.scorers.metrics import gap
from harness.scorers.packed import AnyDocument, Packed, unpacked
from harness.scorers.protocol import ChangedRule, Options, ScoringProtocol, choose_protocol, default_protocol
from harness.scorers.scores import NO_DATASET, NO_GENRE, Scores
from harness.scorers.summing import scores_of
from harness.scorers.tally import Added, Settings, Tally

BATCH_SIZE = 50_000
"""The size of a batch in words or mentions. It spreads numpy's overhead, and is small enough to stream."""
_LEAST_SIZE = 10  # Even an empty document takes some room.
MOST_UNHASHED = 1_000_000
"""Up to this many mentions of plain keys are kept, to be hashed only if the signature is asked for."""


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
        by_entity_type: bool = False,
        on_repeat: Literal["error", "skip"] = "error",
        padding: int | None = None,
        exclusive_ends: bool = False,
        response_only: bool = False,
        recounted: tuple[ChangedRule, ...] = (),
        **options: Unpack[Options],
    ) -> None:
        if on_repeat not in ("error", "skip"):
            raise InputError(f"on_repeat cannot be {on_repeat!r}", 'use "error" or "skip"')
        chosen = choose_protocol(**options)
        self._options = None if settings else options
        """The options to apply once the first key shows its format, or None if the protocol is settled."""
        asked = metrics if metrics is None or isinstance(metrics, str) else tuple(metrics)
        self._initial_settings = Settings(settings or chosen, asked, by_entity_type, recounted)
        self._skips_repeats = on_repeat == "skip"
        self._layout = Layout(padding, exclusive_ends, None, response_only)
        self.reset()

    def reset(self) -> None:
        """Forget every document and keep the settings, as at the start of an epoch."""
        self._settings = self._initial_settings
        self._count = 0
        self._digests: dict[tuple[str, str], bytes] = {}
        """If repeats are skipped, the hash of each key that has an id, by its dataset and id."""
        self._waiting: list[tuple[Added, AnyDocument, AnyDocument]] = []
        self._waiting_size = 0
        self._notices: list[Notice] = []
        """The notices that are in no tally yet."""
        self._tallies: list[Tally] = []
        self._unhashed = 0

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
        shown_name = name or f"#{self._count + 1}"
        layout = self._layout if word_map is None else self._layout._replace(word_map=word_map)
        wanted, given = read_pair(key, response, shown_name, layout)
        dataset = (isinstance(wanted, Document) and wanted.dataset) or NO_DATASET
        key_digest = digest(unpacked(wanted)) if self._skips_repeats else b""
        if self._is_skipped(name, dataset, key_digest):
            return
        has_chains = self._settings.protocol.has_chains
        if isinstance(wanted, Packed) and not isinstance(given, Document) and has_chains:
            self._add_plain(wanted, given, name)
        else:
            self._add_documents(unpacked(wanted), unpacked(given) if given else None, name, shown_name)
        self._remember(name, dataset, key_digest)
        if self._waiting_size >= BATCH_SIZE:
            self._tally_waiting()
            self._release_last()

    def _add_plain(self, key: Packed, response: Packed | None, name: str) -> None:
        """Put plain clusters among the documents that wait. They have no text to be aligned."""
        added, answer = Added(name, response is not None), response or Packed(key.id, [], [], [], {})
        self._note_answer(added, key.id, lacks_mentions=bool(key.sizes and not answer.sizes))
        self._waiting.append((added, key, answer))
        self._waiting_size += len(key.starts) + _LEAST_SIZE

    def _add_documents(self, key: Document, response: Document | None, name: str, shown_name: str) -> None:
        """Put a key and its response among those that wait, with the response placed on the key's words."""
        settings = self._settings
        if not self._count and self._options is not None:
            settings = replace(settings, protocol=choose_protocol(default_protocol(key), **self._options))
        protocol = settings.protocol
        gap.check_protocol(key, response, protocol.name)
        if key.id != shown_name:
            key = replace(key, id=shown_name)
        answer = response or (Document if protocol.has_chains else GapAnswers)(id=key.id)
        origin = answer.origin
        if answer.entities or answer.words or answer.faults:
            answer = align(key, answer, repair=protocol.repair)
        # Nothing is recorded before this point, so that a refused document leaves the scorer as it was.
        self._settings = settings
        genre, dataset = key.genre or NO_GENRE, key.dataset or NO_DATASET
        added = Added(name, response is not None, genre, dataset, origin.chains_field, answer.repairs)
        self._note_answer(added, key.id, lacks_mentions=bool(key.entities and not answer.entities))
        if response is not None and key.origin.has_prediction and not origin.has_prediction:
            self._notices.append(Notice(notices.SWAPPED, key.id))
        self._notices += key.notices + answer.notices
        self._waiting.append((added, key, answer))
        self._waiting_size += len(key.words) + 2 * len(key.entities) + _LEAST_SIZE

    def _note_answer(self, added: Added, id: str, lacks_mentions: bool) -> None:
        if not added.answered:
            self._notices.append(Notice(notices.UNANSWERED, id))
        elif lacks_mentions and self._settings.compares_entities:
            self._notices.append(Notice(notices.NO_MENTIONS, id))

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
        self._tally_waiting()
        for other in others:
            if not other._count:
                continue
            other._tally_waiting()
            awaits_first_key = not self._count and self._options is not None
            if awaits_first_key and _given(self._options) == _given(other._options):
                self._settings = replace(self._settings, protocol=other._settings.protocol)
            if not self._settings.counts_as(other._settings):
                raise InputError(
                    "the scorers to merge have different settings", "create them with the same arguments"
                )
            self._take_documents(other)
        return self

    def result(self, *, warn: bool = True) -> Scores:
        """Return the scores of the documents added so far. More can be added afterwards.

        Args:
            warn: Whether to issue the result's warnings as `InputWarning`.

        Raises:
            InputError: If there is no document, or two of one dataset have the same id.
        """
        self._tally_waiting()
        if not self._count:
            raise InputError("there is no document to score", "add a key and a response")
        more = list(self._notices)
        if self._skips_repeats and len(self._digests) < self._count:
            more.append(Notice(notices.NO_IDS))
        scores = scores_of(tuple(self._tallies), self._settings, more)
        if warn:
            for message in scores.warnings:
                warnings.warn(message, InputWarning, stacklevel=2)
        return scores

    def _is_skipped(self, id: str, dataset: str, key_digest: bytes) -> bool:
        """Return whether a document is a repeat to pass over, and warn if only its id is the same."""
        if (dataset, id) not in self._digests:
            return False
        if self._digests[dataset, id] != key_digest:
            self._notices.append(Notice(notices.OTHER_KEY_SKIPPED, id))
        return True

    def _remember(self, id: str, dataset: str, key_digest: bytes) -> None:
        self._count += 1
        if id and self._skips_repeats:
            self._digests[dataset, id] = key_digest

    def _take_documents(self, other: "Scorer") -> None:
        """Take in another scorer's documents, with their counts and notices, but not the skipped ones."""
        count_before, kept = self._count, []
        for tally in other._tallies:
            rows = []
            for row, added in enumerate(tally.documents):
                key_digest = tally.hashes.digests[row]
                if not self._is_skipped(added.id, added.dataset, key_digest):
                    self._remember(added.id, added.dataset, key_digest)
                    rows.append(row)
            kept.append(rows)
        # What both scorers have to say of a repeated document is said once.
        said = set()
        if self._count - count_before < other._count:
            said = set(self._notices).union(*(tally.findings.notices for tally in self._tallies))
        self._release_last()
        self._tallies += [tally.select(rows, said) for tally, rows in zip(other._tallies, kept, strict=True)]
        self._notices += [notice for notice in other._notices if notice not in said]

    def _tally_waiting(self) -> None:
        """Make a tally of the documents that wait. Only that of plain clusters leaves work for later."""
        if not self._waiting:
            return
        added, keys, responses = zip(*self._waiting, strict=True)
        tally = Tally(added, keys, responses, self._notices, self._settings)
        self._unhashed += sum([len(key.starts) for key in keys if isinstance(key, Packed)])
        # An error must come from the call that caused it, and not from a later reading of the result.
        if not tally.is_plain or self._settings.can_refuse or self._unhashed > MOST_UNHASHED:
            tally = tally.finished()
        self._release_last()
        self._tallies.append(tally)
        self._waiting, self._waiting_size, self._notices = [], 0, []

    def _release_last(self) -> None:
        """Count the last tally, since more is to follow. So only one tally at a time holds its arrays."""
        if self._tallies:
            self._tallies[-1] = self._tallies[-1].released()

    def __getstate__(self) -> dict[str, object]:
        self._tally_waiting()
        self._tallies = [tally.finished() for tally in self._tallies]  # so that counts travel, not text
        return self.__dict__


def _given(options: Options | None) -> dict[str, object] | None:
    """Return the options that are not left at their defaults."""
    return None if options is None else {name: value for name, value in options.items() if value}


def _batch(given: Any, name: str, size: int | None = None) -> Sequence[Any]:
    """Return one argument of `add_batch` as a list, which must have `size` items."""
    items = plain(given)
    if isinstance(items, str | Mapping) or not isinstance(items, Iterable):
        raise InputError(f"{name} is {given!r:.60}", "give a list with an item for each document")
    items = list(items)
    if size is not None and len(items) != size:
        raise InputError(f"there are {size} keys and {len(items)} {name}", "give one for each document")
    return items
