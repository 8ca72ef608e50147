"""BLANC (Recasens and Hovy, 2011; Luo et al., 2014): the mean of the scores for links and for non-links.

A link is a pair of mentions in one entity, and a non-link a pair in different entities. With C for a side's
links and N for its non-links, k for the key and r for the response:

    recall = (|Ck ∩ Cr| / |Ck| + |Nk ∩ Nr| / |Nk|) / 2

Precision divides by |Cr| and |Nr| instead, and F1 is the mean of the two classes' F1. A class in which the
key has no pair is left out of the mean, though corefud-scorer keeps it if the response has one.

The same is written with plain sets as `blanc_as_scorer_pl` in tests/support/metric_definitions.py.
"""

import numpy as np

from harness.scorers.arrays import Floats, Numbers, ratio, sums
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.overlap import SharedMentions
from harness.scorers.matching.repeats import distinct_pair_counts
from harness.scorers.metrics.ratios import ratio_denominators, recall_denominator, recall_precision_f1

_LINKS, _NON_LINKS, _DECIDING = slice(0, 4), slice(4, 8), slice(8, 10)


def count(batch: Batch) -> Floats:
    """Return ten counts for each document.

    The first four are the numerators and denominators of recall and precision for links, and the next four
    are those for non-links. The last two are, for each class, the pairs that decide whether it counts.
    """
    table = batch.overlap.from_key
    links = table.over_cells(_pairs(table.shared))
    key_links, key_non_links, key_kept = _side_counts(table)
    response_links, response_non_links, response_kept = _side_counts(table.transposed())
    # Of the pairs of matched mentions, those that neither side links. Shared links were subtracted twice.
    non_links = _pairs(table.over_cells(table.shared)) - key_kept - response_kept + links
    counts = np.column_stack(
        [links, key_links, links, response_links, non_links, key_non_links, non_links, response_non_links]
    )
    if batch.protocol.repeats == "scorer.pl":
        for document, row in distinct_pair_counts(batch.alignment, len(batch)):
            counts[document] = row
    by_class = [ratio_denominators(counts[:, columns]) for columns in (_LINKS, _NON_LINKS)]
    deciding = np.column_stack([pairs["recall"] for pairs in by_class])
    if batch.protocol.blanc_keeps_response_classes:
        deciding += np.column_stack([pairs["precision"] for pairs in by_class])
    return np.hstack([counts, deciding])


def _side_counts(table: SharedMentions) -> tuple[Floats, Floats, Floats]:
    """Return a side's links, its non-links, and its links between mentions that the other side has."""
    sizes = table.side.entity_sizes
    links = table.over_entities(_pairs(sizes))
    matched = sums(table.rows, table.shared, len(sizes))
    return links, _pairs(table.over_entities(sizes)) - links, table.over_entities(_pairs(matched))


def _pairs(size: Numbers) -> Floats:
    return np.asarray(size * (size - 1) / 2)


def score(totals: Floats, scale: int = 100) -> dict[str, Floats]:
    """Return the mean recall, precision and F1 over the classes of pairs that count."""
    links = recall_precision_f1(totals[..., _LINKS], scale)
    non_links = recall_precision_f1(totals[..., _NON_LINKS], scale)
    has_links, has_non_links = _classes_that_count(totals)
    classes = has_links + has_non_links
    return {name: ratio(links[name] * has_links + non_links[name] * has_non_links, classes) for name in links}


def denominators(totals: Floats) -> dict[str, Floats]:
    """Return what each figure divides by, added up over the classes of pairs that count."""
    links, non_links = ratio_denominators(totals[..., _LINKS]), ratio_denominators(totals[..., _NON_LINKS])
    has_links, has_non_links = _classes_that_count(totals)
    return {name: links[name] * has_links + non_links[name] * has_non_links for name in links}


def _classes_that_count(totals: Floats) -> Floats:
    """Return, for links and then for non-links, 1 where the class counts towards the mean and else 0."""
    return np.moveaxis(totals[..., _DECIDING] > 0, -1, 0).astype(np.float64)


def key_total(totals: Floats) -> Floats:
    """Return the number of the key's pairs of mentions, of both classes."""
    return recall_denominator(totals[..., _LINKS]) + recall_denominator(totals[..., _NON_LINKS])
