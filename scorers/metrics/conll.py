"""The CoNLL score: the mean F1 of MUC, B³ and CEAF-e."""

import numpy as np

from scorers.arrays import Floats
from scorers.batch import Batch
from scorers.metrics import b3, ceaf, muc
from scorers.metrics.ratios import recall_precision_f1


def count(batch: Batch) -> Floats:
    return np.hstack([batch.once(part) for part in (muc.count, b3.count, ceaf.count_entities)])


def score(totals: Floats) -> dict[str, Floats]:
    return {"f1": np.mean([recall_precision_f1(part)["f1"] for part in np.split(totals, 3, axis=-1)], axis=0)}
