"""How does each system do on personal, possessive and reflexive pronouns?"""

from collections.abc import Sequence
from typing import NamedTuple

from harness.reports.charts.scores import interval_chart
from harness.reports.panels.panel import INTERVALS, Panel, estimate_cells, estimate_header, interval_frame
from harness.reports.panels.selection import Selection
from harness.reports.scores import FIELD_TITLES
from harness.reports.significance import shown_estimates
from harness.reports.table import Cell, Table

BY_TYPE = {
    "pronouns/personal": "Personal",
    "pronouns/possessive": "Possessive",
    "pronouns/reflexive": "Reflexive",
}
TOTALS = {
    "pronouns": "All pronouns",
    "pronouns/third_person": "Third person",
    "pronouns/third_personal": "Third-person personal",
}


class Scope(NamedTuple):
    meaning: str
    fields: tuple[str, ...]
    instances: str


SCOPES = {
    "Same sentence": Scope(
        "Pronouns with an antecedent in their own sentence.", ("f1", "precision", "recall"), "instances"
    ),
    "Strict": Scope(
        "Pronouns with an antecedent in their own sentence; a same-sentence answer for any other is wrong.",
        ("strict_f1", "strict_precision", "recall"),
        "instances",
    ),
    "Anaphoric": Scope(
        "Pronouns with an antecedent anywhere before them.", ("accuracy",), "anaphoric_instances"
    ),
}


def pronoun_panels(selection: Selection, systems: Sequence[str], scope: str, field: str) -> list[Panel]:
    return [
        _panel(title, groups, selection, systems, SCOPES[scope], field)
        for title, groups in (("By type of pronoun", BY_TYPE), ("Totals", TOTALS))
    ]


def _panel(
    title: str, groups: dict[str, str], selection: Selection, systems: Sequence[str], scope: Scope, field: str
) -> Panel:
    scores = {system: selection.scores(system, "pronouns") for system in systems}
    measures = [f"{group}:{name}" for group in groups for name in scope.fields]
    estimates = {system: shown_estimates(scores[system], measures) for system in systems}
    charts, rows = [], list[list[Cell]]()
    for group, group_title in groups.items():
        instances = int(scores[systems[0]][group][scope.instances] or 0)
        frame = interval_frame({system: estimates[system][f"{group}:{field}"] for system in systems})
        heading = f"{group_title} (n = {instances:,})"
        charts.append(interval_chart(frame, selection.opened.colours, FIELD_TITLES[field], heading))
        for system in systems:
            found = (estimates[system][f"{group}:{name}"] for name in scope.fields)
            rows.append(
                [system, group_title, instances, *(cell for one in found for cell in estimate_cells(one))]
            )
    columns = [column for name in scope.fields for column in estimate_header(FIELD_TITLES[name])]
    table = selection.captioned(Table(["System", "Pronouns", "Instances", *columns], rows))
    return Panel(title, f"{scope.meaning} {INTERVALS}", table, charts)
