"""Putting the tallies of all the batches together as one result, with its documents sorted by id."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from corefio import InputError
from corefio.align import repairs
from corefio.datasets import distinct_ids
from corefio.problems import Notice
from harness.scorers import notices
from harness.scorers.arrays import Floats
from harness.scorers.counts import Counts, DocumentRows
from harness.scorers.fingerprints import fingerprint
from harness.scorers.metrics import METRICS
from harness.scorers.remembering import cached
from harness.scorers.scores import Scores
from harness.scorers.signature import Basis, Signature
from harness.scorers.tally import Added, Settings, Tally

T = TypeVar("T")


def scores_of(tallies: Sequence[Tally], settings: Settings, more_notices: Sequence[Notice]) -> Scores:
    """Return the scores of the tallies' documents. For plain clusters, little is worked out until it is read.

    Raises:
        InputError: If two documents of one dataset have the same id.
    """
    documents = [added for tally in tallies for added in tally.documents]
    ids = [added.id or f"#{number}" for number, added in enumerate(documents, 1)]
    if len(set(ids)) < len(ids):
        ids = _told_apart(ids, documents)
        digests = [digest for tally in tallies for digest in tally.hashes.digests]
        named = zip([added.id for added in documents], digests, strict=True)
        more_notices = [*more_notices, *notices.shared_documents(named)]
    order = sorted(range(len(ids)), key=ids.__getitem__)
    ids, documents = [ids[row] for row in order], [documents[row] for row in order]
    repaired = {id: added.repairs for id, added in zip(ids, documents, strict=True) if added.repairs}
    former_counts = [tally.counted.former_counts for tally in tallies if settings.recounted]
    scores = Scores(
        scoring=partial(_signature, tallies, settings),
        documents=tuple(ids),
        genres=tuple([added.genre for added in documents]),
        datasets=tuple([added.dataset for added in documents]),
        counts=_TalliedCounts(tallies, order, settings.metrics),
        former_counts=Counts.stacked(former_counts).select(order) if former_counts else {},
        notices=partial(_notices, tallies, settings, more_notices, repaired),
        repairs=repaired,
        unanswered=tuple([id for id, added in zip(ids, documents, strict=True) if not added.answered]),
        chains_fields=tuple(sorted({added.chains_field for added in documents if added.chains_field})),
    )
    if all(tally.is_plain for tally in tallies):
        return scores
    # Documents are tallied at once, so nothing is gained by keeping their tallies for later.
    missing = notices.unanswered_datasets(scores.unanswered_datasets)
    counts = Counts(len(ids), scores.sparse_counts.rows)
    return replace(scores, counts=counts, notices=(*missing, *scores.notices))


def _told_apart(ids: Sequence[str], documents: Sequence[Added]) -> list[str]:
    """Return the ids, with the dataset's name before each one that several datasets use."""
    distinct = distinct_ids(ids, [added.dataset for added in documents])
    [(commonest, uses)] = Counter(distinct).most_common(1)
    if uses > 1:
        fix = 'give each document its own id or, if a sampler repeats some, use Scorer(on_repeat="skip")'
        raise InputError("this document was added twice", fix, document=commonest)
    return distinct


class _TalliedCounts(Counts):
    """The tallies' counts, in the documents' sorted order. One metric's total is had without the others."""

    def __init__(self, tallies: Sequence[Tally], order: Sequence[int], metrics: Sequence[str]) -> None:
        self.documents = len(order)
        self._tallies, self._order, self._metrics = tallies, order, metrics

    @cached
    def rows(self) -> dict[str, DocumentRows]:
        return Counts.stacked([tally.counted.counts for tally in self._tallies]).select(self._order).rows

    def total(self, name: str) -> Floats:
        if name not in self._metrics:
            return super().total(name)
        matrix = np.concatenate([tally.counts_of(name) for tally in self._tallies])
        return np.asarray(matrix.take(self._order, axis=0).sum(axis=0))

    def __reduce__(self) -> tuple[Any, ...]:
        return Counts, (self.documents, self.rows)


def _signature(tallies: Sequence[Tally], settings: Settings) -> Signature:
    provenance = _united(tally.counted.provenance for tally in tallies)
    layers = _united(tally.hashes.layers for tally in tallies)
    return Signature(
        protocol=settings.protocol,
        key=fingerprint(digest for tally in tallies for digest in tally.hashes.digests),
        basis=Basis.of(provenance, layers, settings.metrics),
        recounted=settings.recounted,
    )


def _notices(
    tallies: Sequence[Tally], settings: Settings, more: Sequence[Notice], repaired: repairs.RepairsByDocument
) -> tuple[Notice, ...]:
    found = [notice for tally in tallies for notice in tally.findings.notices]
    return (
        *found,
        *more,
        *_overall_notices(tallies, settings),
        *(repairs.notices(repaired) if repaired else ()),
    )


def _overall_notices(tallies: Sequence[Tally], settings: Settings) -> Iterator[Notice]:
    """Yield the warnings about entities that can be judged only once all the documents are in."""
    if not settings.compares_entities:
        return
    yield from notices.missing_heads({source for tally in tallies for source in tally.findings.heads})
    singletons = _united(tally.findings.singletons for tally in tallies)
    if settings.protocol.singletons == "keep":
        yield from notices.one_sided_singletons(singletons, "the scores")
        return
    for metric in map(METRICS.__getitem__, settings.metrics):
        if getattr(settings.protocol, metric.singleton_rule) == "keep":
            yield from notices.one_sided_singletons(singletons, f"the {metric.title}")


def _united(mappings: Iterable[Mapping[str, set[T]]]) -> dict[str, set[T]]:
    united: dict[str, set[T]] = {}
    for mapping in mappings:
        for name, items in mapping.items():
            united.setdefault(name, set()).update(items)
    return united
