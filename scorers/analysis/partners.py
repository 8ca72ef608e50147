"""Pairing mentions for error analysis.

The protocol's matches come first. Of the mentions left over, a key mention and a response mention that
overlap and have the same head, where heads are known, are taken for one mention with wrong boundaries: a span
error.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corefio import Document
from harness.scorers.arrays import Floats, Ints
from harness.scorers.matching.alignment import Alignment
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


def matches_of(batch: Batch) -> Alignment:
    """Return the protocol's matches. A mention that both sides repeat is no error, so copies match too."""
    key, response, pairs = batch.alignment
    key_rows, response_rows = pairs.left_over(key, response)
    copies = equal_pairs(key.identity[key_rows], response.identity[response_rows])
    return Alignment(key, response, pairs.plus(copies.within(key_rows, response_rows)))


def partners_of(batch: Batch) -> Partners:
    """Return the matches, and the span errors among the mentions left over."""
    key, response, matches = matches_of(batch)
    pairs, shared = sharing(key, response, *matches.left_over(key, response))
    k, r = pairs
    key_heads, response_heads = _heads(key, k, batch.keys), _heads(response, r, batch.keys)
    allowed = (key_heads == response_heads) | np.isnan(key_heads + response_heads)
    # The greatest overlap first, then the fewest other words, then text order.
    order = np.lexsort((response.first[r], key.first[k], key.size[k] + response.size[r], -shared))
    return Partners(key, response, matches, pairs.select(order[allowed[order]]).one_to_one())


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
