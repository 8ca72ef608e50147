"""MUC (Vilain et al., 1995): an entity of n mentions cut into p parts keeps n - p of its n - 1 links."""

from harness.scorers.arrays import Floats
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.overlap import SharedMentions
from harness.scorers.metrics.ratios import both_ways


def count(batch: Batch) -> Floats:
    return both_ways(batch, _links_kept)


def _links_kept(table: SharedMentions) -> tuple[Floats, Floats]:
    return table.over_cells(table.shared - 1), table.over_entities(table.own.entity_sizes - 1)
