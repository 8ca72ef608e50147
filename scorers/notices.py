"""Warnings about input that is scored as the official scorers would score it, but is probably a mistake.

Each function looks for one kind of mistake and yields a `Notice`, a message with its place, for each case.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress

import numpy as np

from corefio import Document
from corefio.problems import Notice, option
from harness.scorers.arrays import among, has_duplicates, is_first, labels, sums
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.heads import FIRST_WORDS
from harness.scorers.matching.sides import Side

UNANSWERED = "a key document has no response, and counts as unanswered"
_UNANSWERED_DATASET = "a dataset has no response, and counts as 0"
_SHARED_DOCUMENT = "a document is in several of the key's datasets, and counts in each"
SWAPPED = (
    "the key holds a prediction too, and the response does not; "
    "if they were swapped, these are not the system's scores"
)
OTHER_KEY_SKIPPED = "a document was skipped as a repeat, but only its id is the same, and its key differs"
NO_IDS = 'on_repeat="skip" knows a document by its id, and some have none; give `add` an id'
NO_MENTIONS = "a response has no mentions"
_FIRST_WORDS = "the key names no heads, so first words stand for them; {exact} compares whole spans"
_ONE_SIDED = (
    "the {has} has singletons and the {lacks} has none, which lowers {what}; "
    "{drop} leaves them out on both sides"
)
_SHIFTS = {
    (0, 1): "end one word after a span of the key; check whether their ends are exclusive",
    (0, -1): "end one word before a span of the key; check whether their ends are inclusive",
    (1, 1): "lie one word after a span of the key; check whether they count from 1",
}
"""The usual slips in counting words, by how far they move a span's start and end."""


def repeats(batch: Batch) -> Iterator[Notice]:
    """Yield a notice for each further copy of a mention that one side lists more than once."""
    if batch.is_apf:  # ACE lets two mentions share their text
        return
    for name, side, documents in (
        ("key", batch.key, batch.given_keys),
        ("response", batch.response, batch.given_responses),
    ):
        if not has_duplicates(side.span):
            continue
        for row in np.flatnonzero(~is_first(side.span)).tolist():
            key, document = batch.given_keys[side.document[row]], documents[side.document[row]]
            start, end = side.start_and_end(row)
            words = " ".join(key.words[start : min(end, start + 7) + 1]).strip()
            place = f"{key.id}, words {start}-{end}"
            if isinstance(document, Document) and document.origin.file:
                place = f"{document.origin.file}, {place}"
            yield Notice(f"a mention is repeated in the {name}", f"{place} {words!r}" if words else place)


def shifted_spans(batch: Batch) -> Iterator[Notice]:
    """Yield a notice for each document whose response spans would mostly be the key's if moved by a word."""
    key, response = batch.key, batch.response
    given = sums(response.document, None, len(batch))
    exact = sums(response.document, among(response.span, key.span, key.identities), len(batch))
    suspect = exact < given / 4
    if batch.is_apf or not np.count_nonzero(suspect):
        return
    key, response = key.select(suspect[key.document]), response.select(suspect[response.document])
    # A majority of the spans must fit, and at least four. In a smaller response all must, and at least two.
    beyond_chance = np.maximum(given // 2 + 1, given.clip(2, 4))
    for (start, end), message in _SHIFTS.items():
        spans = labels(np.append(key.first, response.first - start), np.append(key.last, response.last - end))
        fitting = sums(response.document, among(spans[len(key) :], spans[: len(key)], len(spans)), len(batch))
        for document in (fitting >= beyond_chance).nonzero()[0].tolist():
            yield Notice(f"most response spans {message}", batch.given_keys[document].id)


def with_singletons(side: Side, ids: Sequence[str]) -> set[str]:
    """Return the ids of the documents in which this side has an entity of one mention."""
    return set(compress(ids, np.bincount(side.entity_documents[side.entity_sizes == 1]).tolist()))


def one_sided_singletons(documents: Mapping[str, set[str]], what: str) -> Iterator[Notice]:
    """Yield notices if only one side has singletons.

    `documents` gives each side's documents with singletons, and `what` names the scores that count them.
    """
    for has, lacks in ("key", "response"), ("response", "key"):
        if not documents[lacks]:
            message = _ONE_SIDED.format(has=has, lacks=lacks, what=what, drop=option("singletons", "drop"))
            yield from (Notice(message, document) for document in sorted(documents[has]))


def unanswered_datasets(datasets: Iterable[str]) -> Iterator[Notice]:
    """Yield a notice for each of these datasets, none of whose documents has a response."""
    return (Notice(_UNANSWERED_DATASET, dataset) for dataset in datasets)


def shared_documents(documents: Iterable[tuple[str, bytes]]) -> Iterator[Notice]:
    """Yield a notice for each id that the key has more than once with the same digest of its content."""
    for (id, _), copies in Counter(documents).items():
        if id and copies > 1:
            yield Notice(_SHARED_DOCUMENT, id)


def missing_heads(sources: set[str]) -> Iterator[Notice]:
    """Yield a notice if first words had to stand in for the key's heads."""
    if FIRST_WORDS in sources:
        yield Notice(_FIRST_WORDS.format(exact=option("match", "exact")))
