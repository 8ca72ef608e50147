"""B³ (Bagga and Baldwin, 1998): each mention earns the share of its entity that stays with it."""

from scorers.arrays import Floats
from scorers.batch import Batch
from scorers.metrics.ratios import both_ways
from scorers.overlap import Table


def count(batch: Batch) -> Floats:
    return both_ways(batch, _shares_kept)


def _shares_kept(table: Table) -> tuple[Floats, Floats]:
    return table.over_cells(table.shared * table.held / table.row_sizes), table.over_entities(
        table.own.entity_sizes
    )
