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
    return np.hstack([batch.once(part) for part in (muc.count, b3.count, ceaf.count_entities)])


def score(totals: Floats) -> dict[str, Floats]:
    """Return the mean of the three F1 scores."""
    return {"f1": np.mean([recall_precision_f1(counts)["f1"] for counts in _each_metric(totals)], axis=0)}


def denominators(totals: Floats) -> dict[str, Floats]:
    """Return 0 only if all three metrics are undefined, since the official mean stands until then."""
    return {"f1": np.sum([ratio_denominators(counts)["f1"] for counts in _each_metric(totals)], axis=0)}


def key_total(totals: Floats) -> Floats:
    """Return the key's links, mentions and entities, added up."""
    return np.asarray(np.sum([recall_denominator(counts) for counts in _each_metric(totals)], axis=0))


def _each_metric(totals: Floats) -> list[Floats]:
    return np.split(totals, 3, axis=-1)
