"""MUC (Vilain et al., 1995): an entity of n mentions cut into p parts keeps n - p of its n - 1 links."""

from scorers.arrays import Floats
from scorers.batch import Batch
from scorers.metrics.ratios import both_ways
from scorers.overlap import Table


def count(batch: Batch) -> Floats:
    return both_ways(batch, _links_kept)


def _links_kept(table: Table) -> tuple[Floats, Floats]:
    return table.over_cells(table.shared - 1), table.over_entities(table.own.entity_sizes - 1)
