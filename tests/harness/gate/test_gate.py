import json
import shlex
import shutil
import subprocess
import sys
from math import nan
from pathlib import Path
from xml.etree import ElementTree

import pytest

import harness
from harness.runs.store import Store
from tests.support.conll_files import RIGHT, WORDS, WRONG, edit_run, write_conll, write_files


@pytest.fixture(autouse=True)
def project(cli, private_folders, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files()
    for response, run in [("good", "base.json"), ("worse", "worse.json"), ("good", "same.json")]:
        assert cli("score", "key", response, "--out", run).exit_code == 0


@pytest.fixture
def check(cli):
    def run(*args):
        result = cli("check", *args, "--json")
        verdict = json.loads(result.stdout)
        assert result.exit_code == (0 if verdict["passed"] else 1)
        return verdict

    return run


def failing(verdict):
    return {change["metric"]: change["status"] for change in verdict["regressions"]}


def figures(run, metric):
    return run["systems"]["response"]["metrics"][metric]


def test_an_equal_run_passes(check):
    verdict = check("base.json", "same.json", "--tolerance", "0")
    assert (verdict["passed"], verdict["regressions"], verdict["accept"], verdict["warnings"]) == (
        True,
        [],
        None,
        [],
    )


def test_a_drop_fails_and_leads_to_its_cause(check, cli):
    verdict = check("base.json", "worse.json")
    assert failing(verdict) == dict.fromkeys(["muc", "conll", "ace", "pronouns"], "fell")
    muc = verdict["regressions"][0]
    assert muc["system"] == "response"
    assert (muc["baseline"], muc["current"]) == pytest.approx((100 * 30 / 31, 100 * 28 / 31))
    assert muc["interval"][0] < muc["delta"] < 0 <= muc["interval"][1]
    assert [loss["document"] for loss in verdict["documents"]] == ["(story3); part 000"]
    assert verdict["broken_links"][0]["count"] == 2  # not the link that the baseline missed too
    printed = cli("check", "base.json", "worse.json").stdout
    assert "[words 3 to 3] is wrongly linked to [words 2 to 2]" in printed
    assert "Ada" not in printed


@pytest.mark.parametrize(
    "damage", [shutil.rmtree, lambda folder: (folder / "predictions-0.json.gz").unlink()]
)
def test_the_verdict_needs_no_store(check, damage):
    store = Store()
    damage(store.root / "runs" / store.find("base.json").id)
    verdict = check("base.json", "worse.json")
    assert (verdict["passed"], verdict["broken_links"], len(verdict["documents"])) == (False, [], 1)
    assert "links that broke" in verdict["notes"][-1]


def test_an_improvement_comes_with_the_command_that_accepts_it(check, cli):
    verdict = check("worse.json", "latest")
    assert verdict["passed"]
    assert len(verdict["improvements"]) == 4
    assert cli(*shlex.split(verdict["accept"])[1:]).exit_code == 0
    assert check("worse.json", "same.json", "--tolerance=0")["improvements"] == []


def test_accepting_overwrites_only_a_run(cli):
    key = Path("key").read_text()
    assert cli("check", "key", "latest", "--accept").exit_code == 2
    assert Path("key").read_text() == key


def test_tolerances(check):
    drop = -check("base.json", "worse.json")["regressions"][0]["delta"]
    assert check("base.json", "worse.json", "--tolerance", "50", "--tolerance", f"muc={drop}")["passed"]
    verdict = check(
        "base.json", "worse.json", "--tolerance=50", f"--tolerance=muc={drop - 1e-6}", "--tolerance=b3=0"
    )
    assert list(failing(verdict)) == ["muc", "b3"]
    assert "pronouns/personal" in failing(
        check("base.json", "worse.json", "--tolerance", "pronouns/personal=1")
    )


@pytest.mark.parametrize(
    "tolerance",
    [
        "nan",
        "inf",
        "-1",
        "",
        "muc=nan",
        "mcu=1",
        "much",
        "muc:value=1",
        "=1",
        ",=1",
        "zero=1",
        "ace/persons=1",
        "pronouns/reflexive=1",
    ],
)
def test_bad_tolerances_are_refused(cli, tolerance):
    assert cli("check", "base.json", "worse.json", f"--tolerance={tolerance}").exit_code == 2


@pytest.mark.parametrize("file", ["base.json", "same.json"])
@pytest.mark.parametrize("value", [None, 0, 100])
def test_a_figure_that_disagrees_with_its_counts_is_refused(cli, file, value):
    edit_run(file, lambda run: figures(run, "muc").update(f1=value))
    result = cli("check", "base.json", "same.json")
    assert result.exit_code == 2
    assert f"{file}: the muc figures of response disagree" in result.stderr


@pytest.mark.parametrize("file", ["base.json", "same.json"])
@pytest.mark.parametrize("value", [nan, float("inf"), "NaN"])
def test_a_figure_that_is_no_number_is_refused(cli, file, value):
    edit_run(file, lambda run: figures(run, "muc").update(f1=value))
    result = cli("check", "base.json", "same.json")
    assert result.exit_code == 2
    assert f"{file}: this is not a whole run" in result.stderr


def test_a_missing_metric_fails(check, cli):
    edit_run("same.json", lambda run: run["systems"]["response"]["counts"].pop("lea"))
    assert cli("check", "base.json", "same.json").exit_code == 2
    edit_run("same.json", lambda run: run["systems"]["response"]["metrics"].pop("lea"))
    assert failing(check("base.json", "same.json")) == {"lea": "missing"}


def test_a_metric_that_this_version_lacks_fails(cli):
    edit_run("base.json", lambda run: run["systems"]["response"]["metrics"].update(newer={"f1": 50}))
    result = cli("check", "base.json", "same.json")
    assert result.exit_code == 1
    assert "response newer is missing" in result.stdout


def test_fewer_metrics_fail_and_any_metric_can_gate(cli):
    assert cli("score", "key", "good", "--metrics", "muc", "--baseline", "base.json").exit_code == 1
    cli("score", "key", "good", "--metrics", "b3", "--out", "b3.json")
    assert cli("check", "b3.json", "same.json").exit_code == 0
    assert cli("check", "b3.json", "worse.json").exit_code == 1


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"systems": {}}, "missing"),
        ({"systems": {}, "failures": {"response": "KeyError"}}, "crashed"),
        ({"failures": {"newcomer": "KeyError"}}, "crashed"),
    ],
)
def test_a_missing_or_crashed_system_fails(check, cli, change, status):
    edit_run("same.json", lambda run: run.update(change))
    assert set(failing(check("base.json", "same.json")).values()) == {status}
    assert status in cli("check", "base.json", "same.json").stdout


