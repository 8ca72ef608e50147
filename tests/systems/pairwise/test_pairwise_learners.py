from math import log

import numpy as np
import pytest

from harness.systems.pairwise.examples import Generation, generate
from harness.systems.pairwise.learners import LogisticRegression, VotedPerceptron
from tests.support.pairwise import sample


@pytest.fixture(scope="module")
def examples():
    return generate(sample("train", 4), Generation("exhaustive", 10, False, False))


def perceptron_history(matrix, labels, ratio, epochs):
    """The weights after each example."""
    weights, history = np.zeros(matrix.shape[1]), []
    for row, label in list(zip(matrix.toarray(), labels, strict=True)) * epochs:
        if (1 if label else -1) * (weights @ row) <= 0:
            weights = weights + (ratio if label else -1) * row
        history.append(weights)
    return np.array(history)


def test_the_vote_and_the_average_are_those_of_the_textbook_perceptron(examples):
    matrix, labels, _ = examples.samples[0]
    history = perceptron_history(matrix, labels, 3, 2)
    [voted], [averaged] = (VotedPerceptron(2, vote).train(examples, [3]) for vote in (True, False))
    assert voted.voters[0].vote(matrix) == pytest.approx(np.sign(matrix @ history.T).mean(axis=1))
    assert averaged.weights[examples.space.blocks()[0]] == pytest.approx(history.mean(axis=0), abs=1e-2)


def test_a_cost_ratio_shifts_every_log_odds_alike(examples):
    even, costly = LogisticRegression(0.3).train(examples, [1, 4])
    for (matrix, _, _), block in zip(examples.samples, examples.space.blocks(), strict=True):
        assert matrix @ (costly.weights - even.weights)[block] == pytest.approx(log(4), abs=1e-3)


@pytest.mark.parametrize("learner", [LogisticRegression(0.3), VotedPerceptron(2, False)])
def test_held_out_documents_teach_nothing(examples, learner):
    [some], [none] = (learner.train(examples, [1], held_out) for held_out in (range(3), range(4)))
    assert some.weights.any() and not none.weights.any()


def test_greedy_gets_scores_from_logistic_regression_and_signs_from_the_perceptron():
    scores = np.array([-2.5, 0, 0.1])
    assert LogisticRegression(1).pair_weights(scores).tolist() == [-2.5, 0, 0.1]
    assert VotedPerceptron(1, False).pair_weights(scores).tolist() == [-1, 0, 1]
