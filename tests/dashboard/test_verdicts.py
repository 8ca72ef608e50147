"""Each page's verdict is that of the command, on seeded runs and in a project with a baseline."""

import json
import random
import re
import subprocess
from html import unescape
from pathlib import Path

import pytest
from msgspec import structs

import harness
from harness.reports.glossary import MEANINGS
from harness.reports.html.report import render
from harness.reports.panels import decoders, overview, pronouns
from harness.reports.panels.selection import OpenRun, Selection
from harness.runs.output_files import write_run
from harness.runs.store import Store
from tests.dashboard.test_pages import GAP, page
from tests.support.browser import HARNESS
from tests.support.runs import conll

DATASETS = ("news", "talk")
SAME_SENTENCE = pronouns.SCOPES["Same sentence"]
WORDS = ("Ada", "she", "her", "Eve", "she", "her", "herself", "she", "her")


@pytest.fixture(autouse=True)
def in_a_project_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_answers(folder, accuracy, seed):
    """Write twelve documents in two datasets. A mention is in its right chain with this probability."""
    draw = random.Random(f"{folder} {seed}")
    Path(folder).mkdir(exist_ok=True)
    for dataset in DATASETS:
        lines = []
        for number in range(6):
            chains = [[], []]
            for place in range(len(WORDS)):
                is_right = draw.random() < accuracy
                chains[(place >= 3) == is_right].append([place, place])
            document = {"doc_key": f"{dataset}{number}", "sentences": [WORDS]}
            lines.append(json.dumps(document | {"clusters": [chain for chain in chains if chain]}))
        Path(folder, f"{dataset}.jsonl").write_text("\n".join(lines))


def store_run(accuracies, seed=0, label=None):
    write_answers("key", 1, seed)
    for name, accuracy in accuracies.items():
        write_answers(name, accuracy, seed)
    scored = harness.run_from_files("key", {name: name for name in accuracies}, label=label)
    scored.save(Store())
    return scored.run


def answer_on(app):
    """Return the lines of the page's answer."""
    assert not app.run().exception
    [found] = [e.proto.body for e in app.get("html") if e.proto.body.startswith('<div class="answer')]
    return [unescape(line) for line in re.findall("<[bp]>([^<]*)", found)]


def compared(cli, *options):
    return json.loads(cli("compare", "--run", "latest", "--json", *options).stdout)


def with_learners(run, learners):
    """Return the run as if its systems were pairwise ones, each with the decoder of its name."""
    shared = {"examples": "", "window": 1, "cost_ratio": 1.0, "tuned_for": None, "folds": 5}
    shared |= {"cross_validation": [], "classifiers": {}}
    systems = {}
    for name, system in run.systems.items():
        description = shared | {"learner": learners[name], "decoder": name.removesuffix("-vp")}
        systems[name] = structs.replace(system, description=description)
    return structs.replace(run, systems=systems)


@pytest.mark.parametrize(("seed", "best", "outcome"), [(0, 0.99, "real"), (1, 0.72, "could be chance")])
def test_overview_pronouns_and_the_report_say_what_compare_says(cli, seed, best, outcome):
    run = store_run({"a": 0.7, "b": best, "c": 0.68}, seed)
    report = unescape(render(run, Store()))
    for metric in ("b3", "conll"):
        pooled = compared(cli, "--metrics", metric)["verdicts"][metric]
        macro = compared(cli, "--metrics", metric, "--by", "dataset")["verdicts"][metric]
        sentence, detail = answer_on(page("overview", metric=metric))
        assert (sentence, pooled["outcome"]) == (pooled["sentence"], outcome)
        assert detail.endswith(macro["sentence"])
    assert sentence in report

    lines = answer_on(page("pronouns"))
    for line, group in zip(lines, ("personal", "possessive", "reflexive"), strict=False):
        [verdict] = compared(cli, "--metrics", f"pronouns/{group}")["verdicts"].values()
        assert verdict["sentence"] in lines or verdict["outcome"] == "undefined"
        assert verdict["sentence"] in report or verdict["outcome"] == "undefined"
        assert ("a real lead" in line) == (verdict["outcome"] == "real")
    assert any(line.startswith("Personal: ") and "highest" in line for line in lines)