@pytest.mark.parametrize(
    "damage",
    [
        Path("base.json").unlink,
        lambda: Path("base.json").write_text(""),
        lambda: Path("base.json").write_text("{}"),
        lambda: Path("base.json").write_text(Path("base.json").read_text()[:-200]),
        lambda: edit_run("base.json", lambda run: run.update(systems={})),
        lambda: edit_run("base.json", lambda run: run.update(format=99)),
        lambda: edit_run("base.json", lambda run: run["systems"]["response"]["counts"].update(muc=[[1]] * 8)),
    ],
)
def test_a_damaged_baseline_is_refused(cli, damage):
    damage()
    for result in (
        cli("check", "base.json", "same.json"),
        cli("score", "key", "good", "--baseline", "base.json"),
    ):
        assert (result.exit_code, result.stdout) == (2, "")
        assert "base.json" in result.stderr


def test_latest_never_steps_over_a_damaged_run(cli):
    cli("score", "key", "bad", "--label", "nightly")
    store = Store()
    (store.root / "runs" / store.find("nightly").id / "run.json").write_text("{")
    assert cli("check", "base.json", "latest").exit_code == 2


@pytest.mark.parametrize(
    ("args", "named"),
    [
        (["bad", "good"], "key is"),
        (["key", "good", "--singletons", "drop"], "singletons is keep in the baseline and drop in the run"),
        (["key", "good", "--match", "head"], "match is"),
        (["key", "good", "--protocol", "corefud"], "protocol is"),
        (["key", "good", "--ace-edition", "2005"], "2005"),
    ],
)
def test_other_settings_are_refused_by_name(cli, args, named):
    result = cli("score", *args, "--baseline", "base.json")
    assert result.exit_code == 2
    assert named in result.stderr


@pytest.mark.parametrize(
    ("part", "name", "values"), [("corpus", "split", "dev test"), ("settings", "mentions", "gold predicted")]
)
def test_another_split_or_mention_setting_is_refused(cli, part, name, values):
    for file, value in zip(["base.json", "same.json"], values.split(), strict=True):
        edit_run(file, lambda run, value=value: run[part].update({name: value}))
    result = cli("check", "base.json", "same.json")
    assert result.exit_code == 2
    assert f"{name} is" in result.stderr


def test_the_version_and_options_without_effect_are_no_difference(cli):
    edit_run(
        "base.json",
        lambda run: run.update(version="0.0", signature=run["signature"].replace(run["version"], "0.0")),
    )
    assert (
        cli("score", "key", "good", "--protocol=conll2012", "--match=exact", "--baseline=base.json").exit_code
        == 0
    )


def test_renamed_documents_are_still_gated(cli):
    write_conll("key", *[RIGHT] * 8, prefix="tale")
    write_conll("bad", *[WRONG] * 8, prefix="tale")
    assert cli("score", "key", "bad", "--baseline", "base.json").exit_code == 1


def test_latest_is_the_run_before_this_one(cli):
    result = cli("score", "key", "worse", "--baseline", "latest", "--json")
    printed = json.loads(result.stdout)
    assert (result.exit_code, printed["passed"], printed["check"]["run"]) == (
        1,
        False,
        Store().find("latest").id,
    )
    assert printed["metrics"] == json.loads(cli("score", "key", "worse", "--json").stdout)["metrics"]


