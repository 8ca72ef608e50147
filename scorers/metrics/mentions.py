"""Mention detection: matched mentions over each side's distinct mentions."""

import numpy as np

from harness.scorers.arrays import Floats, is_first, sums
from harness.scorers.matching.batch import Batch


def count(batch: Batch) -> Floats:
    key, response, pairs = batch.alignment
    matched = sums(key.document[pairs.key], None, len(batch))
    wanted, given = (sums(side.document, is_first(side.identity), len(batch)) for side in (key, response))
    return np.column_stack([matched, wanted, matched, given])
