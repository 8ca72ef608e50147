import json
import re
import shlex
import subprocess
import sys
import tomllib
from types import SimpleNamespace

import pytest

import harness
from harness import Mention, Resolution
from harness.runs.system_names import current_names
from harness.systems.registry import SYSTEMS
from tests.support.evaluation import ROOT, counts, evaluated, put, refusal, sample, systems

BLOCKS = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/own-systems.md").read_text(), re.DOTALL)
COMMANDS = [line for language, block in BLOCKS if language == "sh" for line in block.splitlines()]


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for language, block in BLOCKS:
        if language != "sh":
            heading, _, content = block.partition("\n")
            put(heading.split()[1], content)


def python_command(code):
    return f"command:{shlex.quote(sys.executable)} {put('program.py', code)}"


@pytest.mark.parametrize("line", COMMANDS)
def test_the_documented_examples_link_mentions(cli, line):
    program, *arguments = shlex.split(line.replace("command:python", f"command:{sys.executable}"))
    if program == "python":
        assert float(subprocess.check_output([sys.executable, *arguments]).split()[0]) > 20
    else:
        run = evaluated(cli, *arguments[1:], *systems("singletons"))
        example = next(iter(run["systems"].values()))
        assert not run["failures"] and example["counts"] != run["systems"]["singletons"]["counts"]
        assert example["pronouns"]["anaphoric"]["all"]["accuracy"] > 0


def test_the_documented_entry_point(cli, tmp_path, monkeypatch):
    [(group, points)] = tomllib.loads((tmp_path / "pyproject.toml").read_text())["project"][
        "entry-points"
    ].items()
    [(name, target)] = points.items()
    put("site/plugin-1.dist-info/METADATA", "Name: plugin\nVersion: 1\n")
    put("site/plugin-1.dist-info/entry_points.txt", f"[{group}]\n{name} = {target}\n")
    (tmp_path / "same_words.py").rename("site/same_words.py")
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert name in cli("systems").stdout
    assert evaluated(cli, *systems(name))["systems"][name]["metrics"]["muc"]["f1"] > 20


@pytest.mark.parametrize(
    "resolve",
    [
        lambda view: sys.exit(0),
        lambda view: Resolution(),
        lambda view: Resolution(entities=[], marked=view.text),
        lambda view: Resolution(characters=[[(0, 10**6)]]),
        lambda view: Resolution(characters=[[(0.5, 3)]]),
        lambda view: view.mentions,
        lambda view: {view.mentions[1]: view.mentions[0]},
        lambda view: [[(0, 10**6)]],
        lambda view: [[(3, 1)]],
        lambda view: [[(0.5, 1)]],
        lambda view: [[Mention(0, 1, head=7)]],
        lambda view: [[Mention(0, 1, type=3)]],
        lambda view: Resolution(antecedents={view.mentions[0]: view.mentions[-1]}),
        lambda view: Resolution(entities=[], tallies={"gain": float("nan")}),
        lambda view: Resolution(entities=[], explanation=object()),
        lambda view: Resolution(antecedents={}) if view.genre == "news" else [],
    ],
)
def test_output_that_is_not_valid_is_a_crash(resolve):
    with pytest.warns(RuntimeWarning, match="the system bad crashed"):
        run = harness.evaluate({"bad": SimpleNamespace(resolve=resolve)}, save=False)
    assert list(run.failures) == ["bad"] and not run.systems


@pytest.mark.parametrize(
    ("on_import", "body", "failure"),
    [
        ("", "raise ValueError(view.quote(0, 5) + __file__)", "ValueError while resolving"),
        ("", "os._exit(0)", "its process died"),
        ("os.kill(os.getpid(), 9)", "pass", "its process died"),
    ],
)
def test_a_crash_is_named_and_the_others_are_kept(cli, tmp_path, on_import, body, failure):
    code = f"""
        import os
        {on_import}

        class Bad:
            def resolve(self, view):
                os.write(1, b"noise")
                {body}
    """
    result = cli("evaluate", "--json", *systems(f"{put(tmp_path / 'bad.py', code)}:Bad", "head-match"))
    run = json.loads(result.stdout)
    assert (result.exit_code, list(run["systems"])) == (3, ["head-match"])
    assert failure in run["failures"]["bad.py:Bad"] and "bad.py:Bad crashed" in result.stderr
    assert str(tmp_path) not in result.stdout and sample("test")[0].quote(0, 2) not in result.stdout


def test_ready_predictions_need_no_detector(cli):
    result = cli("evaluate", "--mentions", "predicted", *systems("predictions:answers.jsonl"))
    assert result.exit_code == 0 and "Training" not in result.stderr


def test_a_repeated_mention_warns_and_the_run_does_not_quote_it(cli):
    put("twice.py", "class Twice:\n  def resolve(self, view): return [[(0, 5), (6, 6)], [(0, 5), (7, 7)]]")
    result, words = cli("evaluate", "--json", *systems("twice:Twice")), sample("test")[0].quote(0, 5)
    assert words in result.stderr and words not in result.stdout
    assert "a mention is repeated in the response (8)" in result.stdout


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("absent.py:Name", "no such file"),
        ("absent.module:Name", "no module is called"),
        ("same_words.py:Absent", "nothing called 'Absent'"),
        ("same_words.py", "same_words.py:Name"),
        ("answers.jsonl", "predictions:answers.jsonl"),
        ("predictions:same_words.py", "same_words.py"),
        ("command:no-such-program", "no program called"),
    ],
)
def test_a_wrong_reference_is_bad_input(cli, reference, message):
    assert message in refusal(cli, *systems(reference))


