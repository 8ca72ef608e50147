"""B³ (Bagga and Baldwin, 1998): each mention earns the share of its entity that stays with it.

    recall = (Σ |K ∩ R|² / |K|) / Σ |K|

The first sum is over all pairs of a key entity K and a response entity R, and the second over the key's
entities. Precision swaps the key and the response. A mention that only one side has earns nothing, as in the
reference scorer (Pradhan et al., 2014).

The same is written with plain sets as `b3` in tests/support/metric_definitions.py.
"""

from harness.scorers.arrays import Floats
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.overlap import SharedMentions
from harness.scorers.metrics.ratios import both_ways


def count(batch: Batch) -> Floats:
    """Return each document's earnings and number of mentions, for the key and then for the response."""
    return both_ways(batch, _shares_kept)


def _shares_kept(table: SharedMentions) -> tuple[Floats, Floats]:
    # `held` is |K ∩ R| again. It differs from `shared` only where scorer.pl meets a repeated mention.
    earned = table.over_cells(table.shared * table.held / table.row_sizes)
    return earned, table.over_entities(table.side.entity_sizes)
