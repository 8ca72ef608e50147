"""The standard output of scorer.pl 8.01, line for line, for the scripts that parse it.

scorer.pl is the official scorer of the CoNLL-2012 shared task. Its oddities are copied on purpose. Here a
metric's counts are four numbers: recall's numerator and denominator, and then precision's.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from corefio import Entity
from corefio.document import Span
from corefio.inert import printable
from harness.scorers.arrays import Floats
from harness.scorers.metrics import blanc, registry_name
from harness.scorers.metrics.ratios import recall_precision_f1
from harness.scorers.scores import Scores

METRICS = ("muc", "bcub", "ceafm", "ceafe", "blanc")
RULE = "-" * 74

Detail = Literal["all", "named", "totals"]
"""scorer.pl's last argument asks for every document, for one by its name, or for only the totals."""


class DocumentEntities(NamedTuple):
    """A document's name, with its entities in the key and in the response."""

    name: str
    key: Sequence[Entity]
    response: Sequence[Entity]


def report(
    scores: Scores, pairs: Sequence[DocumentEntities], metrics: Sequence[str], detail: Detail
) -> Iterator[str]:
    """Yield the lines that scorer.pl prints for these metrics, which have scorer.pl's names."""
    yield f"version: 8.01 {__file__}"
    rows = {name: row for row, name in enumerate(scores.documents)}
    repeats = [list(_repeats(pair)) for pair in pairs]
    mentions = scores.counts["mentions"]
    for metric in metrics:
        counts = scores.counts[registry_name(metric)]
        if len(metrics) > 1:
            yield ""
            yield f"METRIC {metric}:"
        for pair, repeated in zip(pairs, repeats, strict=True):
            if detail == "totals":
                yield from repeated
                continue
            yield from _listing(pair, metric, detail)
            yield from repeated
            yield from _identification(mentions[rows[pair.name]], key_copies=sum(map(len, pair.key)))
            if metric != "blanc":
                yield _score_line(counts[rows[pair.name]])
        yield ""
        yield "====== TOTALS ======="
        yield f"Identification of Mentions: {_score_line(mentions.sum(axis=0))}"
        if metric == "blanc":
            yield from _blanc(counts.sum(axis=0))
        else:
            yield f"Coreference: {_score_line(counts.sum(axis=0))}"


def _listing(pair: DocumentEntities, metric: str, detail: Detail) -> list[str]:
    """Return the document's heading and both sides' entities, in scorer.pl's order."""
    name = printable(pair.name)
    heading = printable(f"{name}:")
    entities = [*_entities(name, pair.key), *_entities(name, pair.response)]
    if detail == "named":
        return [heading, *entities]
    return [*entities, ":" if metric == "blanc" else heading]


def _entities(name: str, entities: Sequence[Entity]) -> Iterator[str]:
    yield from (f"====> {name}:", f"File {name}:")
    for number, entity in enumerate(entities):
        yield f"Entity {number}: " + " ".join(f"({mention.start},{mention.end})" for mention in entity)


def _repeats(pair: DocumentEntities) -> Iterator[str]:
    """Yield a line for each repeated mention. It ends in two of scorer.pl's mention numbers, run together."""
    numbers: dict[Span, int] = {}
    for number, span in enumerate(mention.span for entity in pair.key for mention in entity):
        if span in numbers:
            yield f"Repeated mention in the key: {span[0]}, {span[1]} {numbers[span]}{number}"
        numbers[span] = number
    seen = set()
    for span in (mention.span for entity in pair.response for mention in entity):
        if span in seen and span in numbers:
            yield f"Repeated mention in the response: {span[0]}, {span[1]} {numbers[span]}{numbers[span]}"
        seen.add(span)


def _identification(counts: Floats, key_copies: int) -> Iterator[str]:
    """Yield the counts of mentions. `key_copies` counts the key's mentions with their repeats."""
    matched, wanted, _, given = map(int, counts)
    yield f"Total key mentions: {wanted}"
    yield f"Total response mentions: {given}"
    yield f"Strictly correct identified mentions: {matched}"
    yield "Partially correct identified mentions: 0"
    yield f"No identified: {wanted - matched}"
    yield f"Invented: {given - matched + key_copies - wanted}"  # it counts the key's repeats here


def _blanc(totals: Floats) -> Iterator[str]:
    yield from ("", "Coreference:")
    coreference_links, non_coreference_links = totals[:4], totals[4:8]
    yield f"Coreference links: {_score_line(coreference_links)}"
    yield f"Non-coreference links: {_score_line(non_coreference_links)}"
    figures = blanc.score(totals, scale=1)
    as_fractions = np.array([figures["recall"], 1, figures["precision"], 1])
    yield f"BLANC: {_score_line(as_fractions, figures['f1'])}"


def _score_line(counts: Floats, f1: Floats | None = None) -> str:
    """Return recall, precision and F1 above a rule. BLANC gives an `f1` that is not their harmonic mean."""
    figures = recall_precision_f1(counts, scale=1)
    found, wanted, right, given = map(_number, counts)
    recall = f"Recall: ({found} / {wanted}) {_percentage(figures['recall'])}"
    precision = f"Precision: ({right} / {given}) {_percentage(figures['precision'])}"
    return f"{recall}\t{precision}\tF1: {_percentage(figures['f1'] if f1 is None else f1)}\n{RULE}"


def _percentage(ratio: Floats) -> str:
    """Return the ratio as a percentage that is cut after two decimals, since scorer.pl does not round."""
    return f"{_number(int(ratio * 10000) / 100)}%"


def _number(value: float) -> str:
    """Return the number as Perl prints it, but never with an exponent, which callers' patterns would miss."""
    return np.format_float_positional(value, precision=15, unique=False, fractional=False, trim="-")
