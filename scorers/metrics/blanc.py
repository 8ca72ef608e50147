"""BLANC (Luo et al., 2014): the mean of the scores for coreferent pairs and for all other pairs.

The counts are four for links, four for non-links, and for each class the pairs that decide whether it counts.
"""

import numpy as np

from harness.scorers.arrays import Floats, Numbers, ratio, sums
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.overlap import SharedMentions
from harness.scorers.matching.repeats import distinct_pair_counts
from harness.scorers.metrics.ratios import ratio_denominators, recall_denominator, recall_precision_f1

_LINKS, _NON_LINKS, _DECIDING = slice(0, 4), slice(4, 8), slice(8, 10)


def count(batch: Batch) -> Floats:
    table = batch.overlap.from_key
    links = table.over_cells(_pairs(table.shared))
    key_links, key_non_links, key_kept = _side_counts(table)
    response_links, response_non_links, response_kept = _side_counts(table.transposed())
    non_links = _pairs(table.over_cells(table.shared)) - key_kept - response_kept + links
    counts = np.column_stack(
        [links, key_links, links, response_links, non_links, key_non_links, non_links, response_non_links]
    )
    if batch.protocol.repeats == "scorer.pl":
        for document, row in distinct_pair_counts(batch.alignment, len(batch)):
            counts[document] = row
    deciding = counts[:, [1, 5]] + counts[:, [3, 7]] * batch.protocol.blanc_keeps_response_classes
    return np.hstack([counts, deciding])


def _side_counts(table: SharedMentions) -> tuple[Floats, Floats, Floats]:
    """A side's links and non-links, and its links between mentions that the other side has."""
    sizes = table.own.entity_sizes
    links = table.over_entities(_pairs(sizes))
    matched = sums(table.rows, table.shared, len(sizes))
    return links, _pairs(table.over_entities(sizes)) - links, table.over_entities(_pairs(matched))


def _pairs(size: Numbers) -> Floats:
    return np.asarray(size * (size - 1) / 2)


def score(totals: Floats, scale: int = 100) -> dict[str, Floats]:
    links, non_links = (recall_precision_f1(totals[..., at : at + 4], scale) for at in (0, 4))
    counted = totals[..., 8:] > 0
    return {
        name: ratio(links[name] * counted[..., 0] + non_links[name] * counted[..., 1], counted.sum(axis=-1))
        for name in links
    }


def denominators(totals: Floats) -> dict[str, Floats]:
    """Only the classes of pairs that count towards the mean are added up."""
    counted = totals[..., 8:] > 0
    return ratio_denominators(totals[..., :4] * counted[..., :1] + totals[..., 4:8] * counted[..., 1:])


def key_total(totals: Floats) -> Floats:
    """Return the number of the key's pairs of mentions, of both classes."""
    return recall_denominator(totals[..., _LINKS]) + recall_denominator(totals[..., _NON_LINKS])
