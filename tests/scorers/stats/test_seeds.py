"""Seeds, datasets and the correction for many comparisons. benchmarks/error_rates.py has longer trials."""

from dataclasses import replace

import numpy as np
import pytest

from harness.findings.comparison import rank
from harness.scorers.stats.randomization import max_t
from harness.scorers.stats.resampling import Resampling
from tests.support.simulated_systems import simulate


def ranked(systems, seed=0, macro=False):
    return rank(systems, ["muc"], Resampling(resamples=200, seed=seed), macro=macro)["muc"]


def finds_any(ranking):
    return any(ranking.clearly_better(pair.a, pair.b) for pair in ranking.comparisons)


@pytest.mark.parametrize("seeds", [(2, 2), (3, 3), (5, 5), (1, 5), (1, 1, 3, 5)])
def test_equal_systems_with_noisy_seeds_are_seldom_called_different(seeds):
    assert np.mean([finds_any(ranked(simulate(trial, seeds), trial)) for trial in range(100)]) <= 0.08


def test_the_same_systems_are_often_called_different_if_their_seeds_are_ignored():
    assert np.mean([finds_any(ranked(simulate(trial, (1, 1)), trial)) for trial in range(40)]) > 0.2


def test_a_real_lead_is_found():
    rankings = [ranked(simulate(trial, (5, 5), skills=(0.6, 0)), trial) for trial in range(20)]
    assert sum(ranking.clearly_better("s0", "s1") == "s0" for ranking in rankings) >= 18


@pytest.mark.parametrize(("seeds", "least"), [((2, 2), 7), ((3, 3), 10)])
def test_a_plain_lead_is_found_with_few_steady_seeds(seeds, least):
    rankings = [ranked(simulate(trial, seeds, skills=(0.8, 0), noise=0.02), trial) for trial in range(10)]
    assert sum(ranking.clearly_better("s0", "s1") == "s0" for ranking in rankings) >= least


def test_a_score_is_the_mean_of_its_seeds():
    systems = simulate(0, (4, 1))
    values = [seed.headline("muc") for seed in systems["s0"]]
    scores = ranked(systems).scores
    assert (scores["s0"].value, scores["s0"].sd) == pytest.approx((np.mean(values), np.std(values, ddof=1)))
    assert (scores["s0"].seeds, scores["s1"].seeds, scores["s1"].sd) == (4, 1, None)


def test_seeds_that_are_all_alike_change_nothing():
    systems = simulate(0, (1, 1), datasets=(7,))
    [single] = ranked(systems).comparisons
    [tripled] = ranked({name: seeds * 3 for name, seeds in systems.items()}).comparisons
    assert (tripled.p, tripled.exact, tripled.interval) == (single.p, True, pytest.approx(single.interval))


def test_documents_are_drawn_within_their_dataset():
    [scores] = simulate(0, (1,), datasets=(3, 9))["s0"]
    counts = np.array([[1, 10, 1, 10]] * 3 + [[9, 10, 9, 10]] * 9, float)
    systems = {"one": replace(scores, counts={"muc": counts})}
    for macro, expected in ((True, 50), (False, 70)):
        score = ranked(systems, macro=macro).scores["one"]
        assert (score.value, *score.interval) == pytest.approx([expected] * 3)


def test_a_measure_gets_the_same_draws_whatever_else_is_asked():
    systems = simulate(0, (3, 3, 2), datasets=(150, 150))
    alone = rank(systems, ["muc"], macro=True)["muc"]
    among = rank(systems, ["muc:recall", "muc", "muc:precision"], macro=True)["muc"]
    for one, other in zip(alone.comparisons, among.comparisons, strict=True):
        assert (one.p_adjusted, *one.interval) == pytest.approx((other.p_adjusted, *other.interval))


def test_max_t_charges_for_independent_pairs_and_not_for_copies():
    chance = abs(np.random.default_rng(0).normal(size=(20_000, 3)))
    observed, margins = np.array([1.96, 1.96, 1.96]), np.ones(3)
    assert max_t(observed, chance, margins) == pytest.approx([1 - 0.95**3] * 3, abs=0.01)
    assert max_t(observed, chance[:, [0, 0, 0]], margins) == pytest.approx([0.05] * 3, abs=0.01)
    assert max_t(np.array([9, 9, 1.96]), chance, margins)[2] == pytest.approx(0.05, abs=0.01)


@pytest.mark.parametrize("trial", range(10))
def test_intervals_stay_in_range(trial):
    ranking = ranked(simulate(trial, (2, 2), skills=(3, -3), noise=1, datasets=(2,)))
    assert all(0 <= score.interval[0] <= score.interval[1] <= 100 for score in ranking.scores.values())
    [pair] = ranking.comparisons
    assert -100 <= pair.interval[0] <= pair.delta <= pair.interval[1] <= 100
