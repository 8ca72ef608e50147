"""The mention overlap ratio, MOR (Žabokrtský et al., 2022): how many of the mentions' words were found.

    recall = S / Σ |k|        precision = S / Σ |r|

Here k is a key mention and r a response mention, each a set of words and empty nodes. S is the greatest sum
of |k ∩ r| over any one-to-one pairing of the mentions. Entities play no part.

The same is written with plain sets as `mor` in tests/support/metric_definitions.py.
"""

import numpy as np

from harness.scorers.arrays import Floats, side_by_side, sums
from harness.scorers.matching.assignment import best_edges
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.spans import equal_pairs, sharing


def count(batch: Batch) -> Floats:
    """Return each document's S, the size of the key's mentions, S again, and the size of the response's."""
    key, response, _ = batch.alignment
    # Some optimum pairs equal spans, as |A ∩ B| + |A ∩ C| <= |A| + |B ∩ C|.
    equal = equal_pairs(key.span, response.span)
    pairs, shared = sharing(key, response, *equal.left_over(key, response))
    chosen = best_edges(*pairs, shared.astype(np.float64), key.document[pairs.key])
    paired = np.append(equal.key, pairs.key[chosen])
    best = sums(key.document[paired], np.append(key.size[equal.key], shared[chosen]), len(batch))
    wanted, given = (sums(side.document, side.size, len(batch)) for side in (key, response))
    return side_by_side(best, wanted, best, given)
