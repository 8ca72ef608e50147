"""A tally: all that a result needs from one batch of documents.

That is the metrics' counts, the findings that become warnings, and the hashes for the signature. Each is
worked out when it is first read, so a caller who wants one figure pays for no other. A tally reads only its
own copy of the input, and never the caller's lists. Nothing is ever taken from it, so one thread can read a
result while another goes on adding to the scorer.
"""

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Struct

from corefio.problems import Notice
from harness.scorers import notices
from harness.scorers.arrays import Floats
from harness.scorers.counting import count, recount, whole_counts
from harness.scorers.counts import Counts
from harness.scorers.fingerprints import digest, layer_digests
from harness.scorers.matching.batch import Batch
from harness.scorers.metrics import METRICS, choose_metrics
from harness.scorers.packed import AnyDocument, Packed
from harness.scorers.protocol import ChangedRule, ScoringProtocol
from harness.scorers.remembering import cached
from harness.scorers.scores import NO_DATASET, NO_GENRE


@dataclass(frozen=True)
class Settings:
    """What is counted, and under which rules."""

    protocol: ScoringProtocol
    asked: tuple[str, ...] | str | None
    """The metrics as the user named them. Which ones that means depends on the protocol."""
    by_entity_type: bool
    recounted: tuple[ChangedRule, ...]

    @cached
    def metrics(self) -> list[str]:
        """The metrics' names in `METRICS`."""
        return choose_metrics(self.asked, self.protocol.name)

    @property
    def compares_entities(self) -> bool:
        """Whether any metric reads whole entities, so that oddities in them deserve a warning."""
        return any(METRICS[name].needs_entities for name in self.metrics)

    @property
    def can_refuse(self) -> bool:
        """Whether counting looks for mentions that overlap, and so may refuse an input that has too many."""
        return self.protocol.match != "exact" or any(METRICS[name].finds_overlaps for name in self.metrics)

    def counts_as(self, other: "Settings") -> bool:
        """Return whether the two give the same counts."""
        fields = "protocol", "metrics", "by_entity_type", "recounted"
        return all(getattr(self, field) == getattr(other, field) for field in fields)


class Added(Struct, frozen=True, gc=False):
    """What is kept of a document, beside its counts."""

    id: str
    """The id that was given. If it is empty, the document gets a number in the result."""
    answered: bool
    genre: str = NO_GENRE
    dataset: str = NO_DATASET
    chains_field: str | None = None
    repairs: Mapping[str, int] | None = None


class Counted(NamedTuple):
    """Every metric's counts."""

    counts: Counts
    former_counts: Counts
    provenance: Mapping[str, set[str]]
    """What the input decided, which is known only once the metrics have run."""


class Findings(NamedTuple):
    """What may deserve a warning."""

    notices: list[Notice]
    heads: set[str]
    """Where the key's heads came from."""
    singletons: Mapping[str, set[str]]
    """The ids of the documents that have singletons, in the "key" and in the "response"."""


class Hashes(NamedTuple):
    """The digest of each key document, and those of the key's layers."""

    digests: list[bytes]
    layers: Mapping[str, set[bytes]]


class Tally:
    """The tally of these keys and responses. `noted` are the notices from reading and pairing them."""

    def __init__(
        self,
        documents: Sequence[Added],
        keys: Sequence[AnyDocument],
        responses: Sequence[AnyDocument],
        noted: Sequence[Notice],
        settings: Settings,
    ) -> None:
        self.documents = documents
        self.is_plain = set(map(type, keys)) == {Packed}
        """Whether the documents are plain clusters, which take little memory to keep."""
        self._keys, self._noted = keys, noted
        self._settings, self._metrics = settings, settings.metrics
        self._batch: Batch | None = Batch(keys, responses, settings.protocol)

    def counts_of(self, metric: str) -> Floats:
        """Return a row for each document. No other metric is counted for it."""
        return whole_counts(self._batch, metric) if self._batch else self.counted.counts[metric]

    @cached
    def counted(self) -> Counted:
        batch, settings = self._batch, self._settings
        assert batch
        counts = count(batch, self._metrics, settings.by_entity_type)
        former_counts = recount(batch, self._metrics, settings.by_entity_type, settings.recounted)
        return Counted(counts, former_counts, batch.provenance)

    @cached
    def findings(self) -> Findings:
        batch, ids = self._batch, [key.id for key in self._keys]
        assert batch
        if not self._settings.compares_entities:
            return Findings(list(self._noted), set(), {})
        return Findings(
            [*self._noted, *notices.repeats(batch), *notices.shifted_spans(batch)],
            batch.provenance.get("heads", set()),
            {
                "key": notices.with_singletons(batch.key, ids),
                "response": notices.with_singletons(batch.response, ids),
            },
        )

    @cached
    def hashes(self) -> Hashes:
        batch = self._batch or Batch(self._keys, self._keys, self._settings.protocol)
        digests = list(map(digest, batch.keys))
        return Hashes(digests, layer_digests(batch, digests, self._metrics))

    def released(self) -> "Tally":
        """Return a copy with its counts and findings, which keeps only the keys, for hashing."""
        _ = self.counted, self.findings
        released = copy(self)
        released._batch = None
        return released

    def finished(self) -> "Tally":
        """Return a copy with everything worked out, which keeps no document."""
        _ = self.hashes
        finished = self.released()
        finished._keys = ()
        return finished

    def select(self, rows: Sequence[int], said: Collection[Notice]) -> "Tally":
        """Return the finished tally of the documents at these places, without the notices in `said`."""
        selected = self.finished()
        counts, former_counts, provenance = self.counted
        selected.documents = [self.documents[row] for row in rows]
        selected.counted = Counted(counts.select(rows), former_counts.select(rows), provenance)
        selected.findings = self.findings._replace(
            notices=[notice for notice in self.findings.notices if notice not in said]
        )
        selected.hashes = self.hashes._replace(digests=[self.hashes.digests[row] for row in rows])
        return selected
