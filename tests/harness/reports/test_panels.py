"""What the pages are given, without a browser."""

import json
from dataclasses import replace

import pytest
from msgspec import structs

from corefio.writing import write
from harness.reports.charts.colours import system_colours
from harness.reports.html.report import render
from harness.reports.panels import decoders, documents, errors, history, patterns
from harness.reports.panels.selection import OpenRun, Selection
from harness.runs.store import Store

pytestmark = pytest.mark.xdist_group("browser")  # they share its evaluation


@pytest.fixture(scope="module")
def opened(evaluated):
    return OpenRun(evaluated[1], evaluated[0])


@pytest.fixture
def files(opened, tmp_path):
    """The key and greedy's response, as the command line takes them."""
    key, response, answers = (
        tmp_path / "key.conllu",
        tmp_path / "response.conllu",
        opened.predictions("greedy"),
    )
    write(opened.key.values(), key)
    write([replace(document, entities=answers[name]) for name, document in opened.key.items()], response)
    return key, response


@pytest.mark.parametrize(("metric", "singletons"), [("conll", "drop"), ("ace", "keep")])
def test_the_entity_type_filter_agrees_with_the_command_line(opened, files, cli, metric, singletons):
    """With gold mentions, an evaluation keeps singletons for the ACE value alone."""
    printed = cli("score", *files, "--by", "entity-type", "--singletons", singletons, "--json").stdout
    expected = json.loads(printed)["by"]["entity-type"]
    for name in ("person", "place"):
        found = Selection(opened, entity_type=name).scores("greedy", metric)[metric]
        assert found == pytest.approx(expected[name][metric])


def test_errors_agree_with_the_command_line_and_each_has_its_example(opened, files, cli):
    expected = json.loads(cli("errors", *files, "--json").stdout)["errors"].values()
    panel, cases = errors.class_panel(Selection(opened), "greedy")
    assert [row[1:] for row in panel.table.rows] == [[e["count"], pytest.approx(e["gain"])] for e in expected]
    assert [len(found) for found in cases.values()] == [e["count"] for e in expected]


def test_the_entity_types_share_out_the_links(opened):
    def total(entity_type):
        panel, _ = errors.link_panel(Selection(opened, (), entity_type), "greedy", "kind")
        return sum(row[-2] for row in panel.table.rows)

    assert sum(map(total, opened.entity_types)) == total(None) > total("person") > 0


@pytest.mark.parametrize("against", [None, "head-match", "hobbs"])
def test_documents_come_worst_first(opened, against):
    figures = [row[-1] for row in documents.ranking(Selection(opened), "greedy", against).rows]
    assert len(set(figures)) > 1
    assert figures == sorted(figures)


def test_a_paired_difference_is_the_first_system_minus_the_second(opened):
    rows = [row for row in decoders.difference_panel(Selection(opened)).table.rows if row[2] == "MUC F1"]
    assert len(rows) == 3
    for pair, _, _, difference, *_ in rows:
        first, second = (opened.scores(name).headline("muc") for name in pair.split(" − "))
        assert difference == pytest.approx(first - second)


def test_history_leaves_out_runs_that_measured_something_else(evaluated):
    [summary], _ = evaluated[0].summaries()
    other_key = structs.replace(summary, corpus=structs.replace(summary.corpus, fingerprint="other"))
    other_view = structs.replace(summary, settings=structs.replace(summary.settings, pronoun_types="gold"))
    other_training = structs.replace(summary, settings=structs.replace(summary.settings, training=None))
    found = history.comparable(evaluated[1], [summary, other_key, other_view, other_training])
    assert found == [summary, other_training]


def test_the_tree_marks_the_path_and_folds_the_rest():
    tree = "(S (NP (NNP Ada)) (VP (VBD saw) (NP (PRP herself)) (PP (IN in) (NP (DT the) (NN lake)))))"
    frame = patterns.tree_frame(tree, (1, 1), (0,))
    assert sorted(frame.Label[frame.marked]) == ["Ada", "NP", "NP", "S", "VP", "herself"]
    assert sorted(frame.Label[frame.walked]) == ["NP", "NP", "VP"]
    assert list(frame.Label[frame.word]) == ["Ada", "saw", "herself", "in the lake"]
    assert patterns.tree_frame(tree, (1, 1), (0,), whole=True).word.sum() == 6


def test_a_run_without_its_store_still_has_a_report(evaluated):
    run = evaluated[1]
    page = render(structs.replace(run, systems={"head-match": run.systems["head-match"]}), Store())
    assert f"{run.scores('head-match').headline('conll'):.2f}" in page
    assert "Errors are not analysed" in page


def test_a_system_keeps_its_colour_in_any_company():
    colours = system_colours(["mine", "greedy", "yours"])
    assert colours["greedy"] == system_colours(["greedy"])["greedy"]
    assert len(set(colours.values())) == 3
