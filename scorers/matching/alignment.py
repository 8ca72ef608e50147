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

from harness.scorers.arrays import Ints, among, grouped, is_first, labels
from harness.scorers.matching.assignment import solve
from harness.scorers.matching.sides import Side
from harness.scorers.matching.spans import NO_PAIRS, MatchedRows
from harness.scorers.matching.weights import Weigher, head_overlaps, span_weights, zero_weights
from harness.scorers.protocol import ScoringProtocol


class Alignment(NamedTuple):
    """The mentions that count, and the matches among them. A repeated mention pairs its first copy."""

    key: Side
    response: Side
    pairs: MatchedRows


class Choices(NamedTuple):
    """What aligning has to decide. Any other mention is paired with its equal, if it has one."""

    key: Side
    response: Side
    zeros: MatchedRows
    """The zeros that are paired by their dependencies."""
    inexact: MatchedRows = NO_PAIRS
    """The pairs among the mentions that have no equal."""

    def alignment(self) -> Alignment:
        """Return all the matches, those of equal mentions included."""
        equal = _identical(self.key, self.response, *_unpaired(self.key, self.response, self.zeros))
        return Alignment(self.key, self.response, self.zeros.plus(equal).plus(self.inexact))


def align(key: Side, response: Side, protocol: ScoringProtocol) -> Alignment:
    """Return the mentions that count under the protocol, and the matches among them."""
    return choose(key, response, protocol).alignment()


def choose(key: Side, response: Side, protocol: ScoringProtocol) -> Choices:
    """Return the mentions that count under the protocol, and the matches that are not by equality."""
    key, response = _counted(key, response, protocol)
    zeros = NO_PAIRS
    if protocol.zeros == "dependent":
        key_rows, response_rows = _unpaired(key, response, NO_PAIRS)
        key_rows, response_rows = _zeros(key, key_rows), _zeros(response, response_rows)
        zeros = _best_pairs(key, response, key_rows, response_rows, zero_weights)
    choices = Choices(key, response, zeros)
    if weigh := _weigher(key, protocol):
        left_over = _unpaired(key, response, choices.alignment().pairs)
        choices = choices._replace(inexact=_best_pairs(key, response, *left_over, weigh))
    if protocol.repeats == "scorer.pl" and response.has_repeats:
        # A span that matches inexactly is a key mention too, and its copies would each earn credit.
        matched = response.identity[choices.alignment().pairs.response]
        surplus = among(response.identity, matched, key.identities) & ~is_first(response.identity)
        if surplus.any():
            return choose(key, response.select(~surplus), protocol)
    return choices


def _weigher(key: Side, protocol: ScoringProtocol) -> Weigher | None:
    """Return the rule for matching mentions that are not equal, or None if they never match."""
    if protocol.match != "exact" and len(key) and key.mentions[0].ace:
        return head_overlaps
    if protocol.match != "exact" or (protocol.minimal_spans and key.has_any("minimal")):
        return partial(span_weights, protocol=protocol)
    return None


def without_unanswered_options(key: Side, response: Side, protocol: ScoringProtocol) -> Side:
    """Return the key without the optional mentions that the response lacks, which MUC does not score."""
    if not key.has_any("optional"):
        return key
    aligned = align(key, response, structs.replace(protocol, singletons="keep"))
    return key.select(~key.having("optional") | np.isin(key.span, aligned.key.span[aligned.pairs.key]))


def _counted(key: Side, response: Side, protocol: ScoringProtocol) -> tuple[Side, Side]:
    """Return both sides without the repeats and singletons that the protocol leaves out."""
    if protocol.repeats == "corefud-scorer":
        key, response = _without_inner_repeats(key), _without_inner_repeats(response)
    if protocol.singletons == "drop":
        key = key.without_singletons()
    if protocol.repeats == "scorer.pl" and response.has_repeats:
        # Of the copies of a key mention only the first stays. Copies of any other span all stay.
        in_key = among(response.identity, key.identity, key.identities)
        response = response.select(is_first(response.identity) | ~in_key)
    if protocol.singletons == "drop":
        response = response.without_singletons()
    return key, response


def _without_inner_repeats(side: Side) -> Side:
    """Return the side with no mention twice in one entity.

    It is put in text order, because a mention that two entities hold is looked up in the last of them.
    """
    if not side.has_repeats:
        return side
    return side.select(is_first(labels(side.entity, side.identity))).in_text_order()


def _unpaired(key: Side, response: Side, pairs: MatchedRows) -> tuple[Ints, Ints]:
    """Return each side's rows that can still be paired, which are the first copies that are in no pair."""
    in_key, in_response = is_first(key.identity), is_first(response.identity)
    in_key[pairs.key] = in_response[pairs.response] = False
    return np.flatnonzero(in_key), np.flatnonzero(in_response)


def _zeros(side: Side, rows: Ints) -> Ints:
    return rows[(side.irregular & side.having("zero"))[rows]]


def _identical(key: Side, response: Side, key_rows: Ints, response_rows: Ints) -> MatchedRows:
    """Pair those of these rows that have the same identity."""
    row_of = np.full(key.identities, -1)
    row_of[response.identity[response_rows]] = response_rows
    partners = row_of[key.identity[key_rows]]
    return MatchedRows(key_rows, partners).select(partners >= 0)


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
