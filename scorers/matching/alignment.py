"""Pairing the key's mentions with the response's, one to one.

The steps come in the official scorers' order. Repeated mentions and singletons are removed as the protocol
says. Then zeros are paired by their dependencies, equal mentions with each other, and the rest by their heads
or by MUC's MIN strings (the words that a response mention must at least cover).

A `Side` has a row for each mention of the key or of the response, and equal mentions have the same
`identity`.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec import structs

from harness.scorers.arrays import Ints, grouped, is_first, labels
from harness.scorers.matching.assignment import solve
from harness.scorers.matching.sides import Side
from harness.scorers.matching.spans import NO_PAIRS, MatchedRows, equal_pairs
from harness.scorers.matching.weights import Weigher, head_overlaps, span_weights, zero_weights
from harness.scorers.protocol import ScoringProtocol


class Alignment(NamedTuple):
    """The mentions that count, and the matches among them. A repeated mention pairs its first copy."""

    key: Side
    response: Side
    pairs: MatchedRows


def align(key: Side, response: Side, protocol: ScoringProtocol) -> Alignment:
    """Return the mentions that count under the protocol, and the matches among them."""
    key, response = _counted(key, response, protocol)
    key_rows, response_rows = (np.flatnonzero(is_first(side.identity)) for side in (key, response))
    pairs = NO_PAIRS

    def take(more: MatchedRows) -> None:
        nonlocal pairs, key_rows, response_rows
        pairs = pairs.plus(more)
        key_rows = key_rows[~np.isin(key_rows, more.key, kind="table")]
        response_rows = response_rows[~np.isin(response_rows, more.response, kind="table")]

    if protocol.zeros == "dependent":
        take(_best_pairs(key, response, _zeros(key, key_rows), _zeros(response, response_rows), zero_weights))
    take(
        equal_pairs(key.identity[key_rows], response.identity[response_rows]).within(key_rows, response_rows)
    )
    inexact = protocol.match != "exact"
    if inexact and len(key) and key.mentions[0].ace:
        take(_best_pairs(key, response, key_rows, response_rows, head_overlaps))
    elif inexact or (protocol.minimal_spans and any(m.minimal for m in key.mentions[key_rows])):
        take(_best_pairs(key, response, key_rows, response_rows, partial(span_weights, protocol=protocol)))
    if protocol.repeats == "scorer.pl":
        # A span that matches inexactly is a key mention too, and its copies would each earn credit.
        copies = np.flatnonzero(~is_first(response.identity))
        surplus = copies[np.isin(response.identity[copies], response.identity[pairs.response])]
        if len(surplus):
            return align(key, response.select(np.delete(np.arange(len(response)), surplus)), protocol)
    return Alignment(key, response, pairs)


def without_unanswered_options(key: Side, response: Side, protocol: ScoringProtocol) -> Side:
    """Return the key without the optional mentions that the response lacks, which MUC does not score."""
    optional = key.having("optional")
    if not optional.any():
        return key
    aligned = align(key, response, structs.replace(protocol, singletons="keep"))
    return key.select(~optional | np.isin(key.span, aligned.key.span[aligned.pairs.key]))


def _counted(key: Side, response: Side, protocol: ScoringProtocol) -> tuple[Side, Side]:
    """Return both sides without the repeats and singletons that the protocol leaves out."""
    if protocol.repeats == "corefud-scorer":
        key, response = _without_inner_repeats(key), _without_inner_repeats(response)
    if protocol.singletons == "drop":
        key = key.without_singletons()
    if protocol.repeats == "scorer.pl":
        # Of the copies of a key mention only the first stays. Copies of any other span all stay.
        response = response.select(is_first(response.identity) | ~np.isin(response.identity, key.identity))
    if protocol.singletons == "drop":
        response = response.without_singletons()
    return key, response


def _without_inner_repeats(side: Side) -> Side:
    """Return the side with no mention twice in one entity.

    It is put in text order, because a mention that two entities hold is looked up in the last of them.
    """
    if is_first(side.identity).all():
        return side
    return side.select(is_first(labels(side.entity, side.identity))).in_text_order()


def _zeros(side: Side, rows: Ints) -> Ints:
    rows = rows[side.irregular[rows]]
    return np.compress([mention.zero is not None for mention in side.mentions[rows]], rows)


def _best_pairs(
    key: Side, response: Side, key_rows: Ints, response_rows: Ints, weigh: Weigher
) -> MatchedRows:
    """Return the pairing of these rows that has the greatest weight.

    Ties fall as in corefud-scorer, since the solver sees all of a document's rows in that scorer's order.
    """
    pairs, weights = weigh(key, response, key_rows, response_rows)
    (rows, heights), (columns, widths) = _places(key, key_rows), _places(response, response_rows)
    chosen = [NO_PAIRS.key]
    for edges in grouped(key.document[pairs.key]):
        k, r = pairs.select(edges)
        document = key.document[k[0]]
        chosen.append(
            edges[solve(rows[k], columns[r], weights[edges], (heights[document], widths[document]))]
        )
    return pairs.select(np.concatenate(chosen))


def _places(side: Side, rows: Ints) -> tuple[Ints, Ints]:
    """Return each row's place among these rows of its document, and each document's number of them."""
    ordered = rows[np.lexsort((side.size[rows], side.last[rows], side.first[rows]))]
    counts = np.bincount(side.document[rows])
    places = np.zeros(len(side), np.int64)
    places[ordered] = np.arange(len(ordered)) - (np.cumsum(counts) - counts)[side.document[ordered]]
    return places, counts
