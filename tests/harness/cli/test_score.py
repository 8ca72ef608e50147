import csv
import json
import re
import subprocess
import sys

import pytest

from harness.reports.table import Table
from tests.support.conll_files import conll

RULE = "-" * 74


@pytest.fixture
def files(tmp_path):
    (tmp_path / "key").write_text(conll("(1) - (2) (1) - (3|(2) 3)"))
    (tmp_path / "response").write_text(conll("(1) - (1) (1) - (3|(1) 3)"))
    return tmp_path / "key", tmp_path / "response"


def test_json(cli, files):
    printed = json.loads(cli("score", *files, "--json", "--metrics", "MUC,bcub", "--by", "document").stdout)
    assert printed["documents"] == 1
    assert list(printed["metrics"]) == ["muc", "b3"]
    assert printed["metrics"]["muc"] == pytest.approx({"recall": 100, "precision": 200 / 3, "f1": 80})
    assert printed["by"]["document"] == {"(story); part 000": printed["metrics"]}


@pytest.mark.parametrize("output", ["table", "csv", "markdown", "latex"])
@pytest.mark.parametrize("by", ["document", "genre", "entity-type", "pronoun-type"])
def test_every_output_carries_the_signature(cli, files, output, by):
    signature = json.loads(cli("score", *files, "--json").stdout)["signature"]
    assert signature in cli("score", *files, "--format", output, "--by", by).stdout


def test_csv_has_full_precision(cli, files):
    rows = {
        row["metric"]: row
        for row in csv.DictReader(cli("score", *files, "--format", "csv").stdout.splitlines())
    }
    assert float(rows["muc"]["precision"]) == pytest.approx(200 / 3, abs=1e-12)


def test_users_text_stays_text_in_every_table():
    table = Table(["Document", "F1"], [["=1+1", -1.5], ["a|b <i>_x_ 5%\x1b[2J", None]])
    assert table.render("csv").splitlines()[1] == "'=1+1,-1.5"
    assert r"a\|b \<i\>\_x\_" in table.render("markdown")
    assert r"\_x\_ 5\%" in table.render("latex")
    assert "\x1b" not in table.render("table")


def test_bad_input_is_one_message_and_exit_2(cli, files):
    files[1].write_text(conll("(1) - (1 - - - -"))
    result = cli("score", *files)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "response:4: a mention of entity 1 opens here and never closes\n  Fix:" in result.stderr


def test_scoring_imports_nothing_heavy(files):
    program = "import sys, harness.cli as c; c.main(sys.argv[1:], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program, "score", *files], text=True).split()
    assert "harness.scoring" in loaded
    assert not {"pandas", "sklearn", "nltk", "joblib", "scipy.optimize", "scipy.sparse"} & set(loaded)
    assert not {"numpy.ma", "tempfile", "shutil"} & set(loaded)


def test_scorer_pl_totals(cli, files):
    assert cli("scorer.pl", "muc", *files, "none").stdout.splitlines()[1:] == [
        "",
        "====== TOTALS =======",
        "Identification of Mentions: Recall: (5 / 5) 100%\tPrecision: (5 / 5) 100%\tF1: 100%",
        RULE,
        "Coreference: Recall: (2 / 2) 100%\tPrecision: (2 / 3) 66.66%\tF1: 80%",
        RULE,
    ]


def test_scorer_pl_lists_documents_and_repeats(cli, files):
    files[1].write_text(conll("(1)|(2) - - (1) - - -"))
    printed = cli("scorer.pl", "all", *files).stdout
    assert re.findall(r"METRIC (\w+):", printed) == ["muc", "bcub", "ceafm", "ceafe", "blanc"]
    assert "Entity 1: (0,0)\n(story); part 000:\nRepeated mention in the response: 0, 0 00\n" in printed
    assert "BLANC: Recall: (0.25 / 1) 25%\tPrecision: (0.5 / 1) 50%\tF1: 33.33%" in printed


def test_the_drop_ins_refuse_what_the_originals_pass_over(cli, files):
    assert cli("scorer.pl", "muc", *files, "no such document").exit_code == 2
    assert cli("scorer.pl", "rouge", *files).exit_code == 2
    files[1].write_text(files[1].read_text() + conll("- - - - - - -", "(stray); part 000"))
    for command in ["scorer.pl", "muc"], ["corefud-scorer"]:
        result = cli(*command, *files)
        assert (result.exit_code, result.stdout) == (2, "")
        assert "stray" in result.stderr


def test_corefud_scorer(cli, files):
    assert cli("corefud-scorer", *files, "-s", "-x", "-m", "muc", "mor").stdout.splitlines() == [
        "The scorer is evaluating coreferential mentions, singletons, zeros (using dependent match method) "
        "using exact match evaluation setting.",
        "The following metrics will be evaluated: muc, mor",
        "",
        "muc",
        "Recall: 100.00  Precision: 66.67  F1: 80.00",
        "mor",
        "Recall: 100.00  Precision: 100.00  F1: 100.00",
    ]
    assert cli("corefud-scorer", *files).stdout.splitlines()[-1] == "CoNLL score: 63.70"


def test_an_error_sends_no_control_character_to_the_terminal(cli, files):
    files[1].write_text("#begin document a\x1b]0;title\x07\nword\t-\n#end document\n")
    result = cli("score", *files)
    assert result.exit_code == 2
    assert "document a ]0;title" in result.stderr
