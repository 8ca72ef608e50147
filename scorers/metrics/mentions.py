"""Mention detection (Pradhan et al., 2014): how many mentions were found, whatever their entities.

    recall = matched mentions / the key's mentions        precision = matched / the response's mentions

The protocol decides which mentions match, and a mention that is listed twice counts once.

The same is written with plain sets as `mentions` in tests/support/metric_definitions.py.
"""

from harness.scorers.arrays import Floats, is_first, side_by_side, sums
from harness.scorers.matching.batch import Batch


def count(batch: Batch) -> Floats:
    """Return each document's matches, key mentions, matches again, and response mentions."""
    key, response, pairs = batch.alignment
    matched = sums(key.document[pairs.key], None, len(batch))
    wanted, given = (sums(side.document, is_first(side.identity), len(batch)) for side in (key, response))
    return side_by_side(matched, wanted, matched, given)
