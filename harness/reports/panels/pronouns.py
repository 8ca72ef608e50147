"""The panels that show how each system does on personal, possessive and reflexive pronouns."""

from collections.abc import Sequence
from typing import NamedTuple

from harness.findings.comparison import Ranking
from harness.findings.comparison_verdict import Outcome, verdict_on
from harness.reports.charts.scores import interval_chart
from harness.reports.panels.panel import INTERVALS, Answer, Panel, interval_frame
from harness.reports.panels.selection import Selection
from harness.reports.pronouns import ALL, GROUP_TITLES, TYPES
from harness.reports.significance import leaderboard_table
from harness.reports.table import Cell, Table
from harness.scorers.measures import Measure

FEW_INSTANCES = 50
"""With fewer pronouns than this, a single answer is worth more than two points."""
FIGURE_TITLES = {
    "f1": "F1",
    "precision": "Precision",
    "recall": "Recall",
    "strict_f1": "Strict F1",
    "strict_precision": "Strict precision",
    "accuracy": "Anaphoric accuracy",
}
BY_TYPE = "By type"
GROUPINGS = {BY_TYPE: TYPES, "Totals": (ALL, "third_person", "third_personal")}
"""The groups of pronouns that are shown together."""
_REMARKS: dict[Outcome, str] = {
    "real": ", a real lead",
    "could be chance": ", but that could be chance",
    "too few documents": ", but there is too little evidence to tell",
    "too few instances": ", but there are too few instances to tell",
}


class Scope(NamedTuple):
    """A way to choose the pronouns that count, and the fields of the pronoun metric that go with it."""

    meaning: str
    fields: tuple[str, ...]


SCOPES = {
    "Same sentence": Scope(
        "Pronouns with an antecedent in their own sentence.", ("f1", "precision", "recall")
    ),
    "Strict": Scope(
        "Pronouns with an antecedent in their own sentence; a same-sentence answer for any other is wrong.",
        ("strict_f1", "strict_precision", "recall"),
    ),
    "Anaphoric": Scope("Pronouns with an antecedent anywhere before them.", ("accuracy",)),
}


def _rankings(
    selection: Selection, systems: Sequence[str], groups: Sequence[str], field: str
) -> dict[str, Ranking]:
    """Return the systems' ranking on each group of pronouns."""
    measures = [str(Measure("pronouns", "" if group == ALL else group, field)) for group in groups]
    return dict(zip(groups, selection.rankings(measures, systems).values(), strict=True))


def answer(selection: Selection, systems: Sequence[str], field: str, grouping: str = BY_TYPE) -> Answer:
    """Return the best system for each group of pronouns, with each group's verdict as a detail."""
    lines, details, few = [], [], {}
    for group, ranking in _rankings(selection, systems, GROUPINGS[grouping], field).items():
        verdict = verdict_on(ranking)
        if not ranking.instances:
            lines.append(f"{GROUP_TITLES[group]}: the key has no instance.")
        elif verdict.leader is None:
            lines.append(f"{GROUP_TITLES[group]}: no system gave an answer.")
        else:
            lines.append(f"{GROUP_TITLES[group]}: {_leaders(ranking)}{_REMARKS.get(verdict.outcome, '')}.")
            details.append(verdict.sentence)
        if ranking.instances and ranking.instances < FEW_INSTANCES:
            few[GROUP_TITLES[group].lower()] = ranking.instances
    return Answer("\n".join(lines), details, [_few_instances(few)] if few else [])


def _few_instances(counts: dict[str, int]) -> str:
    listed = ", ".join(f"{group} {count}" for group, count in counts.items())
    step = 100 / min(counts.values())
    return f"There are few instances ({listed}), so one answer moves recall by as much as {step:.1f} points."


def _leaders(ranking: Ranking) -> str:
    first, *others = ranking.best
    if not others:
        return f"{first} scores highest" if len(ranking.scores) > 1 else f"only {first} is scored"
    named = f"{first} and {others[0]}" if len(others) == 1 else f"{first} and {len(others)} others"
    return f"{named} score highest"


def pronoun_panel(
    selection: Selection, systems: Sequence[str], scope: Scope, field: str, grouping: str = BY_TYPE
) -> Panel | None:
    """Return a chart and a leaderboard on `field` for each group that has instances, or None if none has."""
    everything = _rankings(selection, systems, GROUPINGS[grouping], field)
    rankings = {group: ranking for group, ranking in everything.items() if ranking.instances}
    if not rankings:
        return None
    charts = []
    rows: list[list[Cell]] = []
    for group, ranking in rankings.items():
        measure, leaderboard = ranking.measure, leaderboard_table(ranking)
        figure, others = FIGURE_TITLES[measure.field], [f for f in scope.fields if f != measure.field]
        heading = f"{GROUP_TITLES[group]} (n = {ranking.instances:,})"
        charts.append(interval_chart(interval_frame(ranking), selection.opened.colours, figure, heading))
        for system, (_, *standing) in zip(ranking.order, leaderboard.rows, strict=True):
            figures = selection.scores(system, "pronouns")[measure.counts_name]
            rows.append(
                [system, GROUP_TITLES[group], ranking.instances, *map(figures.get, others), *standing]
            )
    header = ["System", "Type", "Instances", *map(FIGURE_TITLES.__getitem__, others), figure]
    table = selection.captioned(Table([*header, *leaderboard.header[2:]], rows))
    note = f"{scope.meaning} n counts the instances. {INTERVALS}"
    terms = ["instance", figure, *(group for group in rankings if group != ALL)]
    return Panel(grouping, note, table, charts, folded=True, terms=terms)
