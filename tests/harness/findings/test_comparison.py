from dataclasses import replace

import numpy as np
import pytest

from harness.findings.comparison import rank
from harness.findings.comparison_verdict import verdict_on
from harness.reports.significance import leaderboard_table
from harness.scorers.stats.resampling import Resampling
from tests.support.simulated_systems import simulate


def ranked(skills, documents=30, **options):
    systems = simulate(1, (1,) * len(skills), skills=skills, noise=0, datasets=(documents,))
    return rank(systems, ["muc"], Resampling(resamples=1000), **options)["muc"]


def with_counts(metric, **rows):
    [scores] = simulate(0, (1,), datasets=(8,))["s0"]
    systems = {name: replace(scores, counts={metric: np.array(own, float)}) for name, own in rows.items()}
    return rank(systems, [metric])[metric]


def test_a_real_lead():
    ranking = ranked((0, 1))
    verdict = verdict_on(ranking)
    assert (verdict.outcome, verdict.leader, verdict.rival) == ("real", "s1", "s0")
    assert verdict.lead == pytest.approx(ranking.value("s1") - ranking.value("s0"))
    assert f"{verdict.lead:.2f} ahead of s0, and that lead is real" in verdict.sentence


def test_a_lead_that_could_be_chance_still_names_who_is_beaten():
    verdict = verdict_on(ranked((0, 0, -1)))
    assert (verdict.outcome, verdict.clearly_ahead_of) == ("could be chance", ("s2",))
    assert verdict.sentence.endswith("is clearly ahead of s2.")


def test_a_baseline_is_the_rival():
    assert verdict_on(ranked((-1, 0, 1), against="s0")).rival == "s0"


def test_two_documents_still_say_who_wins_them():
    ranking = ranked((0, 2), documents=2)
    assert verdict_on(ranking).outcome == "too few documents"
    assert "wins 2 of the 2 documents" in verdict_on(ranking).sentence
    assert leaderboard_table(ranking).rows[1][-1] == "2 of 2"


def test_level_systems_and_a_single_one():
    rows = [[1, 2, 1, 2]] * 8
    assert verdict_on(with_counts("muc", a=rows, b=rows)).sentence == "a and b are level on MUC F1 at 50.00."
    assert verdict_on(with_counts("muc", a=rows)).sentence == "a scores 50.00 on MUC F1."
    assert verdict_on(with_counts("muc", a=[[0] * 4] * 8)).outcome == "undefined"


def test_too_few_instances():
    right, none = [[1] * 6], [[0] * 6]
    verdict = verdict_on(with_counts("pronouns", a=right * 2 + none * 6, b=right * 2 + none * 6))
    assert verdict.outcome == "too few instances"


def test_a_pair_reads_the_same_from_either_side():
    ranking = ranked((0, 0.2, 0.4))
    forward, backward = ranking.between("s0", "s2"), ranking.between("s2", "s0")
    assert (forward.delta, forward.wins, forward.p_adjusted) == (
        -backward.delta,
        backward.losses,
        backward.p_adjusted,
    )
    assert forward.interval == (-backward.interval[1], -backward.interval[0])
