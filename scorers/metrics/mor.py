"""CorefUD's mention overlap ratio: the positions shared under the best pairing of mentions."""

import numpy as np

from harness.scorers.arrays import Floats, sums
from harness.scorers.matching.assignment import best_edges
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.spans import equal_pairs, sharing


def count(batch: Batch) -> Floats:
    key, response, _ = batch.alignment
    # Some optimum pairs equal spans, as |A ∩ B| + |A ∩ C| <= |A| + |B ∩ C|.
    equal = equal_pairs(key.span, response.span)
    pairs, shared = sharing(key, response, *equal.left_over(key, response))
    chosen = best_edges(*pairs, shared.astype(np.float64), key.document[pairs.key])
    paired = np.append(equal.key, pairs.key[chosen])
    best = sums(key.document[paired], np.append(key.size[equal.key], shared[chosen]), len(batch))
    wanted, given = (sums(side.document, side.size, len(batch)) for side in (key, response))
    return np.column_stack([best, wanted, best, given])
