"""Baselines of format 1 were made under other defaults, and gate new runs all the same."""

import json
from pathlib import Path

import pytest
from msgspec import structs
from pytest import approx

import harness
from harness.runs.comparable import as_baseline_scored, can_gate, is_comparable
from harness.runs.reading import read_run

FIXTURES = Path(__file__).parents[2] / "fixtures"
KEY, FOLDER = FIXTURES / "format1" / "key.conllu", FIXTURES / "format1-baselines"
RESPONSE, BASELINE = FOLDER / "response.jsonl", FOLDER / "default.json"


def new_run(response=RESPONSE, **options):
    return harness.run_from_files(KEY, {"response": response}, **options).run


def headlines(run):
    return [run.scores("response").headline(name) for name in ("conll", "ace")]


@pytest.mark.parametrize("path", [*sorted(FOLDER.glob("*.json")), FIXTURES / "format1" / "run.json"])
def test_an_old_run_keeps_its_signature_and_survives_being_written_again(path, tmp_path):
    run = read_run(path)
    assert str(run.scoring) == run.signature == json.loads(path.read_text())["signature"]
    (tmp_path / "again.json").write_text(run.to_json())
    assert read_run(tmp_path / "again.json") == run


def test_an_old_run_knows_its_unanswered_documents():
    assert read_run(BASELINE).systems["response"].unanswered == ()
    run = read_run(FOLDER / "unanswered.json")
    answered = json.loads(RESPONSE.read_text().splitlines()[0])["doc_key"]
    assert set(run.systems["response"].unanswered) == set(run.documents) - {answered} != set()


def test_a_new_run_holds_the_counts_that_the_baseline_has():
    baseline, run = read_run(BASELINE), new_run()
    assert headlines(run) == approx([74.55, 69.28], abs=0.01)
    assert headlines(baseline) == approx([74.03, 28.26], abs=0.01)
    rescored = as_baseline_scored(baseline, run)
    assert rescored.systems["response"].counts == baseline.systems["response"].counts
    assert rescored.systems["response"].metrics == baseline.systems["response"].metrics
    assert can_gate(baseline, run) and not is_comparable(baseline, run)


@pytest.mark.parametrize("baseline", [BASELINE, FOLDER / "singletons-dropped.json"])
def test_every_route_passes_the_same_response_and_fails_a_worse(cli, tmp_path, baseline):
    records = [json.loads(line) for line in RESPONSE.read_text().splitlines()]
    records[0]["clusters"].pop(0)
    worse = tmp_path / "worse.jsonl"
    worse.write_text("\n".join(map(json.dumps, records)))
    for response, code in (RESPONSE, 0), (worse, 1):
        assert cli("score", KEY, response, "--baseline", baseline, "--tolerance", 0).exit_code == code
        cli("score", KEY, response, "--out", tmp_path / f"{code}.json")
        assert cli("check", baseline, tmp_path / f"{code}.json", "--tolerance", 0).exit_code == code
    harness.assert_no_regression(baseline, new_run(), tolerance=0)
    # Under today's rule the worse response's ACE value is still far above the default baseline's.
    assert "ace" in {change.metric for change in harness.check(baseline, new_run(worse), 0).regressions}


@pytest.mark.parametrize(
    "options",
    [{"singletons": "drop"}, {"singletons": "keep"}, {"protocol": "corefud"}, {"ace_edition": 2008}],
)
def test_chosen_settings_that_differ_are_refused(options):
    with pytest.raises(harness.InputError, match="cannot be compared"):
        as_baseline_scored(read_run(BASELINE), new_run(**options))


def test_an_old_run_is_refused_against_a_new_baseline():
    assert not can_gate(new_run(), read_run(BASELINE))


def test_an_old_and_a_new_run_are_compared_under_the_old_rules(cli):
    cli("score", KEY, RESPONSE, "--label", "new")
    for runs in (BASELINE, "new"), ("new", BASELINE):
        printed = json.loads(cli("compare", "--run", runs[0], "--run", runs[1], "--json").stdout)
        assert {comparison["delta"] for comparison in printed["comparisons"]} <= {0, None}
        assert any("singletons in the ACE value" in warning for warning in printed["warnings"])


def test_only_gold_mentions_keep_the_singletons_in_the_ace_value_and_compare_still_crosses_them():
    gold, predicted = (
        harness.evaluate(["head-match"], test=KEY, mentions=mentions, save=False)
        for mentions in ("gold", "predicted")
    )
    assert gold.describe() == (
        "2 documents, gold mentions, head match, singletons dropped (kept for the ACE value)"
    )
    assert predicted.describe() == "2 documents, predicted mentions, head match, singletons dropped"
    assert not can_gate(gold, predicted)
    systems = {"gold": gold.scores("head-match"), "predicted": predicted.scores("head-match")}
    compared = harness.compare_systems(systems, metrics="ace").systems
    kept = predicted.under_former("ace_singletons").scores("head-match").headline("ace")
    assert compared["predicted"]["ace"].value == approx(kept) != systems["predicted"].headline("ace")


def test_damaged_former_counts_are_refused(tmp_path):
    run = new_run()
    system = structs.replace(run.systems["response"], former_counts={"ace": [[1.0]]})
    (tmp_path / "run.json").write_text(structs.replace(run, systems={"response": system}).to_json())
    with pytest.raises(harness.InputError, match="not a whole run"):
        read_run(tmp_path / "run.json")
