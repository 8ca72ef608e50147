"""One-to-one pairings of the greatest total weight. A problem is a list of edges: row, column and weight."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any

import numpy as np

from harness.scorers.arrays import Bools, Floats, Ints, grouped, is_first, labels

DENSE_LIMIT = 2000
"""The most rows or columns of one dense matrix."""
REDUCTION_ROUNDS = 4


def best_edges(rows: Ints, columns: Ints, weights: Floats, documents: Ints) -> Ints:
    """The edges of an optimal pairing, for positive weights. Each document's choice is its own."""
    live = np.argsort(-weights, kind="stable")
    chosen = []
    for _ in range(REDUCTION_ROUNDS):
        settled = live[_dominant(rows[live], columns[live], weights[live])]
        chosen.append(settled)
        live = live[~np.isin(rows[live], rows[settled], kind="table")]
        live = live[~np.isin(columns[live], columns[settled], kind="table")]
    for group in grouped(documents[live]):
        edges = live[group]
        chosen.append(edges[solve(labels(rows[edges]), labels(columns[edges]), weights[edges])])
    return np.concatenate(chosen)


def _dominant(rows: Ints, columns: Ints, weights: Floats) -> Bools:
    """Edges worth at least the best rivals in their row and column together: some optimum has them all."""
    leads, rivals = np.ones(len(rows), bool), np.zeros(len(rows))
    for ends in (rows, columns):
        first = is_first(ends)  # the edges come heaviest first
        runner_up = np.zeros(ends.max(initial=0) + 1)
        np.maximum.at(runner_up, ends[~first], weights[~first])
        leads &= first
        rivals += runner_up[ends]
    return leads & (weights >= rivals)


def solve(rows: Ints, columns: Ints, weights: Floats, shape: tuple[int, int] | None = None) -> Ints:
    """The edges that scipy picks from the whole matrix or, past DENSE_LIMIT, from each connected group."""
    shape = shape or (int(rows.max()) + 1, int(columns.max()) + 1)
    if max(shape) <= DENSE_LIMIT:
        return solve_dense(rows, columns, weights, shape)
    chosen = []
    for edges in connected_groups(rows, columns):
        local = labels(rows[edges]), labels(columns[edges])
        fits = max(ends.max() for ends in local) < DENSE_LIMIT
        chosen.append(edges[(solve if fits else _solve_sparse)(*local, weights[edges])])
    return np.concatenate(chosen)


def solve_dense(rows: Ints, columns: Ints, weights: Floats, shape: tuple[int, int]) -> Ints:
    """Cells with no edge hold 0. Every row, or every column if they are fewer, gets a cell."""
    costs = np.zeros(shape)
    costs[rows, columns] = -weights
    paired_rows, paired_columns = linear_sum_assignment()(costs)
    column_of = np.full(shape[0], -1)
    column_of[paired_rows] = paired_columns
    return np.flatnonzero(column_of[rows] == columns)


def _solve_sparse(rows: Ints, columns: Ints, weights: Floats) -> Ints:
    """As a linear program, whose corners are pairings. scipy's sparse matcher takes quadratic time here."""
    from scipy.optimize import linprog
    from scipy.sparse import coo_array

    ends, edges = np.append(rows, columns + rows.max() + 1), np.tile(np.arange(len(rows)), 2)
    uses = coo_array((np.ones(len(ends)), (ends, edges)))
    options = {"dual_feasibility_tolerance": 1e-10}
    taken = linprog(-weights, uses, np.ones(uses.shape[0]), method="highs-ds", options=options).x
    return np.flatnonzero(taken > 0.5)


def connected_groups(rows: Ints, columns: Ints) -> list[Ints]:
    """The edges of each connected component."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    shifted = columns + rows.max() + 1
    size = int(shifted.max()) + 1
    graph = coo_array((np.ones(len(rows)), (rows, shifted)), (size, size))
    return grouped(connected_components(graph, directed=False)[1][rows])


@cache
def linear_sum_assignment() -> Callable[[Floats], Any]:
    """scipy's solver, loaded without the rest of scipy.optimize, whose import outlasts scoring a corpus."""
    import scipy

    spec = PathFinder.find_spec("scipy.optimize._lsap", [str(Path(scipy.__file__).with_name("optimize"))])
    if spec and spec.loader:
        module = module_from_spec(spec)
        spec.loader.exec_module(module)
    else:  # the module is private, so a later scipy may move it
        module = import_module("scipy.optimize")
    solver: Callable[[Floats], Any] = module.linear_sum_assignment
    return solver