def test_decoders_are_compared_under_the_learner_that_they_used(cli):
    accuracies = {"link-first": 0.6, "link-best": 0.99, "greedy": 0.8, "greedy-vp": 0.75}
    learners = dict.fromkeys(accuracies, "perceptron") | {"link-first": "logistic", "link-best": "logistic"}
    selection = Selection(OpenRun(with_learners(store_run(accuracies), learners), Store()))
    tests = {
        (frozenset((test["a"], test["b"])), test["metric"]): test
        for test in compared(cli, "--metrics", "ace,muc,conll")["comparisons"]
    }
    rows = decoders.difference_panel(selection).table.rows
    assert [row[1] for row in rows] == ["logistic"] * 3 + ["perceptron"] * 3
    for (pair, _, _, delta, _, p, outcome), metric in zip(rows, decoders.METRICS * 2, strict=True):
        first, second = pair.split(" − ")
        test = tests[frozenset((first, second)), metric]
        assert delta == pytest.approx(test["delta"] if test["b"] == first else -test["delta"])
        assert float(p) == pytest.approx(test["p_adjusted"], abs=1e-4)
        assert (outcome == "real") == (test["p_adjusted"] < 0.05)
    assert {row[-1] for row in rows} == {"real", "could be chance"}
    logistic, perceptron = decoders.answer(selection).sentence.splitlines()
    assert logistic.startswith("Under logistic regression, link-best leads") and rows[0][5] in logistic
    assert perceptron.startswith("Under the voted perceptron, greedy") and rows[3][5] in perceptron
    paper, ours, *_ = decoders.paper_panel(selection).table.rows
    assert paper[2:] == [75.9, 74.2, 76.4]
    assert ours[3:] == [pytest.approx(selection.run.scores("link-best").headline("ace")), "not run"]


def test_greedys_curve_is_not_drawn_again_as_that_of_exact():
    run = with_learners(store_run({"greedy": 0.8, "exact": 0.8}), {"greedy": "logistic", "exact": "logistic"})
    trial = dict.fromkeys(["cost_ratio", "muc_precision", "muc_recall", "muc_f1", "conll_f1", "ace"], 1.0)
    for system in run.systems.values():
        system.description["cross_validation"] = [trial]
    panel = decoders.ratio_panel(Selection(OpenRun(run, Store())))
    assert [set(chart.data.System) for chart in panel.charts] == [{"greedy"}, {"greedy"}]
    assert "no curve of its own" in panel.note


def test_decoders_are_compared_on_gap_by_its_own_metric():
    for name, text in zip(("key", "answers"), GAP, strict=True):
        Path(name).write_text(text)
    run = harness.run_from_files("key", {"greedy": "answers", "link-best": "answers"}).run
    selection = Selection(OpenRun(with_learners(run, dict.fromkeys(run.systems, "logistic")), Store()))
    assert "level on GAP F1" in decoders.answer(selection).sentence
    assert "Beside the paper" not in [panel.title for panel in decoders.panels(selection)]


def test_the_heat_map_has_each_datasets_score_and_the_macro_average():
    run = store_run({"a": 0.7, "b": 0.9})
    opened = OpenRun(run, Store())
    cells = overview.dataset_panel(Selection(opened), "muc").charts[0].data.set_index(["System", "Dataset"])
    for system in run.systems:
        expected = [figures["muc"]["f1"] for figures in run.scores(system).by("dataset").values()]
        assert list(cells.Score[system]) == pytest.approx([*expected, sum(expected) / 2])
    assert overview.dataset_panel(Selection(opened, datasets=["news"]), "muc") is None


def test_pronouns_are_sorted_and_say_when_instances_are_few_or_none():
    selection = Selection(OpenRun(store_run({"a": 0.6, "b": 0.99, "c": 0.8}), Store()))
    found = pronouns.answer(selection, list("abc"), "f1")
    assert any("reflexive 12" in warning for warning in found.warnings)
    for chart in pronouns.pronoun_panel(selection, list("abc"), SAME_SENTENCE, "f1").charts:
        assert chart.data.Score.is_monotonic_decreasing and len(chart.data) == 3

    Path("bare").write_text(conll(("d", "(1) (1)")))
    selection = Selection(OpenRun(harness.run_from_files("bare", {"a": "bare"}).run, Store()))
    assert "Reflexive: the key has no instance." in pronouns.answer(selection, ["a"], "f1").sentence
    assert pronouns.pronoun_panel(selection, ["a"], SAME_SENTENCE, "f1") is None


