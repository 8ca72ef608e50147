"""The assignment problem: pairing rows with columns, one to one, for the greatest total weight.

A problem is a list of edges, given as three arrays: each edge's row, column and weight. A solution is the
indices of the chosen edges. Most edges of a real problem are settled without a solver, and scipy does the
rest.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from harness.scorers.arrays import Bools, Floats, Ints, among, grouped, is_first, labels

DENSE_LIMIT = 2000
"""The most rows or columns of one dense matrix."""
REDUCTION_ROUNDS = 4


def best_edges(rows: Ints, columns: Ints, weights: Floats, documents: Ints) -> Ints:
    """Return the edges of an optimal pairing, for positive weights. Each document is solved on its own."""
    live = (-weights).argsort(kind="stable")
    if not len(live):
        return live
    # Rows get even numbers and columns odd ones, so that one step handles both ends of each edge.
    ends = np.array([2 * rows, 2 * columns + 1])
    size = ends.max() + 1
    chosen = []
    for _ in range(REDUCTION_ROUNDS):
        live_ends = ends.take(live, axis=1)
        settled = _dominant(live_ends, weights[live], size)
        chosen.append(live[settled])
        taken = among(live_ends, live_ends.compress(settled, axis=1), size)
        live = live[~(taken[0] | taken[1])]
        if not len(live):
            return np.concatenate(chosen)
        if not len(chosen[-1]):
            break
    rows, columns = (_renumbered(documents[live], side[live]) for side in (rows, columns))
    for group in grouped(documents[live]):
        edges = live[group]
        chosen.append(edges[solve(rows[group], columns[group], weights[edges])])
    return np.concatenate(chosen)


def _dominant(ends: Ints, weights: Floats, size: int) -> Bools:
    """Return which edges are worth at least the best rivals in their row and column together.

    Some optimal pairing has all of these. The edges must come heaviest first.
    """
    leads = is_first(ends.ravel(), size).reshape(ends.shape)
    runner_up = np.zeros(size)
    np.maximum.at(runner_up, ends.ravel(), (weights * ~leads).ravel())
    rivals = runner_up[ends]
    dominant: Bools = leads[0] & leads[1] & (weights >= rivals[0] + rivals[1])
    return dominant


def _renumbered(documents: Ints, values: Ints) -> Ints:
    """Number each document's distinct values from 0, in their order."""
    numbers = labels(documents, values)
    least = np.full(documents.max() + 1, len(numbers))
    np.minimum.at(least, documents, numbers)
    numbers -= least[documents]
    return numbers


def solve(rows: Ints, columns: Ints, weights: Floats, shape: tuple[int, int] | None = None) -> Ints:
    """Return the edges that scipy picks from the whole matrix or, past DENSE_LIMIT, from each group."""
    shape = shape or (int(rows.max()) + 1, int(columns.max()) + 1)
    if max(shape) <= DENSE_LIMIT:
        return solve_dense(rows, columns, weights, shape)
    chosen = []
    for edges in connected_groups(rows, columns):
        local = labels(rows[edges]), labels(columns[edges])
        fits = max(ends.max() for ends in local) < DENSE_LIMIT
        solver = solve if fits else _solve_sparse
        chosen.append(edges[solver(*local, weights[edges])])
    return np.concatenate(chosen)


def solve_dense(rows: Ints, columns: Ints, weights: Floats, shape: tuple[int, int]) -> Ints:
    """Return the edges that scipy picks from a matrix of this shape, with 0 where there is no edge.

    Every row, or every column if they are fewer, gets a cell.
    """
    costs = np.zeros(shape)
    costs[rows, columns] = -weights
    paired_rows, paired_columns = linear_sum_assignment()(costs)
    column_of = np.full(shape[0], -1)
    column_of[paired_rows] = paired_columns
    return np.flatnonzero(column_of[rows] == columns)


def _solve_sparse(rows: Ints, columns: Ints, weights: Floats) -> Ints:
    """Solve the problem as a linear program, whose corners are pairings.

    scipy's sparse matcher would take quadratic time here, and the simplex method is slower still on a large
    tangle of equal weights. HiGHS's interior-point method ends by moving to a corner.
    """
    from scipy.optimize import linprog
    from scipy.sparse import coo_array

    ends, edges = np.append(rows, columns + rows.max() + 1), np.tile(np.arange(len(rows)), 2)
    uses = coo_array((np.ones(len(ends)), (ends, edges)))
    options = {"dual_feasibility_tolerance": 1e-10}
    taken = linprog(-weights, uses, np.ones(uses.shape[0]), method="highs-ipm", options=options).x
    return np.flatnonzero(taken > 0.5)


def connected_groups(rows: Ints, columns: Ints) -> list[Ints]:
    """Return the edges of each connected component."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    shifted = columns + rows.max() + 1
    size = int(shifted.max()) + 1
    graph = coo_array((np.ones(len(rows)), (rows, shifted)), (size, size))
    return grouped(connected_components(graph, directed=False)[1][rows])


@cache
def linear_sum_assignment() -> Callable[[Floats], Any]:
    """Return scipy's solver, if possible without scipy.optimize, whose import outlasts scoring a corpus."""
    try:
        module = _compiled_solver()
        solver: Callable[[Floats], Any] = module.linear_sum_assignment
        solver(np.zeros((1, 1)))
    except Exception:  # the module is private, so a later scipy may move or change it in any way
        solver = import_module("scipy.optimize").linear_sum_assignment
    return solver


def _compiled_solver() -> ModuleType:
    """Load the extension module that holds the solver straight from its file."""
    scipy = find_spec("scipy")
    if scipy is None or scipy.origin is None:
        raise ImportError("scipy has no folder")
    spec = PathFinder.find_spec("scipy.optimize._lsap", [str(Path(scipy.origin).with_name("optimize"))])
    if spec is None or spec.loader is None:
        raise ImportError("scipy has no module optimize._lsap")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