TALLY = """
    from harness import Resolution
    {imports}

    class System:
        def resolve(self, view):
            {later}
            return Resolution(entities=[view.mentions], tallies={{"value": {value} / 8}})
"""


def tallies(run):
    return [system["tallies"]["value"] for system in run["systems"].values()]


@pytest.mark.parametrize("reference", ["systems.mine:System", "systems/mine.py:System"])
@pytest.mark.parametrize("is_package", [False, True])
def test_a_project_may_use_our_package_names(cli, reference, is_package):
    put("scorers.py", "ONE = 1")
    put("systems/base.py", "TWO = 2")
    put("data/table.py", "FOUR = 4")
    if is_package:
        put("systems/__init__.py", "")
    imports = "import scorers; from data.table import FOUR"
    put(
        "systems/mine.py",
        TALLY.format(
            imports=imports, later="from systems import base", value="(scorers.ONE + base.TWO + FOUR)"
        ),
    )
    run = evaluated(cli, *systems(reference, "nearest"))
    assert run["systems"][reference]["tallies"] == {"value": 7}


def test_two_projects_keep_their_own_modules_and_an_edit_shows_at_once(cli):
    for folder, value in ("old", 1), ("new", 2):
        put(f"{folder}/utils.py", f"VALUE = {value}")
        put(f"{folder}/model.py", TALLY.format(imports="", later="import utils", value="utils.VALUE"))
    both = systems("old/model.py:System", "new/model.py:System")
    assert tallies(evaluated(cli, *both)) == [1, 2]
    assert tallies(evaluated(cli, *both, "--jobs", "2")) == [1, 2]
    put("new/utils.py", "VALUE = 3")
    assert tallies(evaluated(cli, *both)) == [1, 3]


@pytest.mark.parametrize("name", ["random", "harness", "__main__"])
def test_a_file_may_have_the_name_of_a_loaded_module(cli, name):
    put(f"project/{name}.py", TALLY.format(imports="", later="", value="5"))
    assert tallies(evaluated(cli, *systems(f"project/{name}.py:System"))) == [5]


def test_a_built_in_class_can_be_named_by_its_module(cli):
    by_module, by_name = counts(evaluated(cli, *systems(SYSTEMS["head-match"].path, "head-match"))).values()
    assert by_module == by_name


def test_a_command_and_a_class_that_agree_get_the_same_counts(cli):
    put("chain.py", "class Chain:\n  def resolve(self, view): return [view.mentions]")
    command = python_command("""
        import json, sys
        for line in reversed(list(map(json.loads, sys.stdin))):
            print(json.dumps({"doc_key": line["doc_key"], "clusters": [line["mentions"]]}))
    """)
    result = counts(evaluated(cli, *systems("chain:Chain", command)))
    assert result["command"] == result["chain:Chain"]


@pytest.mark.parametrize(
    ("code", "failure"),
    [
        ("raise SystemExit(5)", "status 5"),
        ("import time; time.sleep(600)", "time limit of 0.2 s"),
        ("print('hello')", "invalid output"),
        ("pass", "invalid output"),
        ("""print('{"doc_key": "nobody", "clusters": []}')""", "invalid output"),
    ],
)
def test_a_failing_command_is_a_crash(cli, code, failure):
    limit = ["--set", "command.timeout=0.2"] * ("sleep" in code)
    assert failure in evaluated(cli, *systems(python_command(code)), *limit, code=3)["failures"]["command"]


def test_a_command_keeps_the_backslashes_of_windows_paths(cli):
    expected = [r"C:\new\a.bin", r"\\server\share", r"D:\my files\b", "two words"]
    command = python_command(f"import sys; sys.exit(7 if sys.argv[1:] == {expected!r} else 8)")
    arguments = r' C:\new\a.bin \\server\share "D:\my files\b" two\ words'
    assert "status 7" in evaluated(cli, *systems(command + arguments), code=3)["failures"]["command"]


def test_the_spellings_of_one_file_are_one_system(cli, tmp_path):
    places = ["./same_words.py", f"../{tmp_path.name}/same_words.py", tmp_path / "same_words.py"]
    chosen = systems(*(f"{place}:SameWords" for place in places))
    run = evaluated(cli, *chosen, "--set", "./same_words.py:SameWords.ignore_case=false")
    assert list(run["systems"]) == ["same_words.py:SameWords"]


def test_files_elsewhere_that_share_a_name_stay_two_systems(cli, monkeypatch):
    for folder in "old", "new", "here":
        put(f"{folder}/m.py", "class M:\n  def resolve(self, view): return [view.mentions]")
    monkeypatch.chdir("here")
    names = ["../old/m.py:M", "../new/m.py:M"]
    assert list(evaluated(cli, *systems(*names))["systems"]) == names


@pytest.mark.parametrize("old", ["./a/m.py:M", "a//m.py:M", "b/../a/m.py:M", r".\a\m.py:M", "a.m:M"])
def test_a_baseline_may_spell_a_file_otherwise(old):
    assert current_names([old], ["m.py:M", "a/m.py:N", "a/m.py:M"]) == {old: "a/m.py:M"}
    assert current_names([old], ["m.py:M"]) == {old: old}
    assert current_names([old, "a/m.py:M"], ["a/m.py:M"])[old] == old
