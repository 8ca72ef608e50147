"""BLANC's counts as scorer.pl takes them where a span is repeated: over sets of distinct pairs of spans."""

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
    """Each document that has a repeat, with its eight counts."""
    key, response, pairs = alignment
    repeating = {int(at) for side in (key, response) for at in side.document[~is_first(side.identity)]}
    if not repeating:
        return
    as_key = np.arange(response.identity.max(initial=0) + 1)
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
    """Pairs that share an entity on both sides. Two copies in one entity pair a span with itself."""
    common = one.keys() & other.keys()
    cells = [
        set(zip(one[m], one[m], strict=True) if one is other else product(one[m], other[m])) for m in common
    ]
    members: dict[Hashable, int] = defaultdict(int)  # bit sets
    for place, own in enumerate(cells):
        for cell in own:
            members[cell] |= 1 << place
    partners = sum(reduce(or_, (members[cell] for cell in own)).bit_count() - 1 for own in cells)
    return partners // 2 + sum(all(len(set(side[m])) < len(side[m]) for side in (one, other)) for m in common)


def _shared_non_links(one: Holders, other: Holders) -> int:
    """All pairs but those confined to one entity. Copies in two entities pair a span with itself."""

    def sole(holders: Holders, mention: int) -> int:
        return holders[mention][0] if len(set(holders[mention])) == 1 else ~mention

    def alike(values: Iterable[Hashable]) -> int:
        return sum(comb(count, 2) for count in Counter(values).values())

    owners = [(sole(one, mention), sole(other, mention)) for mention in one.keys() & other.keys()]
    linked = alike(left for left, _ in owners) + alike(right for _, right in owners) - alike(owners)
    return comb(len(owners), 2) - linked + sum(left < 0 and right < 0 for left, right in owners)
