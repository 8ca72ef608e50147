"""Pairing mentions for error analysis.

The protocol's matches come first. Of the mentions left over, a key mention and a response mention that
overlap and have the same head, where heads are known, are taken for one mention with wrong boundaries: a span
error.

A protocol that drops singletons hides the mentions that one side has but leaves alone, which is to say linked
to nothing. They are looked up too, so that a failure to link is not reported as a failure to find.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import structs

from corefio import Document
from harness.scorers.arrays import Bools, Floats, Ints
from harness.scorers.matching.alignment import Alignment, align
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.heads import head_position
from harness.scorers.matching.sides import Side
from harness.scorers.matching.spans import MatchedRows, equal_pairs, sharing


class Partners(NamedTuple):
    """The mentions that count under the protocol, and the pairs among them."""

    key: Side
    response: Side
    matches: MatchedRows
    span_errors: MatchedRows
    alone_in_response: Bools
    """Whether each key mention is unmatched only because the response has it as a singleton."""
    alone_in_key: Bools
    """The same for each response mention."""


def matches_of(batch: Batch) -> Alignment:
    """Return the protocol's matches. A mention that both sides repeat is no error, so copies match too."""
    key, response, pairs = batch.alignment
    key_rows, response_rows = pairs.left_over(key, response)
    copies = equal_pairs(key.identity[key_rows], response.identity[response_rows])
    return Alignment(key, response, pairs.plus(copies.within(key_rows, response_rows)))


def matches_with_singletons(batch: Batch) -> Alignment:
    """Return the matches among all the mentions, including any singletons that the protocol drops."""
    if batch.protocol.singletons == "keep":
        return batch.alignment
    return align(batch.key, batch.response, structs.replace(batch.protocol, singletons="keep"))


def left_alone(batch: Batch) -> tuple[Bools, Bools]:
    """Return which unmatched mentions of the key are singletons of the response, and the reverse."""
    key, response, matches = batch.once(matches_of)
    if batch.protocol.singletons == "keep":
        return np.zeros(len(key), bool), np.zeros(len(response), bool)
    whole_key, whole_response, (k, r) = batch.once(matches_with_singletons)
    alone_in_response = np.isin(key.span, whole_key.span[k[_is_singleton(whole_response)[r]]])
    alone_in_key = np.isin(response.span, whole_response.span[r[_is_singleton(whole_key)[k]]])
    alone_in_response[matches.key] = False
    alone_in_key[matches.response] = False
    return alone_in_response, alone_in_key


def _is_singleton(side: Side) -> Bools:
    return np.asarray(side.entity_sizes[side.entity] == 1)


def partners_of(batch: Batch) -> Partners:
    """Return the matches, and the span errors among the mentions left over."""
    key, response, matches = batch.once(matches_of)
    alone_in_response, alone_in_key = batch.once(left_alone)
    key_rows, response_rows = matches.left_over(key, response)
    # A span that the key has, if only as a singleton, has the right boundaries.
    pairs, shared = sharing(key, response, key_rows, response_rows[~alone_in_key[response_rows]])
    k, r = pairs
    key_heads, response_heads = _heads(key, k, batch.keys), _heads(response, r, batch.keys)
    allowed = (key_heads == response_heads) | np.isnan(key_heads + response_heads)
    # The greatest overlap first, then the fewest other words, then text order.
    order = np.lexsort((response.first[r], key.first[k], key.size[k] + response.size[r], -shared))
    span_errors = pairs.select(order[allowed[order]]).one_to_one()
    return Partners(key, response, matches, span_errors, alone_in_response, alone_in_key)


def _heads(side: Side, rows: Ints, texts: Sequence[Document]) -> Floats:
    """Return the heads of these rows, with NaN where neither the file nor the key's trees give one."""
    heads = np.full(len(side), np.nan)
    for row in np.unique(rows).tolist():
        text, mention = texts[side.document[row]], side.mentions[row]
        if mention.ace:
            heads[row] = mention.ace.head_end
        elif text.syntax.parents or mention.zero or mention.head is not None:
            heads[row] = head_position(text, mention)
    return heads[rows]
