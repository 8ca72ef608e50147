"""One plain line above a table says what was scored and how."""

import pytest

from harness.reports.html.report import render
from harness.runs.store import Store
from tests.support.conll_files import write_files

LINE = "8 documents, exact match, singletons kept"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    write_files()
    cli("score", "key", "good", "--out", "base.json")


@pytest.mark.parametrize("output", ["table", "markdown", "latex"])
@pytest.mark.parametrize("command", ["score key good", "compare key good bad", "errors key good", "report"])
def test_it_is_above_the_tables(cli, command, output):
    printed = cli(*command.split(), "--format", output).stdout
    assert printed.index(LINE) < printed.index("\\toprule" if output == "latex" else "---")


def test_it_follows_the_options(cli):
    printed = cli("errors", "key", "good", "--singletons", "drop", "--document", "(story0); part 000").stdout
    assert "1 document, exact match, singletons dropped" in printed


def test_evaluate_names_the_mentions(cli):
    assert "8 documents, gold mentions, head match" in cli("evaluate", "--system", "head-match").stdout


def test_csv_starts_with_its_header(cli):
    assert cli("score", "key", "good", "--format", "csv").stdout.startswith("metric,")


def test_the_page_has_it():
    assert LINE in render(Store().find("latest"), Store())


@pytest.mark.parametrize("output", ["table", "markdown"])
def test_the_gate_s_report_has_it(cli, output):
    cli("score", "key", "bad", "--label", "new")
    assert LINE in cli("check", "base.json", "new", "--format", output).stdout
