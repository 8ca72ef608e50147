from types import SimpleNamespace

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from harness.scorers.matching import assignment


def random_edges(seed, whole):
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, 25, 2)
    matrix = (rng.integers(1, 4, shape) if whole else rng.random(shape)) * (
        rng.random(shape) < rng.random() / 2
    )
    matrix[0, 0] = 1
    rows, columns = np.nonzero(matrix)
    return matrix, rows, columns, matrix[rows, columns].astype(float)


@pytest.mark.parametrize("limit", [2000, 8, 1])
@pytest.mark.parametrize("whole", [True, False])
def test_the_pairing_is_optimal_at_any_size(limit, whole, monkeypatch):
    monkeypatch.setattr(assignment, "DENSE_LIMIT", limit)
    for seed in range(40):
        matrix, rows, columns, weights = random_edges(seed, whole)
        chosen = assignment.best_edges(rows, columns, weights, np.zeros_like(rows))
        assert len(set(rows[chosen])) == len(set(columns[chosen])) == len(chosen)
        assert weights[chosen].sum() == pytest.approx(matrix[linear_sum_assignment(-matrix)].sum())


def test_ties_fall_as_scipy_leaves_them_on_the_whole_matrix():
    for seed in range(40):
        matrix, rows, columns, weights = random_edges(seed, whole=True)
        chosen = assignment.solve(rows, columns, weights, matrix.shape)
        wanted = {cell for cell in zip(*linear_sum_assignment(-matrix), strict=True) if matrix[cell]}
        assert set(zip(rows[chosen], columns[chosen], strict=True)) == wanted


def _refuse():
    raise OSError("the library could not be loaded")


@pytest.mark.parametrize(
    "load",
    [
        _refuse,
        SimpleNamespace,
        lambda: SimpleNamespace(linear_sum_assignment=lambda costs, new_argument: None),
    ],
    ids=["fails to load", "lacks the solver", "takes other arguments"],
)
def test_the_public_solver_stands_in_for_a_changed_private_one(load, monkeypatch):
    monkeypatch.setattr(assignment, "_compiled_solver", load)
    assert assignment.linear_sum_assignment.__wrapped__() is linear_sum_assignment
