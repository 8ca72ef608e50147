"""CEAF (Luo, 2005): the similarity of the best one-to-one pairing of key entities K with response entities R.

    CEAF-m: φ(K, R) = |K ∩ R|
    CEAF-e: φ(K, R) = 2 |K ∩ R| / (|K| + |R|)

    recall = Φ / Σ φ(K, K)        precision = Φ / Σ φ(R, R)

Φ is the greatest sum of φ over any pairing. So CEAF-m divides by a side's number of mentions, and CEAF-e by
its number of entities.

The same is written with plain sets as `ceaf_m` and `ceaf_e` in tests/support/metric_definitions.py.
"""

import numpy as np

from harness.scorers.arrays import Floats, side_by_side, sums
from harness.scorers.matching.assignment import best_edges
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.overlap import SharedMentions


def count_mentions(batch: Batch) -> Floats:
    """Return CEAF-m's counts for each document: Φ, the key's mentions, Φ, and the response's mentions."""
    table = batch.overlap.pairing
    best = _best_total(table, table.shared.astype(np.float64))
    wanted, given = (sums(side.document, None, len(batch)) for side in (table.side, table.other))
    return side_by_side(best, wanted, best, given)


def count_entities(batch: Batch) -> Floats:
    """Return CEAF-e's counts for each document: Φ, the key's entities, Φ, and the response's entities."""
    table = batch.overlap.pairing
    best = _best_total(table, 2 * table.shared / (table.row_sizes + table.column_sizes))
    wanted, given = table.over_entities(None), table.transposed().over_entities(None)
    return side_by_side(best, wanted, best, given)


def _best_total(table: SharedMentions, similarity: Floats) -> Floats:
    """Return each document's Φ, given the similarity of each pair of entities that share a mention."""
    documents = table.cell_documents
    chosen = best_edges(table.rows, table.columns, similarity, documents)
    return sums(documents[chosen], similarity[chosen], table.documents)
