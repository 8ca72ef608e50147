"""Whatever a user's file holds, and whatever the code page, output is only text."""

import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from corefio.inert import printable, printable_lines
from harness import Mention, ResolvedText
from harness.cli import COMMANDS, main
from harness.reports.resolved_text import bracketed
from harness.reports.table import Table, markdown_text

ODD = "::error::é中\x1b[2J\x1b]0;x\x07\r\x9b\u202e\u2066\u2028\n ::warning::##[group]<i>\nFORGED"
OBEYED = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e\u2066\u2028]|^\s*::|##\[", re.MULTILINE)
KEY, RIGHT, WRONG = f"{ODD}key.jsonl", f"{ODD}right.jsonl", f"{ODD}wrong.jsonl"
CRASHING = f"class System:\n    def resolve(self, view):\n        raise ValueError({ODD!r})\n"

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows allows no such file names")


def write(name, clusters, ids=range(3)):
    words = [f"Ada{ODD}", "told", "Ben", "she", "sold", "his", "mill"]
    records = ({"doc_key": f"{ODD}{number}", "sentences": [words], "clusters": clusters} for number in ids)
    Path(name).write_text("\n".join(map(json.dumps, records)), encoding="utf-8")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    for name in (KEY, RIGHT):
        write(name, [[[0, 0], [3, 3]], [[2, 2], [5, 5]]])
    write(WRONG, [[[0, 0], [5, 5]], [[2, 2], [3, 3]]])
    write("stray.jsonl", [], [7])
    Path("crashing.py").write_text(CRASHING, encoding="utf-8")
    assert cli("score", KEY, RIGHT, "--out", "base.json", "--label", ODD).exit_code == 0


def run(cli, *arguments):
    """With colour, since click would otherwise hide some escape sequences from the test."""
    return cli(*arguments, color=True)


def assert_inert(text):
    assert not OBEYED.findall(text)
    assert "\nFORGED" not in text


@pytest.mark.parametrize("output", ["table", "csv", "markdown", "latex", "json"])
@pytest.mark.parametrize(
    "arguments",
    [("score", KEY, WRONG, "--by", "document"), ("compare", KEY, RIGHT, WRONG), ("errors", KEY, WRONG)],
    ids=lambda arguments: arguments[0],
)
def test_tables(cli, arguments, output):
    result = run(cli, *arguments, "--format", output)
    assert result.exit_code == 0
    assert_inert(result.output)


@pytest.mark.parametrize(
    ("code", "arguments"),
    [
        (0, ("runs",)),
        (0, ("runs", "--json")),
        (0, ("report",)),
        (0, ("report", "--json")),
        (0, ("validate", KEY)),
        (0, ("scorer.pl", "muc", KEY, WRONG)),
        (0, ("corefud-scorer", KEY, WRONG)),
        (0, ("evaluate", "--test", KEY, "--system", f"predictions:{WRONG}")),
        (0, ("evaluate", "--test", KEY, "--system", f"predictions:{WRONG}", "--json")),
        (1, ("score", KEY, WRONG, "--baseline", "base.json")),
        (2, ("score", KEY, "stray.jsonl")),
        (2, ("score", KEY, ODD)),
        (2, ("score", KEY, KEY, ODD)),
        (2, ("corefud-scorer", KEY, WRONG, ODD)),
        (2, ("errors", KEY, WRONG, "--document", ODD)),
        (2, ("validate", ODD, "--json")),
        (2, ("convert", KEY, f"{ODD}.unknown")),
        (2, ("report", f"no {ODD}")),
        (2, ("systems", ODD)),
        (2, ("data", "fetch", ODD)),
        (2, ("train", "--train", ODD, "--out", "model.json")),
        (2, ("resolve", ODD)),
        (2, (ODD,)),
    ],
)
def test_every_command(cli, code, arguments):
    result = run(cli, *arguments)
    assert result.exit_code == code, result.stderr
    assert_inert(result.output)


