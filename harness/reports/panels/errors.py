"""The panels that show where a system loses its points: by class of error, and by missed and wrong link.

Each panel comes with the errors behind its bars, so that a page can list them when a bar is clicked.
"""

from collections.abc import Iterable

from harness.findings.error_cases import LINK_ERRORS, ErrorCase, example_case, link_case
from harness.reports.charts.errors import class_chart, link_chart
from harness.reports.error_tables import conll_text
from harness.reports.panels.panel import Panel, frame_of
from harness.reports.panels.selection import Selection
from harness.reports.table import Cell, Table
from harness.scorers.analysis import CLASSES, GROUPINGS, Grouping

GROUPING_TITLES: dict[Grouping, str] = {
    "kind": "Kind of mention",
    "pronoun_type": "Type of pronoun",
    "distance": "Distance in sentences",
}


Cases = dict[str, list[ErrorCase]]
"""The errors behind each bar, keyed by the bar's name in the column "Error"."""


def class_panel(selection: Selection, system: str) -> tuple[Panel, Cases]:
    """Return each class of error with its count, and the points of CoNLL F1 that mending it would gain."""
    analysis, key = selection.opened.analysis(system, selection.documents), selection.opened.key
    cases: Cases = {}
    rows: list[list[Cell]] = []
    for name, found in analysis.errors.items():
        title = CLASSES[name]
        cases[title] = _of_type(selection, (example_case(name, example, key) for example in found.examples))
        rows.append([title, len(cases[title]), found.gain])
    table = selection.captioned(Table(["Error", "Count", "Gain"], rows))
    note = f"CoNLL F1 is {conll_text(analysis)}. Each class is fixed alone, so the gains need not add up."
    if selection.run.settings.protocol.singletons == "drop":
        note += " Singletons are dropped, so a mention that is left unlinked is missing."
    if selection.entity_type:
        table = table._replace(header=["Error", "Count"], rows=[[title, count] for title, count, _ in rows])
        note = "Errors at mentions of this type. Gains are for all types together, so they are not shown."
    chart = class_chart(frame_of(table), selection.opened.colours[system], table.header[-1])
    return Panel("Classes of error", note, table, [chart]), cases


def link_panel(selection: Selection, system: str, by: Grouping) -> tuple[Panel, Cases]:
    """Return the counts of missed and wrong links, grouped by kind of mention, pronoun type or distance."""
    links, key = selection.opened.analysis(system, selection.documents).links, selection.opened.key
    cases: Cases = {}
    rows: list[list[Cell]] = []
    for group in GROUPINGS[by]:
        in_group = [link for link in links if link.group(by) == group]
        for error in LINK_ERRORS:
            name = f"{error.capitalize()} links: {group}"
            cases[name] = _of_type(
                selection, (link_case(link, key) for link in in_group if link.error == error)
            )
            rows.append([name, group, error, len(cases[name])])
    table = selection.captioned(Table(["Error", "Group", "Link", "Count"], rows))
    note = (
        "A missed link is in the key but not the response, and a wrong link the reverse. "
        "Each is counted at its later mention."
    )
    chart = link_chart(frame_of(table), GROUPING_TITLES[by])
    return Panel("Missed and wrong links", note, table, [chart]), cases


def case_table(cases: Iterable[ErrorCase]) -> Table:
    """Return a table for downloading, with the place, description and text of each error."""
    rows = [(case.document.id, *case.mentions[0].span, case.description, case.text) for case in cases]
    return Table(["Document", "Start", "End", "Error", "Text"], rows)


def _of_type(selection: Selection, cases: Iterable[ErrorCase]) -> list[ErrorCase]:
    """Keep the errors whose mention at fault has the selected entity type. The key's type comes first."""
    if not selection.entity_type:
        return list(cases)
    key_types = selection.opened.mention_types

    def type_of(case: ErrorCase) -> str | None:
        at_fault = case.mentions[0]
        return key_types[case.document.id].get(at_fault.span, at_fault.type)

    return [case for case in cases if type_of(case) == selection.entity_type]
