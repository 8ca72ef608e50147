"""The commands and examples that the docs show. Those of own-systems.md have a test of their own."""

import re
import shlex
import sys
from pathlib import Path

import click
import pytest

import harness
from corefio.writing import write
from harness.cli import main

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("data/*/README.md"))]
SHELLS = ("sh", "console")


def blocks(page):
    return re.findall(r"```(\w+)\n(.*?)```", page.read_text(), re.DOTALL)


def commands(code):
    lines = (
        shlex.split(line, comments=True)
        for line in code.replace("\\\n", " ").splitlines()
        if "harness " in line
    )
    return [words[words.index("harness") + 1 :] for words in lines if "harness" in words]


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A folder with the files that the examples name."""
    key = harness.read(ROOT / "data/sample/dev.conllu")
    for name in "key.conll", "old.jsonl", "new.jsonl":
        write(key, tmp_path / name)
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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