def test_a_crash_keeps_its_lines_and_nothing_else(cli):
    result = run(cli, "evaluate", "--test", KEY, "--system", "crashing.py:System")
    assert result.exit_code == 3
    assert "ValueError" in result.stderr
    assert not OBEYED.findall(result.output)


@pytest.mark.parametrize("output", ["table", "markdown", "junit", "json"])
def test_the_gate_s_reports(cli, output):
    run(cli, "score", KEY, WRONG, "--label", "worse")
    result = run(cli, "check", "base.json", "worse", "--format", output)
    assert result.exit_code == 1
    assert_inert(result.output)
    if output == "junit":
        assert "<i>" in ElementTree.fromstring(result.stdout).find(".//failure").text


def test_the_html_report(cli):
    run(cli, "evaluate", "--test", KEY, "--system", f"predictions:{WRONG}", "--label", ODD)
    assert run(cli, "report", "--html", "page.html").exit_code == 0
    page = Path("page.html").read_text(encoding="utf-8")
    assert "&lt;i&gt;" in page
    assert not re.findall(r"<i>|[\x1b\x07\x9b\u202e]", page)


def test_data_for_programs_stays_faithful(cli):
    scores = json.loads(run(cli, "score", KEY, WRONG, "--by", "document", "--json").stdout)
    assert f"{ODD}0" in scores["by"]["document"]
    converted = run(cli, "convert", KEY, "-", "--to", "jsonl").stdout
    assert json.loads(converted.split("\n")[0])["sentences"][0][0] == f"Ada{ODD}"


@pytest.mark.parametrize("option", [(), ("--json",), ("--label", "x")])
def test_a_file_name_that_is_not_unicode(cli, option):
    name = os.fsdecode(b"\xff.jsonl")
    write(name, [[[0, 0], [0, 0]]])
    assert run(cli, "score", KEY, name, *option).exit_code == 0
    assert run(cli, "compare", KEY, name, RIGHT, "--json").exit_code == 0
    assert run(cli, "validate", f"no{name}", "--json").exit_code == 2


def test_a_resolved_text_forms_no_command_with_its_brackets():
    text = "::error::x\r\n##error \u202e"
    entities = ((Mention(0, 0),),)
    document = ResolvedText(id="", text=text, words=("error",), offsets=((14, 19),), entities=entities)
    assert bracketed(document, coloured=True) == ": :error::x\n## [error]_1  "


@pytest.mark.parametrize("encoding", ["cp1251", "ascii"])
def test_a_pipe_is_utf_8_under_any_code_page(encoding):
    command = [sys.executable, "-P", "-c", "from harness.cli import main; main()", "score", KEY, WRONG]
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    printed = subprocess.check_output([*command, "--by", "document"], env=environment).decode("utf-8")
    assert "B³" in printed
    assert "é中" in printed


@pytest.mark.parametrize("command", COMMANDS)
def test_help_under_a_code_page(command):
    assert CliRunner(charset="cp1251").invoke(main, [command, "--help"]).exit_code == 0


@given(st.lists(st.sampled_from([*":#[ \t\r\n\x1b\x85\u202ea", "::", "##"])).map("".join))
def test_no_mixture_survives(text):
    assert not OBEYED.search(printable_lines(text))
    assert not OBEYED.search(printable(text))
    assert "\n" not in printable(text)


def test_ordinary_text_is_left_alone():
    for text in ["(story); part 000", "tcp://[::1]:8786", "she ##it", "שלום", "می\u200cخواهم"]:
        assert printable(text) == text


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1", "a;=1", "a\n=1"])
def test_no_cell_is_a_formula(text):
    lines = Table(["Document"], [[text]]).render("csv").splitlines()
    assert len(lines) == 2
    for separator in ",;":
        [cells] = csv.reader(lines[1:], delimiter=separator)
        assert not any(cell.strip().startswith(tuple("=+-@")) for cell in cells)


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("www.a.org", r"www\.a.org"),
        ("1. a", r"1\. a"),
        ("- a", r"\- a"),
        ("---", r"\---"),
        ("-1.50", "-1.50"),
    ],
)
def test_markdown_makes_no_link_or_list(text, escaped):
    assert markdown_text(text) == escaped
