"""harness gives the recorded numbers for every case here. README.md says where they come from."""

import json
from pathlib import Path

import pytest

import harness

CASES = Path(__file__).parent


def cases(*suites, having="metrics"):
    """Each entry of these suites that has the given field, with its two paths made whole."""
    found = []
    for suite in suites:
        for case in json.loads((CASES / suite / "expected.json").read_text(encoding="utf-8")):
            settings = case["args"] if "args" in case else case["options"].values()
            name = " ".join([f"{suite}/{case['response']}", *settings])
            paths = {role: CASES / suite / case[role] for role in ("key", "response")}
            if having in case:
                found.append(pytest.param(case | paths, id=name))
    assert found
    return found


def check_metrics(metrics, case, tolerance):
    for name, wanted in case["metrics"].items():
        found = {field: metrics[name][field] for field in wanted}
        assert found == pytest.approx(wanted, abs=tolerance), name


def run_score(cli, case):
    return cli("score", case["key"], case["response"], *case["args"], "--json")


@pytest.mark.parametrize("case", cases("conll2012", "corefud"))
def test_scores_equal_the_official_scorers(case):
    scores = harness.score(case["key"], case["response"], warn=False, **case["options"])
    check_metrics(scores, case, tolerance=1e-9)


@pytest.mark.parametrize("case", cases("ace"))
def test_ace_values_equal_nists(case, cli):
    check_metrics(json.loads(run_score(cli, case).stdout)["metrics"], case, tolerance=1e-4)


@pytest.mark.parametrize("case", cases("formats", "dialects"))
def test_every_format_gives_the_official_scores(case, cli):
    check_metrics(json.loads(run_score(cli, case).stdout)["metrics"], case, tolerance=1e-9)


@pytest.mark.parametrize("case", cases("formats", "dialects", having="error"))
def test_a_faulty_file_is_refused_with_its_cause(case, cli):
    result = run_score(cli, case)
    assert result.exit_code == 2
    for words in case["error"]:
        assert words in result.stderr


def test_the_checkout_kept_the_line_endings():
    folder = CASES / "formats"
    assert b"\r\n" in (folder / "saved" / "crlf.conll").read_bytes()
    assert b"\r" not in (folder / "key.conll").read_bytes()