def test_history_follows_the_newest_run_and_says_what_check_and_diff_say(cli):
    good = store_run({"mine": 0.95})
    app = page("history")
    assert answer_on(app)[0].startswith("There is no earlier run")
    bad = store_run({"mine": 0.7})
    headline, first, *_ = answer_on(app)
    printed = cli("check", good.id, bad.id).stdout
    assert headline.startswith("Failed") and f"{headline}\n  {first.removesuffix('.')}" in printed
    shown = unescape("".join(element.proto.body for element in app.get("html")))
    summary = json.loads(cli("diff", "--run", good.id, "--run", bad.id, "--json").stdout)["summary"]
    assert "\n".join(summary) in shown
    # The good run has only a later one beside it, which is no baseline even if the URL asks for it.
    assert answer_on(page("history", run=good.id, baseline=bad.id))[0].startswith("There is no earlier run")


@pytest.mark.parametrize("baseline", ["baseline.json", "good"])
def test_history_offers_the_projects_baseline_first(cli, baseline):
    write_run("baseline.json", store_run({"mine": 0.95, "other": 0.9}, label="good"))
    Path("pyproject.toml").write_text(f'[tool.harness]\nbaseline = "{baseline}"\n')
    previous, _ = store_run({"mine": 0.7}), store_run({"mine": 0.7})
    headline = answer_on(page("history"))[0]
    assert headline.endswith("in mine, other") and headline in cli("check", baseline, "latest").stdout
    assert answer_on(page("history", baseline=previous.id))[0] == "Passed: no regression"


def test_history_neither_fails_nor_plainly_passes_a_run_that_lacks_a_system(cli):
    earlier = store_run({"kept": 0.9, "dropped": 0.9})
    store_run({"kept": 0.9, "mine": 0.7})
    headline, _, left_out, added = answer_on(page("history"))
    assert headline.startswith("Passed: no regression in the systems that both runs have")
    assert "harness check would fail" in headline and cli("check", earlier.id, "latest").exit_code == 1
    assert left_out.endswith("not checked: dropped.") and added.endswith("not checked: mine.")


def test_history_fails_a_run_whose_only_system_crashed():
    for statement in ("return []", "raise ValueError('broken')"):
        Path("mine.py").write_text(f"class Mine:\n    def resolve(self, view):\n        {statement}\n")
        subprocess.run([HARNESS, "evaluate", "--system", "mine.py:Mine"], capture_output=True, check=False)
    assert not Store().find("latest").systems
    assert answer_on(page("history"))[1] == "mine.py:Mine crashed."


def test_decoders_say_once_that_there_is_nothing_to_score():
    Path("bare").write_text(conll(("d", "(1) (2)")))
    learners = {"greedy": "logistic", "link-best": "logistic", "greedy-vp": "perceptron"}
    run = harness.run_from_files("bare", dict.fromkeys(learners, "bare"), metrics="muc").run
    found = decoders.answer(Selection(OpenRun(with_learners(run, learners), Store())))
    assert found.sentence == "There is nothing to score for MUC F1."


def test_errors_says_what_the_command_says_and_explains_its_terms(cli):
    store_run({"mine": 0.7})
    app = page("errors")
    shown = " ".join(answer_on(app))
    summary = json.loads(cli("errors", "--run", "latest", "--system", "mine", "--json").stdout)["summary"]
    assert summary and all(sentence in shown for sentence in summary)
    html = unescape("".join(element.proto.body for element in app.get("html")))
    assert all(MEANINGS[term] in html for term in ("key", "missed link", "nominal", "divided_entity"))


def test_errors_finds_the_dataset_that_fails_as_the_command_does(cli):
    write_answers("key", 1, seed=0)
    write_answers("mine", 0.5, seed=0)
    Path("mine/news.jsonl").write_text(Path("key/news.jsonl").read_text())
    harness.run_from_files("key", {"mine": "mine"}).save(Store())
    summary = json.loads(cli("errors", "--run", "latest", "--json").stdout)["summary"]
    shown = " ".join(answer_on(page("errors")))
    assert any("in the dataset talk" in sentence for sentence in summary)
    assert all(sentence in shown for sentence in summary)
