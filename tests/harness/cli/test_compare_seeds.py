"""Named systems, seeds and datasets in `harness compare`, and the tables for papers."""

import json
import statistics
from pathlib import Path

import pytest

import harness
from harness.reports.latex import escaped
from harness.reports.panels.overview import answer
from harness.reports.panels.selection import OpenRun, Selection

SIZES = {"en_a-dev": 4, "es_b-dev": 8}
SYSTEMS = ("base=out/base/*", "ours=out/ours/*")


def write(folder, kept):
    """Write each dataset. A document has one chain, of which `kept` says how many mentions to keep."""
    Path(folder).mkdir(parents=True)
    for dataset, size in SIZES.items():
        records = (
            {"doc_key": f"d{number}", "clusters": [[[at, at] for at in range(kept(number, size))]]}
            for number in range(size)
        )
        Path(folder, f"{dataset}.jsonl").write_text("\n".join(map(json.dumps, records)))


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("gold", lambda number, size: 20)
    for seed in range(3):
        write(f"out/base/{seed}", lambda number, size, seed=seed: size + (number + seed) % 3)
        write(f"out/ours/{seed}", lambda number, size, seed=seed: 17 + (number + seed) % 3)


def test_seeds_and_the_macro_average(cli):
    printed = json.loads(cli("compare", "gold", *SYSTEMS, "--by", "dataset", "--json").stdout)
    seeds = [harness.score("gold", f"out/base/{seed}", warn=False) for seed in range(3)]
    values = [scores.macro["conll"]["f1"] for scores in seeds]
    found = printed["systems"]["base"]["conll"]
    expected = (statistics.mean(values), statistics.stdev(values), 3)
    assert (found["value"], found["sd"], found["seeds"]) == pytest.approx(expected)
    by_dataset = [own["systems"]["base"]["conll"]["value"] for own in printed["by"]["dataset"].values()]
    assert statistics.mean(by_dataset) == pytest.approx(found["value"])
    assert (printed["verdicts"]["conll"]["leader"], printed["verdicts"]["conll"]["outcome"]) == (
        "ours",
        "real",
    )


def test_a_pooled_score_says_so_and_shows_the_macro_average(cli):
    printed = cli("compare", "gold", *SYSTEMS, "--metrics", "conll").stdout
    assert "pooled over 2 datasets" in printed
    assert "Macro-average" in printed


def test_a_repeated_name_is_seeds_and_an_existing_path_is_a_path(cli):
    Path("out/ours/0").rename("lr=0.1")
    printed = json.loads(cli("compare", "gold", "a=out/base/0", "lr=0.1", "a=out/base/1", "--json").stdout)
    assert {name: own["muc"]["seeds"] for name, own in printed["systems"].items()} == {"a": 2, "lr=0.1": 1}


@pytest.mark.parametrize(("argument", "message"), [("a=none/*", "matches"), ("=out", "NAME=RESPONSE")])
def test_refusals(cli, argument, message):
    result = cli("compare", "gold", argument)
    assert (result.exit_code, message in result.stderr) == (2, True)


@pytest.mark.parametrize("pattern", ["out/base/0/*", "out/base/*/*.jsonl"])
def test_datasets_that_are_given_as_seeds_are_refused(cli, pattern):
    result = cli("compare", "gold", f"a={pattern}")
    assert (result.exit_code, "parts of one response" in result.stderr) == (2, True)


def test_a_seed_without_a_dataset_is_named_and_the_caption_says_so(cli):
    Path("out/ours/1/en_a-dev.jsonl").unlink()
    result = cli("compare", "gold", *SYSTEMS, "--by", "dataset", "--format", "markdown")
    assert f"ours, in {Path('out/ours/1')}: a dataset has no response" in result.stderr
    assert "in 1 of its 3 seeds, which counts as 0." in result.stdout


def test_a_seed_that_is_given_twice_is_pointed_out(cli):
    assert "is given 2 times" in cli("compare", "gold", "a=out/base/*", "a=out/base/1/").stderr


def test_a_caption_claims_only_what_the_table_shows(cli):
    arguments = ("compare", "gold", *SYSTEMS, "--by", "dataset", "--metrics", "conll")
    plain, markdown = cli(*arguments).stdout, cli(*arguments, "--format", "markdown").stdout
    assert ("is bold" in plain, "is bold" in markdown) == (False, True)
    assert "Taken alone, en_a has too few documents for a test." in plain


def test_responses_in_memory():
    key = [[[(0, 0), (2, 2), (4, 4)]]] * 8
    result = harness.compare(key, {"old": [[[(0, 0), (2, 2)]]] * 8, "new": key}, metrics="muc:recall")
    assert result.comparisons[0].delta == 50
    with pytest.raises(harness.InputError):
        harness.compare_systems({"old": key})


def test_the_table_by_metric(cli):
    printed = cli("compare", "gold", *SYSTEMS, "--format", "latex").stdout
    assert r"\multicolumn{3}{c}{MUC}" in printed
    base, ours = (
        next(row for row in printed.splitlines() if row.startswith(name)) for name in ("base", "ours")
    )
    assert ours.split(" & ")[-1].startswith(r"\textbf")
    assert (r"\dagger" in base, r"\dagger" in ours, base.count("&")) == (True, False, 10)
    assert "protocol:conll2012" in next(row for row in printed.splitlines() if row.startswith(r"\caption"))


def test_the_table_by_dataset(cli):
    printed = cli("compare", "gold", *SYSTEMS, "--by", "dataset", "--format", "markdown").stdout
    header, _, base, ours = [line for line in printed.splitlines() if line.startswith("|")][:4]
    assert header == r"| System | en\_a | es\_b | Macro-average |"
    assert (ours.count("**"), base.count("±"), base.endswith("† |")) == (6, 3, True)


def test_the_command_the_report_and_the_page_agree(cli):
    responses = {"base": "out/base/0", "other": "out/base/1", "ours": "out/ours/0"}
    scored = harness.run_from_files("gold", responses)
    scored.save(harness.Store())
    verdict = json.loads(cli("compare", "--run", "latest", "--json").stdout)["verdicts"]["conll"]
    assert json.loads(cli("report", "--json").stdout)["verdicts"]["conll"] == verdict
    assert verdict["sentence"] == answer(Selection(OpenRun(scored.run, harness.Store())), "conll").sentence
    for_paper = cli("compare", "--run", "latest", "--format", "latex").stdout
    assert for_paper.partition(r"\end{table*}")[0] in cli("report", "--format", "latex").stdout


def test_names_stay_text_in_latex():
    assert escaped(r"\input{x} --lr α") == r"\textbackslash{}input\{x\} -{}-lr $\alpha$"
