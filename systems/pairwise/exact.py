"""Correlation clustering as an integer program, which finds the optimum that greedy decoding approximates.

Each pair of mentions has a weight, and the gain of a partition is the total weight inside its entities. There
is a 0-1 variable for each pair, and a triangle x(a,b) + x(b,c) - x(a,c) <= 1 for each triple. Triangles are
added only when a solution violates them, and integrality only when none does. Each connected component of the
positive pairs is solved on its own.
"""

import warnings
from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array

from harness.scorers.arrays import Floats, Ints
from harness.systems.learning.decoders import gain, greedy, transitive_closure
from harness.systems.learning.pairs import Pairs

TOLERANCE = 1e-6
LARGEST_COMPONENT = 600
"""A component of more mentions keeps greedy's answer, since the search for violated triangles is cubic."""
NODE_LIMIT = 50
CUT_POOL = 1
"""HiGHS keeps about this many cuts of its own. Seeking more costs many times what it saves in branching."""
INTEGER_ROUND_COST = 100
"""A triangle costs this much work in an integer round and 1 in a linear one, about as their times do."""
TRIANGLES_A_PAIR = 3


class Solution(NamedTuple):
    """The best partition found, as an entity number for each mention, and how it compares with greedy's."""

    entities: Ints
    gain: float
    greedy_gain: float
    components: int
    """Only components of two mentions or more are counted."""
    unproven_components: int
    """In these, the search stopped at a limit before it had proved its answer optimal."""


def exact(size: int, pairs: Pairs, weights: Floats, work_limit: int) -> Solution:
    """Return the partition of `size` mentions with the greatest gain that can be found.

    `work_limit` bounds the triangles handed to the solver for one component, summed over its rounds.
    """
    components = transitive_closure(size, pairs[weights > 0])
    start = greedy(size, pairs, weights)
    entities, unproven = start.copy(), 0
    inside = np.flatnonzero(pairs.agree(components))
    inside = inside[np.argsort(components[pairs.anaphors[inside]], kind="stable")]
    _, firsts = np.unique(components[pairs.anaphors[inside]], return_index=True)
    for component_pairs in np.split(inside, firsts)[1:]:
        members, places = np.unique(
            [pairs.anaphors[component_pairs], pairs.antecedents[component_pairs]], return_inverse=True
        )
        best, proven = _search(Pairs(*places), weights[component_pairs], start[members], work_limit)
        _, leaders, numbers = np.unique(best, return_index=True, return_inverse=True)
        # Numbers from `size` up cannot clash with those that greedy gave to other components.
        entities[members] = size + members[leaders][numbers]
        if not proven:
            unproven += 1
    return Solution(
        entities, gain(entities, pairs, weights), gain(start, pairs, weights), len(firsts), unproven
    )


def _search(pairs: Pairs, weights: Floats, best: Ints, work_left: int) -> tuple[Ints, bool]:
    """Improve on `best` for one component. Return the result, and whether it is proven optimal."""
    size, bound = len(best), float(weights[weights > 0].sum())

    def reaches(bound: float) -> bool:
        return gain(best, pairs, weights) >= bound - TOLERANCE * max(1, bound)

    if reaches(bound) or size > LARGEST_COMPONENT:
        return best, reaches(bound)
    matrix = np.zeros((size, size))
    matrix[pairs.anaphors, pairs.antecedents] = matrix[pairs.antecedents, pairs.anaphors] = weights
    triangles, integral = np.empty((0, 3), dtype=np.int64), False
    together = _unconstrained(matrix, best)
    while not reaches(bound):
        violated = _violated_triangles(together, matrix)
        if integral and not len(violated):
            break  # the solver stopped at its node limit
        integral = integral or not len(violated)
        triangles = np.concatenate([triangles, violated])
        work_left -= len(triangles) * (INTEGER_ROUND_COST if integral else 1)
        if work_left < 0:
            break
        solved = _solve(matrix, triangles, best, integral=integral)
        if solved is None:
            break
        together, bound = solved
        rounded = greedy(size, pairs, np.abs(weights) * (together[pairs.anaphors, pairs.antecedents] - 0.5))
        best = max(best, rounded, _closure(together), key=lambda entities: gain(entities, pairs, weights))
    return best, reaches(bound)


def _closure(together: Floats) -> Ints:
    """Return the partition that joins the pairs whose variable is 1."""
    return transitive_closure(len(together), Pairs(*np.nonzero(together > 1 - TOLERANCE)))


def _unconstrained(matrix: Floats, best: Ints) -> Floats:
    """Return the optimum under no triangles. Pairs of no weight follow `best`, to violate fewest."""
    return np.where(matrix == 0, best[:, None] == best, matrix > 0).astype(np.float64)


def _violated_triangles(together: Floats, matrix: Floats) -> Ints:
    """Return rows (a, b, c) with a < c, taking for each a and c the few b most tied to both."""
    found = []
    for a in range(len(together)):
        middles = np.flatnonzero(together[a] > TOLERANCE)
        excess = together[middles, a, None] + together[middles, a + 1 :] - together[a, a + 1 :] - 1
        ties = 1 + np.minimum(matrix[middles, a, None], matrix[middles, a + 1 :]).clip(0)
        strongest = np.argsort(-excess * ties, axis=0, kind="stable")[:TRIANGLES_A_PAIR]
        rank, c = np.nonzero(np.take_along_axis(excess, strongest, axis=0) > 10 * TOLERANCE)
        found.append(np.column_stack([np.full(len(c), a), middles[strongest[rank, c]], a + 1 + c]))
    return np.concatenate(found)


def _solve(matrix: Floats, triangles: Ints, best: Ints, *, integral: bool) -> tuple[Floats, float] | None:
    """Return the optimum under the given triangles, and an upper bound on the gain of any partition."""
    sides = np.sort(triangles[:, [[0, 1], [1, 2], [0, 2]]], axis=2)
    cells, variables = np.unique(sides[..., 0] * len(matrix) + sides[..., 1], return_inverse=True)
    rows, columns = np.divmod(cells, len(matrix))
    signs = np.tile([1.0, 1.0, -1.0], len(triangles))
    constraints = csr_array((signs, variables.ravel(), np.arange(0, len(signs) + 1, 3)))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Unrecognized options")  # scipy hands these on to HiGHS
        result = milp(
            -matrix[rows, columns],
            constraints=LinearConstraint(constraints, ub=1),
            bounds=Bounds(0, 1),
            integrality=int(integral),
            options={"node_limit": NODE_LIMIT, "mip_rel_gap": 0, "mip_pool_soft_limit": CUT_POOL},
        )
    if result.x is None:
        return None
    together = _unconstrained(matrix, best)
    together[rows, columns] = together[columns, rows] = result.x
    free = matrix.clip(0).sum() / 2 - matrix[rows, columns].clip(0).sum()
    return together, float(free - (result.mip_dual_bound if integral else result.fun))
