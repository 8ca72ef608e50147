"""LEA (Moosavi and Strube, 2016): each entity earns its size times the share of its links that are kept.

    recall = Σ (|K| · Σ links(K ∩ R) / links(K)) / Σ |K|        where links(E) = |E| (|E| - 1) / 2

The outer sums are over the key's entities K, and the inner one over the response's entities R. Precision
swaps the key and the response.

The same is written with plain sets as `lea` in tests/support/metric_definitions.py.
"""

import numpy as np

from harness.scorers.arrays import Floats, ratio
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.overlap import SharedMentions
from harness.scorers.metrics.ratios import both_ways


def count(batch: Batch) -> Floats:
    """Return each document's earnings and number of mentions, for the key and then for the response."""
    return both_ways(batch, _weighted_links_kept)


def _weighted_links_kept(table: SharedMentions) -> tuple[Floats, Floats]:
    sizes = table.row_sizes
    # A singleton has one link, to itself, which only another singleton keeps.
    earned = np.where(
        sizes == 1, table.column_sizes == 1, ratio(table.shared * (table.shared - 1), sizes - 1)
    )
    return table.over_cells(earned), table.over_entities(table.side.entity_sizes)
