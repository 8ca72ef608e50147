"""The standard output of scorer.pl 8.01, line for line, for the scripts that parse it."""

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


class Pair(NamedTuple):
    name: str
    key: Sequence[Entity]
    response: Sequence[Entity]


def report(scores: Scores, pairs: Sequence[Pair], metrics: Sequence[str], detail: Detail) -> Iterator[str]:
    yield f"version: 8.01 {__file__}"
    rows = {name: row for row, name in enumerate(scores.documents)}
    repeats = [list(_repeats(pair)) for pair in pairs]
    mentions = scores.counts["mentions"]
    for metric in metrics:
        counts = scores.counts[registry_name(metric)]
        if len(metrics) > 1:
            yield from ("", f"METRIC {metric}:")
        for pair, repeated in zip(pairs, repeats, strict=True):
            if detail == "totals":
                yield from repeated
                continue
            name = printable(pair.name)
            heading = printable(f"{name}:")
            listing = [*_entities(name, pair.key), *_entities(name, pair.response)]
            if detail == "named":
                yield from (heading, *listing)
            else:
                yield from (*listing, ":" if metric == "blanc" else heading)
            yield from (*repeated, *_identification(mentions[rows[pair.name]], sum(map(len, pair.key))))
            if metric != "blanc":
                yield _score_line(counts[rows[pair.name]])
        yield from (
            "",
            "====== TOTALS =======",
            f"Identification of Mentions: {_score_line(mentions.sum(axis=0))}",
        )
        totals = counts.sum(axis=0)
        yield from _blanc(totals) if metric == "blanc" else [f"Coreference: {_score_line(totals)}"]


def _entities(name: str, entities: Sequence[Entity]) -> Iterator[str]:
    yield from (f"====> {name}:", f"File {name}:")
    for number, entity in enumerate(entities):
        yield f"Entity {number}: " + " ".join(f"({mention.start},{mention.end})" for mention in entity)


def _repeats(pair: Pair) -> Iterator[str]:
    """Each line ends in two of scorer.pl's mention numbers, run together."""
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
    matched, wanted, _, given = map(int, counts)
    yield f"Total key mentions: {wanted}"
    yield f"Total response mentions: {given}"
    yield f"Strictly correct identified mentions: {matched}"
    yield "Partially correct identified mentions: 0"
    yield f"No identified: {wanted - matched}"
    yield f"Invented: {given - matched + key_copies - wanted}"  # it counts the key's repeats here


def _blanc(totals: Floats) -> Iterator[str]:
    yield from ("", "Coreference:")
    yield f"Coreference links: {_score_line(totals[:4])}"
    yield f"Non-coreference links: {_score_line(totals[4:8])}"
    figures = blanc.score(totals, scale=1)
    yield f"BLANC: {_score_line(np.array([figures['recall'], 1, figures['precision'], 1]), figures['f1'])}"


def _score_line(counts: Floats, f1: Floats | None = None) -> str:
    """Percentages are cut, not rounded, and from the ratios rather than from 100 times them."""
    figures = recall_precision_f1(counts, scale=1) | ({} if f1 is None else {"f1": f1})
    recall, precision, f = (_number(int(ratio * 10000) / 100) for ratio in figures.values())
    a, b, c, d = map(_number, counts)
    return f"Recall: ({a} / {b}) {recall}%\tPrecision: ({c} / {d}) {precision}%\tF1: {f}%\n{RULE}"


def _number(value: float) -> str:
    """As Perl prints it, but never with an exponent, which callers' patterns would miss."""
    return np.format_float_positional(value, precision=15, unique=False, fractional=False, trim="-")
