"""What is scored as the official scorers would, but is probably not what the user meant."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from corefio import Document
from corefio.problems import Notice
from harness.scorers.arrays import is_first, labels, sums
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.heads import FIRST_WORDS
from harness.scorers.matching.sides import Side

UNANSWERED = "a key document has no response, and counts as unanswered"
NO_MENTIONS = "a response has no mentions"
_FIRST_WORDS = "the key names no heads, so first words stand for them; --match exact compares whole spans"
_ONE_SIDED = (
    "the {has} has singletons and the {lacks} has none, which lowers {what}; "
    "--singletons drop leaves them out on both sides"
)
_SHIFTS = {
    (0, 1): "end one word after a span of the key; check whether their ends are exclusive",
    (0, -1): "end one word before a span of the key; check whether their ends are inclusive",
    (1, 1): "lie one word after a span of the key; check whether they count from 1",
}


def repeats(batch: Batch) -> Iterator[Notice]:
    if batch.is_apf:  # ACE lets two mentions share their text
        return
    for name, side, documents in (
        ("key", batch.key, batch.keys),
        ("response", batch.response, batch.responses),
    ):
        for row in np.flatnonzero(~is_first(side.span)).tolist():
            mention, key = side.mentions[row], batch.keys[side.document[row]]
            words = key.quote(mention.start, min(mention.end, mention.start + 7)).strip()
            file = documents[side.document[row]].origin.file
            place = f"{f'{file}, ' if file else ''}{key.id}, words {mention.start}-{mention.end}"
            yield Notice(f"a mention is repeated in the {name}", f"{place} {words!r}" if words else place)


def shifted_spans(batch: Batch) -> Iterator[Notice]:
    """Documents in which few of the response's spans are the key's, and most would be if they were moved."""
    key, response = batch.key, batch.response
    given = sums(response.document, None, len(batch))
    suspect = sums(response.document, np.isin(response.span, key.span, kind="table"), len(batch)) < given / 4
    beyond_chance = np.maximum(given // 2 + 1, np.clip(given, 2, 4))
    for (start, end), message in _SHIFTS.items() if suspect.any() and not batch.is_apf else ():
        spans = labels(np.append(key.first, response.first - start), np.append(key.last, response.last - end))
        fitting = sums(response.document, np.isin(spans[len(key) :], spans[: len(key)]), len(batch))
        for document in np.flatnonzero(suspect & (fitting >= beyond_chance)).tolist():
            yield Notice(f"most response spans {message}", batch.keys[document].id)


def with_singletons(side: Side, keys: Sequence[Document]) -> list[str]:
    """The ids of the documents in which this side has a singleton."""
    counts = np.bincount(side.entity_documents[side.entity_sizes == 1])
    return [keys[document].id for document in np.flatnonzero(counts).tolist()]


def one_sided_singletons(documents: Mapping[str, set[str]], what: str) -> Iterator[Notice]:
    """`documents` gives each side's documents with singletons; `what` names the scores that count them."""
    for has, lacks in ("key", "response"), ("response", "key"):
        if not documents[lacks]:
            message = _ONE_SIDED.format(has=has, lacks=lacks, what=what)
            yield from (Notice(message, document) for document in sorted(documents[has]))


def missing_heads(provenance: Mapping[str, set[str]]) -> Iterator[Notice]:
    if FIRST_WORDS in provenance.get("heads", ()):
        yield Notice(_FIRST_WORDS)
