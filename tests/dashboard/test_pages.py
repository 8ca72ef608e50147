"""Pages on unusual runs and a changing store, without a browser."""

import re
import shutil
from html import unescape
from xml.etree import ElementTree

import pytest
from streamlit.testing.v1 import AppTest

from harness.reports.html.markup import table_html
from harness.reports.html.terms import meaning_of
from harness.reports.panels import documents, errors, history, overview
from harness.reports.panels.cache import listing, open_run
from harness.reports.panels.selection import Selection
from harness.reports.significance import interval_text, p_text
from harness.reports.table import Table
from harness.runs.from_files import run_from_files
from harness.runs.store import RUN_FILE, Store
from tests.support.runs import conll

PAGES = ("overview", "pronouns", "decoders", "errors", "documents", "patterns", "history")
CHAINS = conll(("d", "(1) (1) (1) -")), conll(("d", "(1) (1) (1) (2)"))
GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
    "g\tAda met Eve and she left.\tshe\t16\tAda\t0\tTRUE\tEve\t8\tFALSE\n",
    "g\tFALSE\tTRUE\n",
)


@pytest.fixture
def stored(tmp_path):
    def score(key, response, **options):
        (tmp_path / "key").write_text(key)
        (tmp_path / "response").write_text(response)
        scored = run_from_files(tmp_path / "key", {"mine": tmp_path / "response"}, **options)
        scored.save(Store())
        return open_run(Store(), scored.run.id)

    return score


def script(name):
    from importlib import import_module

    from harness.dashboard import address, runs, show

    with address.tracked(), show.input_errors():
        selection = runs.choose_run(runs.available(), genres=True, entity_types=True)
        import_module(f"harness.dashboard.views.{name}").draw(selection)


def page(name, **parameters):
    app = AppTest.from_function(script, args=(name,), default_timeout=120)
    app.query_params.update(parameters)
    return app


def notices(app, tone):
    assert not app.run().exception
    html = "".join(element.proto.body for element in app.get("html"))
    return list(map(unescape, re.findall(f'class="notice {tone}"[^>]*>([^<]*)', html)))


@pytest.mark.parametrize(
    ("files", "options"),
    [
        (CHAINS, {"metrics": "pronouns"}),
        (CHAINS, {"metrics": "zero", "protocol": "corefud"}),
        (GAP, {"metrics": "gap_bias"}),
    ],
)
def test_every_page_opens_whatever_was_counted(stored, files, options):
    stored(*files, **options)
    assert [notices(page(name), "error") for name in PAGES] == [[]] * len(PAGES)


def test_a_link_to_what_is_not_there_says_so(stored):
    run = stored(*CHAINS).run
    asked = {"run": "gone", "system": "theirs", "document": "<b>"}
    found = notices(page("documents", **asked), "warning")
    assert [text.split()[0] for text in found] == ["run=gone", "system=theirs", "document=<b>"]
    assert notices(page("documents", run=run.id, system="mine"), "warning") == []


def test_an_open_page_notices_damage_and_deletion(stored):
    stored(*CHAINS)
    run = stored(*CHAINS).run
    app, folder = page("documents", run=run.id), Store().folder(run.id)
    assert notices(app, "error") == []
    for name in ("predictions-0.json.gz", "key.json.gz"):
        (folder / name).write_text("damaged")
        assert name in notices(app, "error")[0]
    shutil.rmtree(folder)
    assert notices(app, "warning")[0].startswith(f"run={run.id}")


def test_the_listing_reads_only_what_has_changed(stored):
    first = stored(*CHAINS).run
    [summary], _ = listing(Store())
    stored(*CHAINS)
    assert listing(Store())[0][1] is summary
    (Store().folder(first.id) / RUN_FILE).write_text("{")
    (Store().folder("empty")).mkdir()
    assert list(map(len, listing(Store()))) == [1, 2]


def test_the_default_baseline_is_the_last_comparable_run_or_none(stored):
    stored(*GAP)
    first = stored(*CHAINS).run
    assert "Baseline" not in [box.label for box in page("history").run().selectbox]
    second, _ = stored(*CHAINS).run, stored(*CHAINS)
    box = page("history", run=second.id).run().selectbox(key="choice-baseline")
    assert box.value == first.id
    assert len(box.options) == 1


def test_a_class_of_error_with_two_names_has_both_explained(stored):
    key, response = conll(("d", "(1) (1) (1) (1)")), conll(("d", "(1) (1) (2) -"))
    opened = stored(key, response, singletons="drop")
    panel, cases = errors.class_panel(Selection(opened), "mine")
    assert len(cases["Missing or unlinked mention"]) == 2
    assert {"Missing mention", "Unlinked mention"} <= set(panel.terms)
    assert all(map(meaning_of, panel.terms))


def test_answers_to_gap_are_shown_as_chains(stored):
    opened = stored(*GAP)
    words = opened.key["g"].words
    chains = [
        [[words[mention.start] for mention in chain] for chain in column.chains.values()]
        for column in documents.side_by_side(opened, "g", "mine").columns
    ]
    assert chains == [[["Ada", "she"], ["Eve"]], [["Eve", "she"], ["Ada"]]]


def test_chains_stay_whole_in_a_run_that_counted_only_pronouns(stored):
    opened = stored(*CHAINS, metrics="pronouns")
    _, response = documents.side_by_side(opened, opened.run.documents[0], "mine").columns
    assert list(map(len, response.chains.values())) == [3, 1]


def test_a_key_without_pronouns_gives_no_pronoun_score_rather_than_zero(stored):
    opened = stored(*CHAINS)
    table = overview.metrics_panel(Selection(opened), "conll").table
    assert (table.header[-1], table.texts[1][-1]) == ("Pronouns", "n/a")
    assert "mine" not in history.history_panel(opened.run, listing(Store())[0], "pronouns").table.header


def test_intervals_and_p_values_are_set_right_but_names_made_of_digits_are_not():
    rows = [
        ["1", 1.0, interval_text(None), "", ""],
        ["2", -1.0, interval_text((-2, 0.5)), p_text(0), "neither"],
    ]
    header = ElementTree.fromstring(table_html(Table(list("abcde"), rows))).iter("th")
    assert [cell.get("class") for cell in header] == [None, "number", "number", "number", None]
