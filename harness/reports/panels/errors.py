"""Where do the points go?"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from corefio import Document, Mention
from harness.reports.charts.errors import class_chart, link_chart
from harness.reports.error_tables import conll_text, describe_example, describe_link
from harness.reports.excerpts import excerpt
from harness.reports.panels.panel import Panel, frame_of
from harness.reports.panels.selection import Selection
from harness.reports.table import Cell, Table
from harness.scorers.analysis import CLASSES, GROUPINGS, Example, Grouping, Link

GROUPING_TITLES: dict[Grouping, str] = {
    "kind": "Kind of mention",
    "pronoun_type": "Type of pronoun",
    "distance": "Distance in sentences",
}


class Case(NamedTuple):
    """One error."""

    document: str
    description: str
    mentions: list[Mention]
    """The one at fault, and then the one that the description sets it against."""


Cases = dict[str, list[Case]]
"""By the Error of the bar that counts them."""


def class_panel(selection: Selection, system: str) -> tuple[Panel, Cases]:
    analysis, key = selection.opened.analysis(system, selection.documents), selection.opened.key
    cases = {
        CLASSES[name]: _of_type(selection, (_example_case(name, example, key) for example in found.examples))
        for name, found in analysis.errors.items()
    }
    rows: list[list[Cell]] = [
        [CLASSES[name], len(cases[CLASSES[name]]), found.gain] for name, found in analysis.errors.items()
    ]
    table = selection.captioned(Table(["Error", "Count", "Gain"], rows))
    note = f"CoNLL F1 is {conll_text(analysis)}. Each class is fixed alone, so the gains need not add up."
    if selection.run.settings.protocol.singletons == "drop":
        note += " Singletons are dropped, so a mention that is left unlinked is missing."
    if selection.entity_type:
        table = table._replace(header=table.header[:2], rows=[row[:2] for row in table.rows])
        note = "Errors at mentions of this type. Gains are for all types together, so they are not shown."
    chart = class_chart(frame_of(table), selection.opened.colours[system], table.header[-1])
    return Panel("Classes of error", note, table, [chart]), cases


def link_panel(selection: Selection, system: str, by: Grouping) -> tuple[Panel, Cases]:
    links, key = selection.opened.analysis(system, selection.documents).links, selection.opened.key
    cases: Cases = {}
    rows: list[list[Cell]] = []
    for group in GROUPINGS[by]:
        own = [link for link in links if link.group(by) == group]
        for error in ("missed", "wrong"):
            name = f"{error.capitalize()} links: {group}"
            cases[name] = _of_type(selection, (_link_case(link, key) for link in own if link.error == error))
            rows.append([name, group, error, len(cases[name])])
    table = selection.captioned(Table(["Error", "Group", "Link", "Count"], rows))
    note = (
        "A missed link is in the key but not the response, and a wrong link the reverse. "
        "Each is counted at its later mention."
    )
    chart = link_chart(frame_of(table), GROUPING_TITLES[by])
    return Panel("Missed and wrong links", note, table, [chart]), cases


def case_table(selection: Selection, cases: Iterable[Case]) -> Table:
    rows = [
        (document, *mentions[0].span, description, excerpt(selection.opened.key[document], *mentions))
        for document, description, mentions in cases
    ]
    return Table(["Document", "Start", "End", "Error", "Text"], rows)


def _example_case(name: str, example: Example, key: Mapping[str, Document]) -> Case:
    other = [example.related] if example.related else example.mentions[1:2]
    description = describe_example(name, example, key[example.document])
    return Case(example.document, description, [example.mentions[0], *other])


def _link_case(link: Link, key: Mapping[str, Document]) -> Case:
    return Case(link.document, describe_link(link, key[link.document]), [link.anaphor, link.antecedent])


def _of_type(selection: Selection, cases: Iterable[Case]) -> list[Case]:
    """The type is that of the mention at fault: the key's, if the key has that mention."""
    if not selection.entity_type:
        return list(cases)
    types = selection.opened.mention_types

    def type_of(document: str, mention: Mention) -> str | None:
        return types[document].get(mention.span, mention.type)

    return [case for case in cases if type_of(case.document, case.mentions[0]) == selection.entity_type]
