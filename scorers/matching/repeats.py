"""BLANC's counts as scorer.pl takes them in a document that lists a mention more than once.

scorer.pl builds sets of pairs of spans: links, which lie in one entity, and non-links, which lie in two. With
a repeated mention one pair can be both, and a span can pair with itself, so BLANC's usual formula does not
hold. This module gives the sizes of those sets without listing the pairs.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import reduce
from itertools import product
from math import comb
from operator import or_

import numpy as np

from harness.scorers.arrays import is_first
from harness.scorers.matching.alignment import Alignment

Holders = dict[int, list[int]]
"""For each distinct mention, the entity of each copy."""


def distinct_pair_counts(alignment: Alignment, documents: int) -> Iterator[tuple[int, list[int]]]:
    """Yield each document that has a repeat, with its four counts for links and its four for non-links."""
    key, response, pairs = alignment
    if not (key.has_repeats or response.has_repeats):
        return
    repeating = {int(at) for side in (key, response) for at in side.document[~is_first(side.identity)]}
    as_key = np.arange(key.identities)
    as_key[response.identity[pairs.response]] = key.identity[pairs.key]
    key_rows, response_rows = key.by_document(documents), response.by_document(documents)
    for document in repeating:
        k, r = key_rows[document], response_rows[document]
        wanted = _holders(key.identity[k].tolist(), key.entity[k].tolist())
        given = _holders(as_key[response.identity[r]].tolist(), response.entity[r].tolist())
        links, non_links = _shared_links(wanted, given), _shared_non_links(wanted, given)
        yield (
            document,
            [
                *(links, _shared_links(wanted, wanted), links, _shared_links(given, given)),
                *(non_links, _shared_non_links(wanted, wanted), non_links, _shared_non_links(given, given)),
            ],
        )


def _holders(mentions: list[int], entities: list[int]) -> Holders:
    holders: Holders = defaultdict(list)
    for mention, entity in zip(mentions, entities, strict=True):
        holders[mention].append(entity)
    return holders


def _shared_links(one: Holders, other: Holders) -> int:
    """Count the pairs that are links on both sides. Two copies in one entity link a span to itself."""
    common = one.keys() & other.keys()
    # A cell is an entity of one side with an entity of the other. Two mentions are linked if they share one.
    if one is other:
        cells = [{(entity, entity) for entity in one[mention]} for mention in common]
    else:
        cells = [set(product(one[mention], other[mention])) for mention in common]
    # Nearly every mention is in one cell, and those need only be counted.
    sizes = Counter(cell for own in cells if len(own) == 1 for cell in own)
    in_several = [own for own in cells if len(own) > 1]
    links = sum(comb(size, 2) for size in sizes.values())
    links += sum(sizes[cell] for own in in_several for cell in own) + _overlapping_pairs(in_several)
    self_links = sum(_has_twice(one[mention]) and _has_twice(other[mention]) for mention in common)
    return links + self_links


def _overlapping_pairs(sets: list[set[tuple[int, int]]]) -> int:
    """Count the pairs of sets that have a cell in common."""
    holding: dict[Hashable, int] = defaultdict(int)  # the sets that hold each cell, as the bits of a number
    for place, cells in enumerate(sets):
        for cell in cells:
            holding[cell] |= 1 << place
    return sum(reduce(or_, (holding[cell] for cell in cells)).bit_count() - 1 for cells in sets) // 2


def _has_twice(entities: list[int]) -> bool:
    return len(set(entities)) < len(entities)


def _shared_non_links(one: Holders, other: Holders) -> int:
    """Count the pairs that are non-links on both sides. Copies in two entities pair a span with itself."""

    def sole(holders: Holders, mention: int) -> int:
        """Return the one entity that holds the mention, or else a negative number of the mention's own."""
        return holders[mention][0] if len(set(holders[mention])) == 1 else ~mention

    def alike(values: Iterable[Hashable]) -> int:
        return sum(comb(count, 2) for count in Counter(values).values())

    owners = [(sole(one, mention), sole(other, mention)) for mention in one.keys() & other.keys()]
    linked = alike(left for left, _ in owners) + alike(right for _, right in owners) - alike(owners)
    return comb(len(owners), 2) - linked + sum(left < 0 and right < 0 for left, right in owners)
