"""The CoNLL score: the mean F1 of MUC, B³ and CEAF-e."""

import numpy as np

from harness.scorers.arrays import Floats
from harness.scorers.matching.batch import Batch
from harness.scorers.metrics import b3, ceaf, muc
from harness.scorers.metrics.ratios import ratio_denominators, recall_denominator, recall_precision_f1


def count(batch: Batch) -> Floats:
    return np.hstack([batch.once(part) for part in (muc.count, b3.count, ceaf.count_entities)])


def score(totals: Floats) -> dict[str, Floats]:
    return {"f1": np.mean([recall_precision_f1(part)["f1"] for part in np.split(totals, 3, axis=-1)], axis=0)}


def denominators(totals: Floats) -> dict[str, Floats]:
    """The official mean stands as long as any of its three parts is defined."""
    return {"f1": np.sum([ratio_denominators(part)["f1"] for part in np.split(totals, 3, axis=-1)], axis=0)}


def key_total(totals: Floats) -> Floats:
    """Return the key's links, mentions and entities, added up."""
    return np.asarray(np.sum([recall_denominator(part) for part in np.split(totals, 3, axis=-1)], axis=0))
