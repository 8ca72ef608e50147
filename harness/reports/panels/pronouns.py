"""The panels that show how each system does on personal, possessive and reflexive pronouns."""

from collections.abc import Sequence
from typing import NamedTuple

from harness.reports.charts.scores import interval_chart
from harness.reports.panels.panel import INTERVALS, Panel, estimate_cells, estimate_header, interval_frame
from harness.reports.panels.selection import Selection
from harness.reports.pronouns import ALL, GROUP_TITLES, TYPES
from harness.reports.scores import FIELD_TITLES
from harness.reports.significance import shown_estimates
from harness.reports.table import Cell, Table
from harness.scorers.measures import Measure

_PANELS = {"By type of pronoun": TYPES, "Totals": (ALL, "third_person", "third_personal")}
"""Each panel's title, and the groups of pronouns that it shows."""


class Scope(NamedTuple):
    """A way to choose the pronouns that count, and the fields of the pronoun metric that go with it."""

    meaning: str
    fields: tuple[str, ...]
    instances: str
    """This field counts the key's pronouns in the scope."""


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
    """Return a panel by type of pronoun and one of totals. `scope` is in `SCOPES`, and `field` is charted."""
    return [
        _panel(title, groups, selection, systems, SCOPES[scope], field) for title, groups in _PANELS.items()
    ]


def _panel(
    title: str, groups: Sequence[str], selection: Selection, systems: Sequence[str], scope: Scope, field: str
) -> Panel:
    scores = {system: selection.scores(system, "pronouns") for system in systems}
    measures = [str(_measure(group, name)) for group in groups for name in scope.fields]
    estimates = {system: shown_estimates(scores[system], measures) for system in systems}
    charts = []
    rows: list[list[Cell]] = []
    for group in groups:
        group_title = "All pronouns" if group == ALL else GROUP_TITLES[group]
        charted = _measure(group, field)
        # The instances come from the key, so any system's will do.
        instances = int(scores[systems[0]][charted.counts_name][scope.instances] or 0)
        frame = interval_frame({system: estimates[system][str(charted)] for system in systems})
        heading = f"{group_title} (n = {instances:,})"
        charts.append(interval_chart(frame, selection.opened.colours, FIELD_TITLES[field], heading))
        for system in systems:
            row: list[Cell] = [system, group_title, instances]
            for name in scope.fields:
                row += estimate_cells(estimates[system][str(_measure(group, name))])
            rows.append(row)
    columns = [column for name in scope.fields for column in estimate_header(FIELD_TITLES[name])]
    table = selection.captioned(Table(["System", "Pronouns", "Instances", *columns], rows))
    return Panel(title, f"{scope.meaning} {INTERVALS}", table, charts)


def _measure(group: str, field: str) -> Measure:
    return Measure("pronouns", "" if group == ALL else group, field)
