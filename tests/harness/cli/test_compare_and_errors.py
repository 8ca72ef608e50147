import json

import pytest

import harness
from corefio import Document, Mention
from harness.findings.excerpts import excerpt, quote
from harness.scorers.analysis import CLASSES
from tests.support.conll_files import RIGHT, WRONG, write_conll, write_files


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files()


@pytest.fixture
def printed(cli):
    return lambda *args: json.loads(cli(*args, "--json").stdout)


def test_an_entry_for_each_pair_and_metric(printed):
    result = printed("compare", "key", "good", "worse", "bad", "--metrics", "conll,pronouns")
    found = {(own["a"], own["b"], own["metric"]): own for own in result["comparisons"]}
    assert len(found) == 6
    own = found["good", "bad", "conll"]
    good, bad = (harness.score("key", name, warn=False).headline("conll") for name in ("good", "bad"))
    assert own["interval"][0] < own["delta"] == pytest.approx(bad - good)
    assert (own["p"], own["p_adjusted"], own["wins"], own["losses"]) == (2 / 256, 2 / 256, 0, 8)
    from_python = harness.compare("key", ["good", "worse", "bad"], metrics=["conll", "pronouns"])
    # Python's warnings name keyword arguments where the command's name flags.
    assert len(from_python.warnings) == len(result["warnings"])
    assert json.loads(json.dumps(from_python.to_dict())) | {"warnings": result["warnings"]} == result


def test_a_file_against_itself(printed):
    assert {(own["p"], own["delta"]) for own in printed("compare", "key", "good", "good")["comparisons"]} == {
        (1, 0)
    }


def test_one_response_gets_intervals_and_one_document_a_warning(printed, cli):
    low, high = printed("compare", "key", "worse")["systems"]["worse"]["muc"]["interval"]
    assert low < 100 * 28 / 31 < high <= 100
    write_conll("key", RIGHT)
    write_conll("bad", WRONG)
    result = cli("compare", "key", "key", "bad")
    assert result.exit_code == 0
    assert "too few documents" in result.stdout
    assert "too few documents" in result.stderr


def test_runs_compare_as_their_files_do(printed, cli):
    cli("score", "key", "good", "--label", "main")
    cli("score", "key", "bad", "--label", "branch")
    names = {"a": "response@main", "b": "response@branch"}
    expected = [own | names for own in printed("compare", "key", "good", "bad")["comparisons"]]
    assert printed("compare", "--run", "main", "--run", "branch")["comparisons"] == expected


@pytest.mark.parametrize(
    ("output", "separator"), [("table", "  "), ("csv", ","), ("markdown", " | "), ("latex", " & ")]
)
@pytest.mark.parametrize(
    ("command", "text"), [("compare key good bad", "Adjusted p"), ("errors key bad", "Gain")]
)
def test_tables(cli, command, text, output, separator):
    lines = cli(*command.split(), "--format", output).stdout.splitlines()
    if command.startswith("compare") and output == "latex":
        text = "System &"  # LaTeX has only the table for a paper
    header = next(line for line in lines if text in line)
    assert separator in header
    assert not any(other in header for other in {",", " | ", " & "} - {separator})


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("compare key", "Give a KEY"),
        ("compare key good --run main", "takes no files"),
        ("compare --run main --singletons drop", "no scoring options"),
        ("compare --run main --run other-key", "different keys"),
        ("compare --run main --run dropped", "singletons is keep"),
        ("compare --run main --metrics mor", "no system was scored on mor"),
        ("compare --run main --system greedy", "no system is called"),
        ("compare key good bad --against worse", "no system is called"),
        ("compare key good bad --resamples 0", "resamples"),
        ("compare key good bad --confidence nan", "confidence"),
        ("compare key - -", "only once"),
        ("errors key", "Give a KEY"),
        ("errors --run main --system greedy", "one of response"),
        ("errors key good --document nowhere", "no such document"),
    ],
)
def test_refusals(cli, args, message):
    cli("score", "key", "good", "--label", "main")
    cli("score", "bad", "good", "--label", "other-key")
    cli("score", "key", "good", "--label", "dropped", "--singletons", "drop")
    result = cli(*args.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_errors_of_files_and_of_a_run(printed, cli):
    result = printed("errors", "key", "worse")
    assert list(result["errors"]) == list(CLASSES)
    assert {kind: own["count"] for kind, own in result["errors"].items() if own["count"]} == {
        "conflated_entities": 1,
        "divided_entity": 2,
    }
    [example] = result["errors"]["conflated_entities"]["examples"]
    assert example["mentions"] == [{"span": [3, 3], "text": "she"}]
    assert example["text"] == "Ada told [Ben] [she] sold his mill"
    personal = result["links"]["by_pronoun_type"]["personal"]
    assert (personal["missed"], personal["wrong"]) == (2, 1)
    cli("score", "key", "worse", "--label", "main")
    assert printed("errors", "--run", "main") | {"signature": ""} == result | {"signature": ""}
    assert printed("errors", "key", "worse", "--document", "(story1); part 000")["conll"] == 100


def test_excerpts_stay_short():
    text = Document(id="", words=tuple(map(str, range(1000))))
    assert (
        excerpt(text, Mention(1, 1), Mention(998, 999)) == "0 [1] 2 3 4 5 6 … 993 994 995 996 997 [998 999]"
    )
    assert quote(text, Mention(0, 999)) == "0 1 2 3 4 5 … 994 995 996 997 998 999"
    assert excerpt(Document(id=""), Mention(3, 4)) == "[words 3 to 4]"
