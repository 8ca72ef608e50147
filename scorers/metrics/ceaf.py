"""CEAF (Luo, 2005): the similarity of the best one-to-one pairing of entities."""

import numpy as np

from harness.scorers.arrays import Floats, sums
from harness.scorers.matching.assignment import best_edges
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.overlap import SharedMentions


def count_mentions(batch: Batch) -> Floats:
    table = batch.overlap.pairing
    best = _best_total(table, table.shared.astype(np.float64))
    wanted, given = (sums(side.document, None, len(batch)) for side in (table.own, table.other))
    return np.column_stack([best, wanted, best, given])


def count_entities(batch: Batch) -> Floats:
    table = batch.overlap.pairing
    best = _best_total(table, 2 * table.shared / (table.row_sizes + table.column_sizes))
    return np.column_stack([best, table.over_entities(None), best, table.transposed().over_entities(None)])


def _best_total(table: SharedMentions, similarity: Floats) -> Floats:
    documents = table.cell_documents
    chosen = best_edges(table.rows, table.columns, similarity, documents)
    return sums(documents[chosen], similarity[chosen], table.documents)
