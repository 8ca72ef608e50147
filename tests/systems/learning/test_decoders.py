from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from harness.systems.learning.decoders import gain, greedy, link_best, link_first, transitive_closure
from harness.systems.learning.pairs import Pairs
from harness.systems.pairwise.exact import exact
from tests.support.pairwise import graph, groups

AMPLE = 10**9


def random_graph(seed, size, signs=False):
    rng = np.random.default_rng(seed)
    density = rng.uniform(0.4, 1)
    edges = [(b, a, rng.normal(0.2)) for a, b in combinations(range(size), 2) if rng.random() < density]
    pairs, weights = graph(*edges)
    return pairs, np.sign(weights) if signs else weights


def partitions(size):
    found = [[]]
    for _ in range(size):
        found = [[*start, entity] for start in found for entity in range(max(start, default=-1) + 2)]
    return np.array(found)


def test_link_first_takes_the_closest_and_link_best_the_most_confident():
    edges = graph((3, 0, 5), (3, 1, 1), (3, 2, -1), (3, 4, 2))
    assert groups(link_first(5, *edges)) == [[0], [1, 3], [2], [4]]
    assert groups(link_best(5, *edges)) == [[0, 3], [1], [2], [4]]


def test_link_first_looks_forward_only_when_nothing_precedes():
    assert groups(link_first(4, *graph((1, 0, 0), (1, 3, 9), (1, 2, 1)))) == [[0], [1, 2], [3]]


def test_links_are_closed_transitively_but_greedy_heeds_the_negative_pair():
    edges = graph((1, 0, 3), (2, 1, 2), (2, 0, -4))
    assert groups(link_best(3, *edges)) == [[0, 1, 2]]
    assert groups(greedy(3, *edges)) == [[0, 1], [2]]


@pytest.mark.parametrize("size", [0, 2])
def test_no_pairs(size):
    alone = [[mention] for mention in range(size)]
    assert all(groups(decoder(size, *graph())) == alone for decoder in (link_first, link_best, greedy))
    assert groups(exact(size, *graph(), AMPLE).entities) == alone


@pytest.mark.parametrize("seed", range(20))
def test_greedy_is_algorithm_1(seed):
    pairs, weights = random_graph(seed, 12)
    entities = np.arange(12)
    while True:
        merged = [np.where(entities == b, a, entities) for a, b in combinations(np.unique(entities), 2)]
        best = max(merged, key=lambda option: gain(option, pairs, weights), default=entities)
        if gain(best, pairs, weights) <= gain(entities, pairs, weights):
            break
        entities = best
    assert groups(greedy(12, pairs, weights)) == groups(entities)


@pytest.mark.parametrize("signs", [False, True])
def test_exact_equals_brute_force(signs):
    every, improved = partitions(8), 0
    for seed in range(40):
        pairs, weights = random_graph(seed, 8, signs)
        optimum = ((every[:, pairs.anaphors] == every[:, pairs.antecedents]) @ weights).max()
        solution = exact(8, pairs, weights, AMPLE)
        assert gain(solution.entities, pairs, weights) == solution.gain == pytest.approx(optimum)
        assert solution.unproven_components == 0
        improved += solution.gain > solution.greedy_gain + 1e-6
    assert improved


def test_exact_closes_the_gap_of_a_fractional_relaxation():
    # A star whose leaves repel each other: half of every spoke, worth 2, satisfies all triangles.
    star = [(leaf, 0, 1) for leaf in range(1, 5)] + [(b, a, -5) for a, b in combinations(range(1, 5), 2)]
    assert exact(5, *graph(*star), AMPLE)[1:] == (1, 1, 1, 0)


def test_out_of_work_exact_keeps_greedys_answer_and_says_so():
    edges = graph((1, 0, 3), (2, 0, 2), (3, 0, 2), (3, 2, 0.1), (2, 1, -9), (3, 1, -9), (5, 4, 1))
    limited, full = exact(6, *edges, 1), exact(6, *edges, AMPLE)
    assert groups(limited.entities) == groups(greedy(6, *edges)) == [[0, 1], [2, 3], [4, 5]]
    assert (limited.components, limited.unproven_components) == (2, 1)
    assert groups(full.entities) == [[0, 2, 3], [1], [4, 5]]
    assert (full.gain, full.greedy_gain, full.unproven_components) == pytest.approx((5.1, 4.1, 0))


@given(st.lists(st.tuples(st.integers(0, 29), st.integers(0, 29)), max_size=40))
def test_the_closure_numbers_scipys_components_by_their_first_mentions(links):
    ends = np.array(links, np.int64).reshape(-1, 2).T
    _, theirs = connected_components(coo_array((np.ones(len(links)), tuple(ends)), (30, 30)), directed=False)
    assert transitive_closure(30, Pairs(*ends)).tolist() == list(map(theirs.tolist().index, theirs))
