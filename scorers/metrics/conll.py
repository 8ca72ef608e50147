"""The CoNLL score (Pradhan et al., 2012), which ranks systems in the CoNLL and CRAC shared tasks.

    CoNLL = (MUC F1 + B³ F1 + CEAF-e F1) / 3

It has no recall or precision of its own. Its three metrics are written with plain sets as `muc`, `b3` and
`ceaf_e` in tests/support/metric_definitions.py.
"""

import numpy as np

from harness.scorers.arrays import Floats
from harness.scorers.matching.batch import Batch
from harness.scorers.metrics import b3, ceaf, muc
from harness.scorers.metrics.ratios import ratio_denominators, recall_denominator, recall_precision_f1


def count(batch: Batch) -> Floats:
    """Return each document's counts for MUC, B³ and CEAF-e, side by side."""
    return np.concatenate([batch.once(part) for part in (muc.count, b3.count, ceaf.count_entities)], axis=1)


def score(totals: Floats) -> dict[str, Floats]:
    """Return the mean of the three F1 scores."""
    return {"f1": recall_precision_f1(_by_metric(totals))["f1"].sum(axis=-1) / 3}


def denominators(totals: Floats) -> dict[str, Floats]:
    """Return 0 only if all three metrics are undefined, since the official mean stands until then."""
    return {"f1": ratio_denominators(_by_metric(totals))["f1"].sum(axis=-1)}


def key_total(totals: Floats) -> Floats:
    """Return the key's links, mentions and entities, added up."""
    return np.asarray(recall_denominator(_by_metric(totals)).sum(axis=-1))


def _by_metric(totals: Floats) -> Floats:
    """Return the counts with an axis for the three metrics before the last."""
    return totals.reshape(*totals.shape[:-1], 3, 4)
