"""The manual is true: its examples run and print what it shows, and its lists and links are complete."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
import types
from pathlib import Path

import click
import pytest

import harness
from harness.cli import main
from harness.reports import glossary
from harness.scorers.analysis import CLASSES
from harness.scorers.metrics import METRICS, Metric
from harness.systems.registry import SYSTEMS

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    *sorted(DOCS.glob("*.md")),
    *sorted(ROOT.glob("data/*/README.md")),
]
# What trained models print depends on the numerical libraries, and the new metric has a test of its own.
NOT_REPLAYED = ("ranker.md", "zelenko.md", "resolve.md", "adding-a-metric.md")
SHELLS = ("sh", "console")


def blocks(page):
    return re.findall(r"```(\w+)\n(.*?)```", page.read_text(), re.DOTALL)


def commands(code):
    lines = (
        shlex.split(line, comments=True)
        for line in code.replace("\\\n", " ").splitlines()
        if "harness " in line and (line.startswith("$ ") or not code.startswith("$ "))
    )
    return [words[words.index("harness") + 1 :] for words in lines if "harness" in words]


def name_of(page):
    return str(page.relative_to(ROOT))


def replay(page, cli):
    """Run the page's Python sessions and terminal sessions, and compare their output with the page's."""
    for language, code in blocks(page):
        if named := re.match(r"# (\w+\.py)\n", code):
            Path(named[1]).write_text(code)
        elif language == "pycon":
            session = doctest.DocTestParser().get_doctest(code, {}, page.name, str(page), 0)
            failed, attempted = doctest.DocTestRunner().run(session)
            assert attempted and not failed
        elif language == "console":
            [arguments] = commands(code)
            shown = code.partition("\n")[2]
            result = cli(*arguments)
            output = result.output if result.exit_code == 2 else result.stdout
            printed = "".join(line.rstrip() + "\n" for line in output.splitlines())
            assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A folder with the files that the examples name."""
    shutil.copytree(DOCS / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    return tmp_path


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_examples_run(page, project, cli):
    ran = 0
    for language, code in blocks(ROOT / page):
        if named := re.match(r"# (\w+\.py)\n", code):
            (project / named[1]).write_text(code)
        elif language == "python":
            exec(code, {})
            ran += 1
        elif language in SHELLS:
            for arguments in commands(code):
                result = cli(*arguments)
                assert result.exit_code == 0, (arguments, result.output)
                ran += 1
    assert ran


@pytest.mark.parametrize("page", ["compare.md", "convert.md", "errors.md"])
def test_python_examples_run(page, project):
    [code] = [code for language, code in blocks(DOCS / page) if language == "python"]
    exec(code, {})


@pytest.mark.parametrize(
    "page",
    [
        page
        for page in PAGES
        if page.name not in NOT_REPLAYED and {"console", "pycon"} & dict(blocks(page)).keys()
    ],
    ids=name_of,
)
def test_the_output_shown_is_the_real_output(page, project, cli):
    replay(page, cli)


def test_the_worked_metric_scores_as_its_page_says(project, cli, monkeypatch):
    page = DOCS / "adding-a-metric.md"
    code = dict(blocks(page))
    module = types.ModuleType("pairs")
    exec(code["python"], vars(module))
    [(name, metric)] = eval("{" + code["text"] + "}", {"Metric": Metric, "pairs": module}).items()
    monkeypatch.setitem(METRICS, name, metric)
    replay(page, cli)


@pytest.mark.parametrize("launcher", [[], ["perl"]], ids=["directly", "under perl"])
def test_the_shell_file_stands_in_for_scorer_pl(launcher, project, require):
    require(all(map(shutil.which, ["sh", *launcher])), "needs sh and perl")
    page = DOCS / "scoring.md"
    [script] = [code for _, code in blocks(page) if code.startswith("#!")]
    Path("scorer.pl").write_text(script)
    Path("scorer.pl").chmod(0o755)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = [*launcher, "./scorer.pl", "muc", "key.conll", "new.jsonl", "none"]
    printed = subprocess.check_output(command, env={**os.environ, "PATH": path}, text=True)
    [shown] = re.findall(r"^Coreference: .*", page.read_text(), re.MULTILINE)
    assert shown in printed


def test_the_api_reference_lists_exactly_the_public_names():
    listed = re.findall(r"^\| `(\w+)", (DOCS / "api.md").read_text(), re.MULTILINE)
    assert sorted(listed) == sorted(harness.__all__)


def test_the_glossary_page_is_made_from_its_module():
    assert (DOCS / "glossary.md").read_text() == glossary.as_markdown()


def test_the_glossary_explains_every_metric_system_and_error_class_once():
    assert set(glossary.METRICS) == set(METRICS)
    assert set(glossary.SYSTEMS) == set(SYSTEMS)
    assert set(glossary.ERROR_CLASSES) == set(CLASSES)
    assert len(glossary.MEANINGS) == sum(map(len, glossary.SECTIONS.values()))


def test_the_readme_links_to_every_page():
    linked = set(re.findall(r"\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text()))
    assert linked == {page.name for page in DOCS.glob("*.md")}


def test_source_paths_exist():
    text = "".join(page.read_text() for page in DOCS.glob("*.md"))
    pattern = r"`((?:{})/[a-z_0-9/]*(?:/|\.py))`"
    paths = re.findall(pattern.format("corefio|scorers|systems|harness|dashboard|tests"), text)
    in_systems = re.findall(pattern.format("pronouns|pairwise|linguistics|learning"), text)
    paths += [f"systems/{path}" for path in in_systems]
    assert len(paths) > 40
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_every_command_shown_exists_with_its_options():
    shown = [
        words for page in PAGES for kind, code in blocks(page) if kind in SHELLS for words in commands(code)
    ]
    assert len(shown) > 30
    for name, *words in shown:
        command = main.get_command(click.Context(main), name)
        assert command, name
        known = {
            option
            for part in [command, *getattr(command, "commands", {}).values()]
            for p in part.params
            for option in p.opts
        }
        assert {word.partition("=")[0] for word in words if word.startswith("--")} <= known, (name, words)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
