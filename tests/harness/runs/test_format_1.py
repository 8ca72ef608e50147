"""A run of format 1, as a file and in a store. Users' baselines depend on all that is pinned here."""

import json
from pathlib import Path

import pytest
from msgspec import structs

import harness
from harness.reports.papers import report_tables
from harness.runs.reading import read_run
from harness.runs.store import Store
from harness.scorers.measures import value_of
from harness.scorers.scorer import Scorer

FOLDER = Path(__file__).parents[2] / "fixtures" / "format1"
FILE, KEY, STORE = FOLDER / "run.json", FOLDER / "key.conllu", Store(FOLDER / "store")
FINGERPRINT = "0827547fdb5b"
FIGURES = {
    "hobbs": {"pronouns": 91.666667, "conll": None},
    "head-match": {
        "muc": 48.0,
        "blanc": 31.791790,
        "conll": 37.562075,
        "ace": 53.419509,
        "pronouns": 15.384615,
    },
    "greedy": {
        "b3": 69.654473,
        "lea": 67.155951,
        "conll": 73.479836,
        "ace": 78.747051,
        "pronouns": 83.720930,
    },
}


@pytest.mark.parametrize("system", FIGURES)
def test_the_counts_give_the_same_figures(system):
    scores = read_run(FILE).scores(system)
    assert {measure: value_of(scores, measure) for measure in FIGURES[system]} == pytest.approx(
        FIGURES[system]
    )


def test_the_key_keeps_its_fingerprint():
    assert read_run(FILE).corpus.fingerprint == harness.score(KEY, KEY).fingerprint == FINGERPRINT


def test_the_stored_text_and_predictions_still_score():
    run = STORE.find("format-1")
    assert run == read_run(FILE)
    scorer, predictions = Scorer(run.settings.protocol), STORE.predictions(run, "greedy")
    for name, document in STORE.key(run).items():
        scorer.add(document, predictions[name])
    scores = scorer.result(warn=False)
    assert scores.fingerprint == FINGERPRINT
    assert scores.headline("conll") == pytest.approx(FIGURES["greedy"]["conll"])
    assert STORE.explanations(run, "hobbs").keys() == predictions.keys()


def test_it_serves_as_a_baseline():
    run = read_run(FILE)
    assert harness.check(FILE, structs.replace(run, id="another"), 0).passed
    swapped = structs.replace(run, systems=run.systems | {"hobbs": run.systems["head-match"]})
    assert [(own.system, own.metric) for own in harness.check(FILE, swapped, 0).regressions] == [
        ("hobbs", "pronouns")
    ]


def test_a_new_evaluation_is_comparable(cli):
    result = cli("evaluate", "--test", KEY, "--system", "hobbs=nearest", "--baseline", FILE, "--json")
    missing = {
        own["system"] for own in json.loads(result.stdout)["regressions"] if own["status"] == "missing"
    }
    assert (result.exit_code, missing) == (1, {"head-match", "greedy"})


def test_errors_of_a_stored_pronoun_resolver(cli, monkeypatch):
    monkeypatch.setenv("HARNESS_HOME", str(STORE.root))
    printed = json.loads(cli("errors", "--run", "format-1", "--system", "hobbs", "--json").stdout)
    assert (printed["errors"], printed["links"]["missed"]) == ({}, 42 - 30)


def test_the_papers_tables(cli):
    run = read_run(FILE)
    tables = {table.title.partition(":")[0]: table for table in report_tables(run)}
    assert tables["CANDEL Table 2"].rows[-1] == ["all types", *[pytest.approx(91.666667)] * 3, 24]
    assert [row[0] for row in tables["CANDEL Table 3"].rows] == ["hobbs"]
    assert tables["Zelenko et al. Table 3"].rows == [["LR", "", "", pytest.approx(78.747051)]]
    assert "| greedy | 73.48 |" in cli("report", FILE).stdout
    assert r"LR &  &  & 78.75 \\" in cli("report", FILE, "--format", "latex").stdout


def test_systems_with_the_same_patterns_share_a_table():
    run = read_run(FILE)
    pattern = {"pattern": "#P +hS -N", "origin": "S", "positives": 3, "negatives": 1}
    candel = structs.replace(
        run.systems["hobbs"], description={"pronoun_types": {"reflexive": {"patterns": [pattern]}}}
    )
    tables = report_tables(structs.replace(run, systems={"one": candel, "two": candel}))
    [table] = (table for table in tables if "Table 1" in table.title)
    assert table.rows == (("reflexive", "#P +hS -N", "S", 3, 1),)
    assert table.title.endswith("one and two")
