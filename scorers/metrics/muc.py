"""MUC (Vilain et al., 1995): the share of the links needed to join each entity that the other side keeps.

    recall = Σ (|K| - |p(K)|) / Σ (|K| - 1)

The sums are over the key's entities K, and p(K) is the set of parts into which the response cuts K. A mention
that the response lacks is a part of its own. Precision swaps the key and the response.

The same is written with plain sets as `muc` in tests/support/metric_definitions.py.
"""

from harness.scorers.arrays import Floats
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.overlap import SharedMentions
from harness.scorers.metrics.ratios import both_ways


def count(batch: Batch) -> Floats:
    """Return each document's links kept and links in all, for the key and then for the response."""
    return both_ways(batch, _links_kept)


def _links_kept(table: SharedMentions) -> tuple[Floats, Floats]:
    # An entity keeps all but one of the mentions in each of its cells, which adds up to |K| - |p(K)|.
    kept = table.over_cells(table.shared - 1)
    return kept, table.over_entities(table.side.entity_sizes - 1)
