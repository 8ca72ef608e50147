"""B³ (Bagga and Baldwin, 1998): each mention earns the share of its entity that stays with it."""

from harness.scorers.arrays import Floats
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.overlap import SharedMentions
from harness.scorers.metrics.ratios import both_ways


def count(batch: Batch) -> Floats:
    return both_ways(batch, _shares_kept)


def _shares_kept(table: SharedMentions) -> tuple[Floats, Floats]:
    return table.over_cells(table.shared * table.held / table.row_sizes), table.over_entities(
        table.own.entity_sizes
    )