@pytest.mark.parametrize(
    "args",
    [
        "score key worse --baseline base.json --out ./base.json",
        "score key worse --baseline base.json --junit link",
        "score key worse --baseline base.json --junit x --markdown x",
        "score key worse --baseline ''",
        "score key worse --out key",
        "score key worse --tolerance 1",
        "check base.json worse.json --markdown worse.json",
    ],
)
def test_options_that_would_lose_a_file_or_gate_nothing_are_refused(cli, args):
    Path("link").symlink_to("base.json")
    before = {file: file.read_text() for file in Path().iterdir() if file.is_file()}
    assert cli(*shlex.split(args)).exit_code == 2
    assert {file: file.read_text() for file in Path().iterdir() if file.is_file()} == before


def test_report_files_keep_text_as_text(cli):
    for name, cells in [("key", RIGHT), ("bad", WRONG)]:
        write_conll(name, cells, prefix="<b>&|\x1b@all")
    cli("score", "key", "key", "--out", "base.json")
    result = cli(
        "score", "key", "bad", "--baseline", "base.json", "--junit", "gate.xml", "--markdown", "gate.md"
    )
    assert "Failed: 4 regressions in response" in result.stdout
    assert "\x1b" not in result.stdout
    suite = ElementTree.parse("gate.xml").find("testsuite")
    assert len(suite.findall("testcase/failure")) == int(suite.get("failures")) == 4
    assert "<b>&|" in suite.find("testcase/failure").text
    assert r"\<b\>\&\| \@all" in Path("gate.md").read_text()


def test_a_run_file_has_no_text_or_paths(cli, tmp_path):
    write_conll("secret", "(1)|(2) - (2) (1) - (2) -")
    assert "Warning" in cli("score", "key", tmp_path / "secret", "--out", "run.json").stderr
    text = Path("run.json").read_text()
    assert not [word for word in [*WORDS[:3], "secret", str(tmp_path)] if word in text]
    assert list(json.loads(text)["systems"]) == ["response"]


def test_plain_scoring_neither_stores_nor_imports_the_gate():
    shutil.rmtree(Store().root)
    call = "main(['score', 'key', 'good'], standalone_mode=False)"
    code = f"import sys; from harness.cli import main; {call}; print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "harness.scoring" in modules
    assert not {"harness.gate", "harness.runs.store", "harness.runs.run", "tomllib"} & set(modules)
    assert not Store().root.exists()


def test_the_assertion():
    assert harness.assert_no_regression(
        "base.json", harness.run_from_files("key", {"response": "good"}).run
    ).passed
    assert harness.assert_no_regression(Path("base.json"), "worse.json", tolerance={"default": 50}).passed
    with pytest.raises(AssertionError, match=r"response MUC F1 fell by 6\.45"):
        harness.assert_no_regression("base.json", "worse.json")


def test_configuration(cli, check, monkeypatch):
    Path("pyproject.toml").write_text(
        '[tool.harness]\nbaseline = "base.json"\ntolerance = { default = 50, muc = 7 }\n'
        "[tool.harness.compare]\nseed = 5\njson = true\n"
    )
    assert check("base.json", "worse.json")["passed"]
    assert harness.check("base.json", "worse.json").passed
    assert not check("base.json", "worse.json", "--tolerance", "1")["passed"]
    assert json.loads(cli("compare", "key", "good").stdout)["seed"] == 5
    Path("inner").mkdir()
    monkeypatch.chdir("inner")
    assert cli("score", "../key", "../bad").exit_code == 1
    assert cli("score", "../key", "../bad", "--out", "../base.json").exit_code == 0
    assert cli("score", "../key", "../bad").exit_code == 0


@pytest.mark.parametrize(
    "text",
    [
        "tolerence = 1",
        "check.tolerence = 1",
        "score = 1",
        "check.format = 'pdf'",
        "junit = ['a', 'b']",
        "a = ",
        "check.accept = true",
    ],
)
def test_bad_configuration_is_refused(cli, text):
    Path("pyproject.toml").write_text(f"[tool.harness]\n{text}\n")
    result = cli("check", "base.json", "same.json")
    assert result.exit_code == 2
    assert "pyproject.toml" in result.stderr


@pytest.mark.parametrize(
    ("error", "code"), [(KeyError, 4), (MemoryError, 2), (OSError, 2), (BrokenPipeError, 141)]
)
def test_only_a_regression_exits_with_1(cli, monkeypatch, error, code):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(Store, "find", fail)
    assert cli("check", "base.json", "same.json").exit_code == code


def test_both_functions_call_it_the_tolerance():
    assert harness.check("base.json", "worse.json", tolerance=50).passed
    assert not harness.check("base.json", "worse.json", tolerance=1).passed


def test_messages_in_python_name_no_flag(cli):
    Path("cut.json").write_text(Path("base.json").read_text()[:200])
    limited = harness.evaluate(["head-match"], split="dev", limit=2)
    for baseline, run in [
        ("absent", "same.json"),
        ("cut.json", "same.json"),
        (limited, limited),
        ("base.json", limited),
    ]:
        with pytest.raises(harness.InputError) as raised:
            harness.check(baseline, run)
        assert "--" not in str(raised.value)
    assert any("quote=True adds" in note for note in harness.check("base.json", "worse.json").notes)
    assert "--quote adds" in cli("check", "base.json", "worse.json").stdout
