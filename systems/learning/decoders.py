"""Decoders, which turn judgements on pairs of mentions into entities.

A decoder takes the number of mentions, the pairs, and a weight for each pair, which is positive if the pair
is judged coreferent. It returns a partition, that is, an entity number for each mention. The algorithms are
those of sections 3.3 and 4.1 of Zelenko, Aone and Tibbetts (2004).
"""

import heapq
from itertools import pairwise

import numpy as np
from scipy.sparse import coo_array

from harness.scorers.arrays import Floats, Ints
from harness.systems.learning.pairs import Pairs


def link_first(size: int, pairs: Pairs, weights: Floats) -> Ints:
    """Link each anaphor to the closest preceding positive candidate, or else the closest following one."""
    positive = pairs[weights > 0]
    return _link_to_leading(size, positive[positive.search_order()])


def link_best(size: int, pairs: Pairs, weights: Floats) -> Ints:
    """Link each anaphor to its most confident positive candidate. Link-first's order breaks ties."""
    order = pairs.search_order()
    order = order[weights[order] > 0]
    return _link_to_leading(size, pairs[order[np.argsort(-weights[order], kind="stable")]])


def _link_to_leading(size: int, ranked: Pairs) -> Ints:
    """Link each anaphor to the candidate in the first of its pairs."""
    _, leading = np.unique(ranked.anaphors, return_index=True)
    return transitive_closure(size, ranked[leading])


def transitive_closure(size: int, links: Pairs) -> Ints:
    """Return the partition in which mentions share an entity if a chain of links joins them.

    An entity is numbered by its first mention. On a graph of a document's size, scipy's
    `connected_components` spends longer than all this on checking its input.
    """
    entities = np.arange(size)
    while not links.agree(entities).all():
        one, other = entities[links.anaphors], entities[links.antecedents]
        # Each entity points to the first that is linked to it, and then the pointers are followed.
        np.minimum.at(entities, np.maximum(one, other), np.minimum(one, other))
        while (entities[entities] != entities).any():
            entities = entities[entities]
    return entities


def gain(entities: Ints, pairs: Pairs, weights: Floats) -> float:
    """Return the total weight inside entities. The paper's sum of w × m is twice this, less a constant."""
    return float(weights[pairs.agree(entities)].sum())


def greedy(size: int, pairs: Pairs, weights: Floats) -> Ints:
    """Keep merging the two entities with the most weight between them, while that is positive.

    This is the paper's Algorithm 1. An entity goes by one of its mentions, and ties go to the entities whose
    mentions come first.
    """
    # No entity can outgrow a component of the positive pairs, so pairs between components never count.
    positive = weights > 0
    inside = pairs.agree(transitive_closure(size, pairs[positive]))
    between = _neighbours(size, pairs[inside], weights[inside])
    ends = np.sort([pairs.anaphors[positive], pairs.antecedents[positive]], axis=0)
    queue = list(zip((-weights[positive]).tolist(), *ends.tolist(), strict=True))
    heapq.heapify(queue)
    merges = []
    while queue:
        loss, kept, absorbed = heapq.heappop(queue)
        if between[kept].get(absorbed) == -loss:  # otherwise a merge has outdated the entry
            # Moving the shorter row keeps the whole near-linear.
            if len(between[kept]) < len(between[absorbed]):
                kept, absorbed = absorbed, kept
            _merge(between, queue, kept, absorbed)
            merges.append((absorbed, kept))
    return transitive_closure(size, Pairs(*np.array(merges, dtype=np.int64).reshape(-1, 2).T))


def _neighbours(size: int, pairs: Pairs, weights: Floats) -> list[dict[int, float]]:
    """Return the symmetric matrix of weights, as a dictionary for each row."""
    rows = np.concatenate([pairs.anaphors, pairs.antecedents])
    columns = np.concatenate([pairs.antecedents, pairs.anaphors])
    matrix = coo_array((np.tile(weights, 2), (rows, columns)), shape=(size, size)).tocsr()
    # Shared integer objects take a third less memory than a new one for each entry.
    others = np.arange(size).astype(object)[matrix.indices].tolist()
    values = matrix.data.tolist()
    return [dict(zip(others[a:b], values[a:b], strict=True)) for a, b in pairwise(matrix.indptr.tolist())]


def _merge(
    between: list[dict[int, float]], queue: list[tuple[float, int, int]], kept: int, absorbed: int
) -> None:
    """Add the absorbed entity's weights to the kept one's, and queue the totals that are positive."""
    row, moved = between[kept], between[absorbed]
    between[absorbed] = {}
    del row[absorbed], moved[kept]
    for other, weight in moved.items():
        theirs = between[other]
        del theirs[absorbed]
        total = row.get(other, 0.0) + weight
        row[other] = theirs[kept] = total
        if total > 0:
            heapq.heappush(queue, (-total, kept, other) if kept < other else (-total, other, kept))
