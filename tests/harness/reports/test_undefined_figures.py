"""A figure with nothing to divide by is n/a for readers, and the official 0 for programs."""

import csv
import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

import harness
from harness.reports.panels import decoders, documents, history, overview
from harness.reports.panels.selection import OpenRun, Selection
from harness.reports.runs import run_tables
from harness.reports.scores import for_tables
from harness.runs.store import Store
from harness.scorers.metrics import METRICS
from tests.support.conll_files import RIGHT, write_conll
from tests.support.runs import conll

UNLINKED, EMPTY = "(1) - (2) (3) - (4) -", "- - - - - - -"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_conll("key", RIGHT, EMPTY)
    write_conll("unlinked", UNLINKED, EMPTY)
    write_conll("empty", EMPTY, EMPTY)


def figures(text, title):
    [line] = [line for line in text.splitlines() if line.lstrip("| ").startswith(title)]
    return re.findall(r"n/a|\d+\.\d\d", line)


@pytest.mark.parametrize("output", ["table", "markdown", "latex"])
def test_no_link_has_no_precision_but_a_true_zero_for_recall_and_f1(cli, output):
    assert figures(cli("score", "key", "unlinked", "--format", output).stdout, "MUC") == [
        "0.00",
        "n/a",
        "0.00",
    ]


def test_a_slice_with_nothing_in_it(cli):
    printed = cli("score", "key", "unlinked", "--by", "document").stdout
    assert set(figures(printed, "(story1)")) == {"n/a"}
    assert "n/a" not in figures(printed, "(story0)")


def test_programs_get_the_official_zero(cli):
    assert json.loads(cli("score", "key", "unlinked", "--json").stdout)["metrics"]["muc"]["precision"] == 0
    rows = csv.DictReader(cli("score", "key", "unlinked", "--format", "csv").stdout.splitlines())
    assert {row["metric"]: row for row in rows}["muc"]["precision"] == "0.0"
    assert "Precision: 0.00" in cli("corefud-scorer", "key", "unlinked", "-m", "muc").stdout
    assert type(harness.score("key", "unlinked", warn=False)["muc"]["precision"]) is float


def test_compare(cli):
    arguments = ("compare", "key", "key", "unlinked", "--metrics", "muc:precision")
    alone, pairs = cli(*arguments).stdout.split("\n\n")
    assert figures(alone, "MUC precision  unlinked") == ["n/a", "n/a"]
    assert figures(pairs, "key  ")[:2] == ["n/a", "n/a"]
    assert "-100.0" in cli(*arguments, "--format", "csv").stdout
    assert json.loads(cli(*arguments, "--json").stdout)["systems"]["unlinked"]["muc:precision"]["value"] == 0


def test_errors(cli):
    write_conll("singletons", UNLINKED)
    assert "CoNLL F1 is n/a" in cli("errors", "singletons", "singletons", "--singletons", "drop").stdout
    assert "CoNLL F1 is 0.00" in cli("errors", "key", "empty").stdout


def test_evaluate(cli):
    printed = cli("evaluate", "--test", "key", "--system", "mine=predictions:unlinked").stdout
    clustering = printed.split("Pronouns")[0]
    [header] = [line for line in clustering.splitlines() if line.startswith("System")]
    shown = dict(zip(re.split(r" {2,}", header)[1:], figures(clustering, "mine"), strict=True))
    assert (shown["MUC P"], shown["MUC R"], shown["MUC"]) == ("n/a", "0.00", "0.00")
    assert shown["Mentions"] == "100.00"  # ready predictions chose their own mentions


def test_pages_and_their_downloads(cli):
    cli("score", "key", "unlinked", "--label", "run")
    selection = Selection(OpenRun(Store().find("run"), Store()))
    ranking = documents.ranking(selection, "response")
    assert ranking.texts[-1][-1] == "n/a"
    assert ranking.render("csv").endswith(",0.0")


def test_a_leaderboard_draws_no_bar_for_it(cli):
    write_conll("singletons", UNLINKED, UNLINKED)
    cli("score", "singletons", "singletons", "--label", "run")
    panel = overview.leaderboard_panel(Selection(OpenRun(Store().find("run"), Store())), "muc")
    assert panel.table.texts[1][1:3] == ["n/a", "n/a"]
    assert panel.charts[0].data.empty


entities = st.lists(st.integers(0, 2), max_size=4).map(
    lambda labels: [[(at, at) for at, given in enumerate(labels) if given == label] for label in set(labels)]
)


@given(entities, entities)
def test_marking_changes_no_figure(key, response):
    scorer = harness.Scorer(metrics="mentions,muc,b3,ceaf_e,blanc,lea,conll")
    scorer.add(key, response)
    scores = scorer.result(warn=False)
    for name, counts in scores.counts.items():
        official = METRICS[name].score(np.sum(counts, axis=0))
        assert for_tables(scores)[name] == {field: float(value) for field, value in official.items()}


@pytest.mark.parametrize(("key", "shown"), [("unlinked", "n/a"), ("key", "0.00")])
def test_history_tells_a_true_zero_from_nothing_to_count(key, shown):
    run = harness.run_from_files(key, {"mine": "unlinked"}).run
    assert figures(history.history_panel(run, [run], "muc").table.render(), run.id) == [shown]


def test_winobias_tells_a_true_zero_from_nothing_to_count():
    write_conll("four", RIGHT, EMPTY, RIGHT, RIGHT)
    write_conll("answers", RIGHT, EMPTY, RIGHT, EMPTY)
    run = harness.run_from_files("four", {"mine": "answers"}).run
    run = structs.replace(run, genres=("type1-pro", "type1-anti", "type2-pro", "type2-anti"))
    [table] = [table for table in run_tables(run) if table.title.startswith("Gender stereotypes")]
    assert table.texts[1:] == [
        ["mine", "type1", "100.00", "n/a", "n/a"],
        ["mine", "type2", "100.00", "0.00", "100.00"],
    ]


def test_cross_validation_with_no_link_to_count(tmp_path):
    unlinked = [conll((name, UNLINKED), word=name) for name in "abc"]
    (tmp_path / "singletons").write_text("".join(unlinked))
    run = harness.evaluate(["link-first"], train="singletons", test="key")
    table = decoders.ratio_panel(Selection(OpenRun(run, Store()))).table
    column = table.header.index("MUC recall")
    assert {row[column] for row in table.texts[1:]} == {"n/a"}
