import tracemalloc
from itertools import product

import numpy as np
import pytest

from corefio import InputError
from harness.findings.comparison import rank
from harness.scorers.measures import parse_measures, title_of, value_of
from harness.scorers.protocol import ScoringProtocol
from harness.scorers.scores import Scores
from harness.scorers.signature import Signature
from harness.scorers.stats.resampling import student_quantile
from harness.scorers.stats.significance import Resampling, differences

QUICK = Resampling(resamples=400)


def scores_of(rows, metric="muc"):
    return Scores(
        scoring=Signature(protocol=ScoringProtocol(name="conll2012"), key="key"),
        documents=tuple(map(str, range(len(rows)))),
        genres=("",) * len(rows),
        counts={metric: np.array(rows, float)},
    )


def systems(documents, *skills, seed=0):
    """Documents differ in size and difficulty, as real ones do."""
    random = np.random.default_rng(seed)
    links = random.lognormal(4, 0.8, documents).astype(int) + 3
    ease = random.normal(0.8, 0.5, documents)
    for skill in skills:
        chance = 1 / (1 + np.exp(-ease - skill - random.normal(0, 0.3, documents)))
        right, wrong = random.binomial(links, chance), random.binomial(links, 0.7 * (1 - chance))
        yield scores_of(np.column_stack([right, links, right, right + wrong]))


def compare_scores(named, resampling=QUICK):
    return rank(named, ["muc"], resampling)["muc"].comparisons


def compared(a, b, resampling=QUICK):
    [comparison] = compare_scores({"a": a, "b": b}, resampling=resampling)
    return comparison


def enumerated_p(a, b):
    def f1(rows):
        right, wanted, _, given = np.sum(rows, axis=0)
        return 2 * right / (wanted + given)

    one, two = a.counts["muc"], b.counts["muc"]
    swaps = (np.array(swap)[:, None] for swap in product([False, True], repeat=len(one)))
    deltas = [abs(f1(np.where(swap, one, two)) - f1(np.where(swap, two, one))) for swap in swaps]
    return np.mean(np.array(deltas) >= deltas[0] - 1e-12)


@pytest.mark.parametrize("documents", [1, 2, 5, 8])
def test_p_is_exact_on_few_documents(documents):
    a, b = systems(documents, 0, 0.2, seed=documents)
    assert compared(a, b).exact
    assert compared(a, b).p == enumerated_p(a, b)


def test_random_swaps_agree_with_enumeration():
    a, b = systems(13, 0, 0.2)
    found = compared(a, b, Resampling(resamples=8000))
    assert not found.exact
    assert found.p == pytest.approx(enumerated_p(a, b), abs=0.015)


@pytest.mark.parametrize("documents", [10, 30])
def test_equal_systems_are_told_apart_one_time_in_twenty(documents):
    rejected = [compared(*systems(documents, 0, 0, seed=seed)).p <= 0.05 for seed in range(800)]
    assert np.mean(rejected) == pytest.approx(0.05, abs=0.02)


@pytest.mark.parametrize("documents", [8, 30])
def test_intervals_cover_as_often_as_they_claim(documents):
    one, two = (value_of(scores, "muc") for scores in systems(200_000, 0, 0.2, seed=10**6))
    covered = []
    for seed in range(800):
        a, b = systems(documents, 0, 0.2, seed=seed)
        alone, paired = (
            rank({"a": a}, ["muc"], QUICK)["muc"].scores["a"].interval,
            differences(a, b, ["muc"], QUICK)["muc"].interval,
        )
        covered.append([alone[0] <= one <= alone[1], paired[0] <= two - one <= paired[1]])
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.025)


def test_identical_systems():
    [a] = systems(30, 0)
    found = compared(a, a)
    assert (found.p, found.delta, found.interval, found.ties, found.note) == (1, 0, (0, 0), 30, None)


def test_the_order_of_a_pair_only_changes_signs():
    a, b = systems(40, 0, 0.2)
    forward, backward = compared(a, b), compared(b, a)
    assert forward.delta == -backward.delta > 0
    assert forward.interval == pytest.approx([-end for end in reversed(backward.interval)])
    assert (forward.p, forward.wins, forward.losses) == (backward.p, backward.losses, backward.wins)
    assert forward.wins > forward.losses


def test_the_seed_decides_and_other_systems_do_not():
    a, b, c = systems(40, 0, 0.05, 0.1)
    among_three = compare_scores({"a": a, "b": b, "c": c}, resampling=QUICK)[0]
    assert (among_three.p, among_three.interval) == (compared(a, b).p, pytest.approx(compared(a, b).interval))
    assert compared(a, b, Resampling(400, seed=1)).interval != compared(a, b).interval


def test_too_few_documents_are_said():
    assert compared(*systems(1, 0, 1)).interval is None
    assert "too few documents to test" in compared(*systems(5, 0, 1)).note
    assert compared(*systems(6, 0, 1)).note is None
    same = [[1, 2, 1, 2]] * 20
    assert "too few documents differ" in compared(scores_of(same), scores_of([[2, 2, 2, 2], *same[1:]])).note


def test_documents_without_pronouns_do_not_count_as_failures():
    rows = [[0] * 6] * 20 + [[1] * 6] * 2
    for documents, expected in ((rows, (100, (100, 100))), (rows[:20], (None, None))):
        found = rank({"a": scores_of(documents, "pronouns")}, ["pronouns"])["pronouns"].scores["a"]
        assert (found.value, found.interval) == expected


def test_memory_is_bounded():
    a, b = systems(50_000, 0, 0)
    tracemalloc.start()
    compared(a, b)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 80e6  # all the weights at once would take 160 MB


@pytest.mark.parametrize(
    ("share", "freedom", "tabulated"),
    [(0.975, 1, 12.706), (0.995, 1, 63.657), (0.975, 2, 4.303), (0.95, 5, 2.015), (0.975, 100, 1.984)],
)
def test_student_quantile(share, freedom, tabulated):
    assert student_quantile(share, freedom) == pytest.approx(tabulated, abs=5e-4)


def test_student_quantile_takes_a_fraction_of_a_degree_of_freedom():
    assert student_quantile(0.975, 2) < student_quantile(0.975, 1.5) < student_quantile(0.975, 1)


def test_measures():
    assert list(map(str, parse_measures("MUC:f1, bcub:recall,muc,ace/PER"))) == [
        "muc",
        "b3:recall",
        "ace/PER",
    ]
    assert title_of("pronouns/third_person:precision") == "Pronouns (third person) precision"
    with pytest.raises(InputError, match="no metric"):
        parse_measures("mcu")
    with pytest.raises(InputError, match="no figure called value"):
        value_of(next(systems(2, 0)), "muc:value")


def test_other_documents_are_refused():
    with pytest.raises(InputError, match="same documents"):
        compared(*systems(3, 0), *systems(4, 0))
