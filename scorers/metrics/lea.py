"""LEA (Moosavi and Strube, 2016): each entity earns its size times the share of its links that are kept."""

import numpy as np

from harness.scorers.arrays import Floats, ratio
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.overlap import SharedMentions
from harness.scorers.metrics.ratios import both_ways


def count(batch: Batch) -> Floats:
    return both_ways(batch, _weighted_links_kept)


def _weighted_links_kept(table: SharedMentions) -> tuple[Floats, Floats]:
    sizes = table.row_sizes
    # A singleton has one link, to itself, which only another singleton keeps.
    earned = np.where(
        sizes == 1, table.column_sizes == 1, ratio(table.shared * (table.shared - 1), sizes - 1)
    )
    return table.over_cells(earned), table.over_entities(table.own.entity_sizes)
