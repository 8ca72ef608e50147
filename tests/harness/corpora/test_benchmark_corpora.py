"""LitBank, GAP and WinoBias: their splits, and how they are run."""

import json
from collections import Counter

import pytest

import harness
from harness.corpora import Corpus
from harness.corpora.winobias import stereotype_gaps
from harness.storage.folders import shipped
from tests.support.spacy_model import with_spacy  # noqa: F401


@pytest.fixture
def corpora(shared, monkeypatch):
    monkeypatch.setenv("HARNESS_DATA", str(shared / "corpora"))


@pytest.fixture
def shortened(corpora, with_spacy, monkeypatch):  # noqa: F811
    """Keep every nth document of each split."""

    def shorten(step):
        whole = Corpus.documents
        monkeypatch.setattr(Corpus, "documents", lambda *arguments: whole(*arguments)[::step])

    return shorten


def evaluated(cli, *options):
    result = cli("evaluate", "--split", "dev", "--train", shipped("sample") / "dev.conllu", *options)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_litbanks_ten_test_folds_hold_each_novel_once(corpora):
    litbank = Corpus.named("litbank")
    novels = [novel for fold in range(10) for novel in litbank.documents("test", fold)]
    assert len({novel.id for novel in novels}) == len(novels) == 100
    assert sum(len(novel.mentions) for novel in novels) == 29_103


def test_litbank_is_parsed_and_keeps_its_singletons(cli, shortened):
    shortened(10)
    run = json.loads(evaluated(cli, "--corpus", "litbank", "--system", "head-match", "--json"))
    assert {"syntax:spacy", "singletons:keep", "mentions:gold"} <= set(run["signature"].split("|"))
    assert run["systems"]["head-match"]["metrics"]["mentions"]["f1"] == 100


def test_gap_is_scored_by_gender_from_chains(cli, shortened):
    shortened(100)
    run = json.loads(evaluated(cli, "--corpus", "gap", "--system", "hobbs", "--json"))
    metrics = run["systems"]["hobbs"]["metrics"]
    assert run["corpus"]["documents"] == 20
    assert metrics["gap_bias"]["ratio"] == pytest.approx(
        metrics["gap_feminine"]["f1"] / metrics["gap_masculine"]["f1"]
    )


def test_winobias_reports_each_types_gap(cli, shortened):
    shortened(99)
    report = evaluated(cli, "--corpus", "winobias", "--system", "nearest")
    assert "singletons:drop" in report
    rows = report.partition("Gender stereotypes")[2].splitlines()[4:6]
    assert [row.split()[:2] for row in rows] == [["nearest", "type1"], ["nearest", "type2"]]


def test_a_system_right_only_with_the_stereotype_has_the_whole_gap(corpora):
    keys = Corpus.named("winobias").documents("dev")
    assert set(Counter(key.genre for key in keys).values()) == {396}
    scorer = harness.Scorer()
    for key in keys[::50]:
        scorer.add(key, [] if key.genre == "type1-anti" else key.entities)
    assert stereotype_gaps(scorer.result(warn=False)) == {
        "type1": {"pro": 100, "anti": 0, "gap": 100},
        "type2": {"pro": 100, "anti": 100, "gap": 0},
    }


@pytest.mark.parametrize("name", ["gap", "winobias"])
def test_gold_mentions_that_give_the_answer_away_are_refused(cli, name):
    result = cli("evaluate", "--corpus", name, "--mentions", "gold")
    assert result.exit_code == 2
    assert "give the answers away" in result.stderr
