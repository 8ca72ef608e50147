"""Ways in which a regression could seem to pass, or a file be lost."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import harness
from harness.runs.store import Store
from tests.support.conll_files import RIGHT, WORDS, edit_run, write_conll, write_files

GOLD, HALF = [[[0, 0], [3, 3]], [[2, 2], [5, 5]]], [[[0, 0], [3, 3]]]
SYSTEM = """
import os

class Mine:
    def __init__(self, links: int = 2, api_key: str = "", endpoint: str = ""):
        self.links = links

    def resolve(self, view):
        assert not os.path.exists("crash")
        return [[(0, 0), (3, 3)], [(2, 2), (5, 5)]][: self.links]
"""
EVALUATE = ["evaluate", "--test", "key", "--system", "mine.py:Mine"]
REPORTS = ["--markdown", "gate.md", "--junit=gate.xml"]


@pytest.fixture(autouse=True)
def project(cli, private_folders, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files()
    Path("mine.py").write_text(SYSTEM)
    assert cli("score", "key", "good", "--out", "base.json").exit_code == 0


def write_json(name, **fields):
    Path(name).write_text(json.dumps({"doc_key": "d", "sentences": [WORDS], **fields}))


def run_on_another_machine(command, **variables):
    shutil.rmtree(Store().root)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    subprocess.run(command, shell=True, check=True, env=os.environ | variables | {"PATH": path})


def test_only_a_new_run_can_pass(cli):
    shutil.copy("base.json", "copy.json")
    for run in "latest", "copy.json":
        assert "the baseline itself" in cli("check", "base.json", run).stderr
    edit_run("base.json", lambda run: run.update(id="pulled", created="2999-01-01T00:00:00Z"))
    result = cli("check", "base.json", "latest")
    assert (result.exit_code, "older than the baseline" in result.stderr) == (2, True)


def test_a_verdict_is_true_only_if_it_passed():
    good, bad = (harness.run_from_files("key", {"response": name}).run for name in ("good", "bad"))
    assert harness.check("base.json", good)
    assert not harness.check("base.json", bad)
    harness.accept("base.json", bad)
    assert harness.check("base.json", good).improvements


def test_no_tolerance_excuses_a_lost_document(cli):
    write_conll("cut", *[RIGHT] * 7)
    assert cli("score", "key", "cut", "--baseline=base.json", "--tolerance=100", *REPORTS).exit_code == 1
    assert "story7" in Path("gate.md").read_text()
    assert cli("score", "key", "cut", "--baseline=base.json", "--accept").exit_code == 0
    assert cli("score", "key", "cut", "--baseline=base.json").exit_code == 0


@pytest.mark.parametrize("recorded", [["predicted_clusters"], []])
def test_copied_gold_is_no_prediction(cli, recorded):
    write_json("key.jsonl", clusters=GOLD)
    write_json("out.jsonl", clusters=GOLD, predicted_clusters=HALF)
    cli("score", "key.jsonl", "out.jsonl", "--out", "base.json")
    edit_run("base.json", lambda run: run["systems"]["response"].update(chains_fields=recorded))
    write_json("out.jsonl", clusters=GOLD, predicted_clusters=GOLD)
    assert cli("score", "key.jsonl", "out.jsonl", "--baseline", "base.json").exit_code == 0
    write_json("out.jsonl", clusters=GOLD)
    result = cli("score", "key.jsonl", "out.jsonl", "--baseline", "base.json")
    assert (result.exit_code, "copy of the gold" in result.stdout) == (1, True)


@pytest.mark.parametrize(("singletons", "code"), [("keep", 0), ("drop", 2)])
def test_a_key_of_singletons_gates_only_if_they_count(cli, singletons, code):
    write_conll("key", "(1) - (2) (3) - (4) -")
    score = ["score", "key", "key", "--singletons", singletons, "--metrics", "conll,blanc"]
    cli(*score, "--out", "base.json")
    assert cli(*score, "--baseline", "base.json").exit_code == code


def test_a_crashed_run_never_becomes_a_baseline(cli):
    cli(*EVALUATE, "--out", "base.json")
    before = Path("base.json").read_text()
    Path("crash").touch()
    for options in ["--out=base.json"], ["--baseline=base.json", "--accept"], ["--out=crashed.json"]:
        assert cli(*EVALUATE, *options).exit_code == 3
    assert cli("check", "base.json", "latest", "--accept").exit_code == 2
    assert Path("base.json").read_text() == before
    assert cli("check", "base.json", "crashed.json").exit_code == 1
    Path("crash").unlink()
    assert cli(*EVALUATE, "--set=Mine.links=1", "--baseline=latest").exit_code == 1
    assert cli(*EVALUATE, "--baseline=crashed.json").exit_code == 2


def test_a_baseline_may_spell_a_system_otherwise(cli):
    cli(*EVALUATE, "--out", "base.json")
    edit_run("base.json", lambda run: run.update(systems={"./mine.py:Mine": run["systems"]["mine.py:Mine"]}))
    assert cli(*EVALUATE, "--baseline=base.json").exit_code == 0
    assert "fell" in cli(*EVALUATE, "--set=Mine.links=1", "--baseline=base.json").stdout


@pytest.mark.parametrize(
    ("inner", "code"),
    [
        ("[project]\nname = 'harness-user'", 1),
        ("[tool.harness]\njobs = 2", 1),
        ("tool.harness.baseline = false", 0),
    ],
)
def test_a_sub_project_keeps_the_gate_unless_it_says_otherwise(cli, monkeypatch, inner, code):
    Path("pyproject.toml").write_text("[tool.harness]\nbaseline = 'base.json'")
    Path("inner").mkdir()
    monkeypatch.chdir("inner")
    Path("pyproject.toml").write_text(inner)
    assert cli("score", "../key", "../bad").exit_code == code


@pytest.mark.parametrize(
    "arguments",
    [
        "score key absent --baseline base.json",
        "score key --baseline base.json",
        "score key good --baseline base.json --unknown --match=nearly --json=1",
        "score key good",
        "check base.json absent",
        "evaluate --system absent --baseline base.json",
    ],
)
def test_a_report_does_not_outlive_its_verdict(cli, arguments):
    assert cli("score", "key", "good", "--baseline=base.json", *REPORTS).exit_code == 0
    assert cli(*arguments.split(), *REPORTS).exit_code == 2
    assert not list(Path().glob("gate.*"))


@pytest.mark.parametrize(
    "table",
    ["tool.harnes", "tool.Harness", "tool.hraness.score", "tool.coref_harness", "tools.harness", "harness"],
)
def test_a_mistyped_table_does_not_turn_the_gate_off(cli, table):
    Path("pyproject.toml").write_text(f"[{table}]\nbaseline = 'base.json'")
    result = cli("score", "key", "bad")
    assert result.exit_code == 2
    assert "call the table [tool.harness]" in result.stderr


@pytest.mark.parametrize(
    "content",
    [
        "[tool.bandit]\nbaseline = 'bandit.json'",
        "[tool.lm-harness]\nbaseline = 'gpt2'",
        "[tool.uv.sources]\ncoref-harness = { path = '..' }",
        "[tool.bandit\nbaseline = ",
    ],
)
def test_other_tools_settings_are_left_alone(cli, content):
    Path("pyproject.toml").write_text(content)
    assert cli("score", "key", "bad").exit_code == 0


def test_a_configured_report_goes_even_if_the_configuration_is_wrong(cli):
    settings = "[tool.harness]\nbaseline = 'base.json'\nmarkdown = 'gate.md'\n"
    Path("pyproject.toml").write_text(settings)
    cli("score", "key", "good")
    cli("score", "--help")
    assert Path("gate.md").exists()
    Path("pyproject.toml").write_text(f"{settings}tolerence = 1")
    assert cli("score", "key", "good").exit_code == 2
    assert not Path("gate.md").exists()


@pytest.mark.parametrize(
    "command",
    [
        "score key good --out",
        "score key bad --baseline base.json --markdown",
        "score key good --baseline base.json --junit",
        "score key good --accept --baseline",
        "report base.json --html",
    ],
)
def test_an_output_replaces_only_its_own_kind(cli, command):
    for text in "## Notes", '{"format": 1}', '<?xml version="1.0"?><testsuites/>', "<!DOCTYPE html>":
        Path("file").write_text(text)
        assert cli(*command.split(), "file").exit_code == 2
        assert Path("file").read_text() == text
    Path("file").write_text("")
    for _ in range(2):
        assert cli(*command.split(), "file").exit_code in (0, 1)
        assert Path("file").read_text()


@pytest.mark.parametrize("through_check", [False, True])
def test_the_accept_command_needs_no_stored_run(cli, tmp_path, through_check):
    result = cli(
        "score", tmp_path / "key", "bad", "--baseline=base.json", "--tolerance=1", "--json", *REPORTS
    )
    verdict = json.loads(result.stdout)["check"]
    if through_check:
        verdict = json.loads(cli("check", tmp_path / "base.json", "latest", "--json").stdout)
    assert verdict["accept"] == "harness score ./key bad --baseline base.json --accept"
    run_on_another_machine(verdict["accept"])
    assert cli("score", "key", "bad", "--baseline=base.json").exit_code == 0


def test_the_accept_command_holds_no_secret(cli):
    Path("answer.py").write_text(
        "import json, sys\n"
        "assert sys.argv[1:] == ['--token', 'hush1', '--url=hush 2'], sys.argv\n"
        "for line in sys.stdin: print(json.dumps({'doc_key': json.loads(line)['doc_key'], 'clusters': []}))"
    )
    evaluate = [*EVALUATE, "--system", f"command:{sys.executable} answer.py --token hush1 '--url=hush 2'"]
    cli(*evaluate, "--out=base.json")
    evaluate += ["--set=Mine.links=1", "--set=Mine.api_key=hush3", "--set=Mine.endpoint=https://a:hush4@b"]
    result = cli(*evaluate, "--baseline=base.json", "--json", *REPORTS)
    assert result.exit_code == 1
    assert "hush" not in result.output + Path("gate.md").read_text() + Path("gate.xml").read_text()
    variables = {"ARGUMENT_3": "hush1", "ARGUMENT_4": "hush 2", "MINE_API_KEY": "x", "MINE_ENDPOINT": "y"}
    run_on_another_machine(json.loads(result.stdout)["check"]["accept"], **variables)
    assert cli(*evaluate, "--baseline=base.json").exit_code == 0


@pytest.mark.parametrize("name", ["latest", "mine", "./run.json"])
@pytest.mark.parametrize("mistake", [["missing"], ["bad", "--no-such-option"]])
def test_an_earlier_run_does_not_pass_for_one_that_failed(cli, name, mistake):
    naming = ["--label", "mine", "--out=run.json"]
    earlier = json.loads(cli("score", "key", "good", *naming, "--json").stdout)["id"]
    assert cli("score", "key", *mistake, *naming).exit_code == 2
    for options in [], ["--accept"]:
        result = cli("check", "base.json", name, *options)
        assert (result.exit_code, f"still the run {earlier}" in result.stderr) == (2, True)
    assert cli("check", "base.json", earlier).exit_code == 0
    cli("score", "key", "good", *naming)
    assert cli("check", "base.json", name).exit_code == 0


def test_latest_does_not_pass_for_a_score_that_was_not_stored(cli):
    cli("score", "key", "good", "--label", "mine")
    cli("score", "key", "bad")
    assert cli("check", "base.json", "latest").exit_code == 2
    assert cli("check", "base.json", "mine").exit_code == 0
    harness.run_from_files("key", {"response": "good"}).save(Store())
    assert cli("check", "base.json", "latest").exit_code == 0


def test_a_file_that_a_crash_left_alone_does_not_pass(cli):
    for file in "base.json", "run.json":
        cli(*EVALUATE, "--out", file)
    Path("crash").touch()
    assert cli(*EVALUATE, "--out", "run.json").exit_code == 3
    assert cli("check", "base.json", "run.json").exit_code == 2


def test_a_leap_to_100_is_pointed_out(cli):
    result = cli("score", "key", "key", "--baseline", "base.json")
    assert (result.exit_code, "copy of the gold" in result.stderr) == (0, True)
    assert "copy of the gold" not in cli("score", "key", "good", "--baseline", "base.json").stderr


def test_notes_that_begin_like_a_report_are_kept(cli):
    notes = "## Passed: no regression in the parser\n\nMy notes\n"
    Path("gate.md").write_text(notes)
    assert cli("score", "key", "good", "--baseline", "base.json", *REPORTS).exit_code == 2
    assert Path("gate.md").read_text() == notes
