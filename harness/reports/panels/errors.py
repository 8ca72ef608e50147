"""The panels that show where a system loses its points: which links fail, its mentions, and each class.

A panel with bars comes with the errors behind them, so that a page can list them when a bar is clicked.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from corefio import Mention
from harness.findings.error_cases import ErrorCase, example_case, link_case
from harness.findings.error_summaries import analysis_summary, class_terms, class_title, link_summary
from harness.reports.charts.errors import class_chart, rate_chart
from harness.reports.error_tables import GROUPING_TITLES, conll_text, mention_table
from harness.reports.panels.panel import INTERVALS, Panel, frame_of
from harness.reports.panels.selection import Selection
from harness.reports.table import Cell, Table
from harness.scorers.analysis import Analysis, Grouping
from harness.scorers.analysis.links import Links
from harness.scorers.analysis.rates import Rates, rates_of
from harness.scorers.analysis.standouts import Standout, worst_slices

Cases = dict[str, list[ErrorCase]]
"""The errors behind each bar, keyed by the bar's name in the column "Error"."""


class LinkFindings(NamedTuple):
    """A system's links under the filters, with their rates and the slices that lose most."""

    links: Links
    rates: Rates
    standouts: list[Standout]
    summary: list[str]


def link_findings(selection: Selection, system: str) -> LinkFindings:
    """Return what `harness errors` finds of links. An entity type keeps the links whose anaphors have it."""
    analysis = _analysis(selection, system)
    links = analysis.all_links
    if not selection.entity_type:
        return LinkFindings(links, analysis.rates, analysis.standouts, analysis_summary(analysis))
    anaphors = zip(links.rows.document.tolist(), links.rows.counterpart.tolist(), strict=True)
    has_type = [_has_type(selection, links.texts[document].id, anaphor) for document, anaphor in anaphors]
    links = links.select(np.array(has_type, bool))
    rates, standouts = rates_of(links), worst_slices(links)
    return LinkFindings(links, rates, standouts, link_summary(rates, standouts))


def link_panel(selection: Selection, system: str, by: Grouping) -> tuple[Panel, Cases]:
    """Return the rates of missed and wrong links in each group of one grouping."""
    links, rates, _, _ = link_findings(selection, system)
    cases: Cases = {}
    rows: list[list[Cell]] = []
    for group, row in rates.by[by].items():
        for error, rate in row.items():
            name = f"{error.capitalize()} links: {group}"
            errors = links.errors(links.groups[by].having(group) & links.open_to(error))
            cases[name] = [link_case(link, selection.opened.key) for link in errors]
            low, high = rate.interval or (None, None)
            rows.append([name, group, error, rate.value, low, high, rate.errors, rate.links])
    header = ["Error", "Group", "Link", "Rate", "Rate low", "Rate high", "Count", "Links"]
    table = selection.captioned(Table(header, rows))
    note = (
        "The share of the key's links that the response misses, and of the response's links that are wrong. "
        f"Each link is counted at its later mention. {INTERVALS}"
    )
    title = f"Error rates by {GROUPING_TITLES[by]}"
    terms = ["key", "response", "missed link", "wrong link", "nominal", "chain length"]
    return Panel(title, note, table, [rate_chart(frame_of(table))], terms=terms), cases


def class_panel(selection: Selection, system: str) -> tuple[Panel, Cases]:
    """Return each class of error with its count, and the points of CoNLL F1 that mending it would gain."""
    analysis, key = _analysis(selection, system), selection.opened.key
    cases: Cases = {}
    rows: list[list[Cell]] = []
    for name, found in analysis.errors.items():
        title = class_title(name, found)
        cases[title] = [
            example_case(name, example, key)
            for example in found.examples
            if _has_type(selection, example.document, example.mentions[0])
        ]
        rows.append([title, len(cases[title]), found.gain])
    table = selection.captioned(Table(["Error", "Count", "Gain"], rows))
    note = f"CoNLL F1 is {conll_text(analysis)}. Each class is fixed alone, so the gains need not add up."
    if selection.entity_type:
        table = table._replace(header=["Error", "Count"], rows=[[title, count] for title, count, _ in rows])
        note = "Errors at mentions of this type. Gains are for all types together, so they are not shown."
    chart = class_chart(frame_of(table), selection.opened.colours[system], table.header[-1])
    terms = [term for name, found in analysis.errors.items() for term in class_terms(name, found)]
    return Panel("Classes of error", note, table, [chart], terms=[*terms, "error gain"]), cases


def longest_bar(classes: Panel) -> str:
    """Return the title of the class that leads a `class_panel`, among those that have errors."""
    frame = frame_of(classes.table).sort_values(classes.table.header[-1], ascending=False, kind="stable")
    return str(next(iter(frame["Error"][frame["Count"] > 0]), frame["Error"][0]))


def mention_panels(selection: Selection, system: str) -> list[Panel]:
    """Return mention recall and precision by kind and by length. They are not counted by entity type."""
    mentions = _analysis(selection, system).mentions
    if mentions is None or selection.entity_type:
        return []
    note = "A mention counts as found if the other side has it, whatever it is linked to."
    return [
        Panel(f"Mentions by {by}", note, selection.captioned(mention_table(mentions, by)))
        for by in mentions.by
    ]


def case_table(cases: Iterable[ErrorCase]) -> Table:
    """Return a table for downloading, with the place, description and text of each error."""
    rows = [
        (case.document.id, *case.mentions[0].span, case.description, case.text, case.sentence)
        for case in cases
    ]
    return Table(["Document", "Start", "End", "Error", "Text", "Sentence"], rows)


def _analysis(selection: Selection, system: str) -> Analysis:
    return selection.opened.analysis(system, selection.documents)


def _has_type(selection: Selection, document: str, mention: Mention) -> bool:
    """Return whether the filter on entity type keeps a mention. The key's type for it comes first."""
    if not selection.entity_type:
        return True
    return selection.opened.mention_types[document].get(mention.span, mention.type) == selection.entity_type
