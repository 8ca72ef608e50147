"""When did it get worse?"""

from collections.abc import Sequence

from harness.reports.charts.colours import system_colours
from harness.reports.charts.scores import history_chart
from harness.reports.panels.panel import Panel, frame_of
from harness.reports.significance import is_undefined
from harness.reports.table import Cell, Table, Undefined
from harness.runs.comparable import is_comparable
from harness.runs.run import Run, RunSummary, SystemSummary
from harness.scorers.measures import title_of
from harness.scorers.metrics import METRICS


def comparable(run: Run, summaries: Sequence[RunSummary]) -> list[RunSummary]:
    """The runs whose scores can stand beside this one's. Their training data may differ."""
    return [other for other in summaries if is_comparable(other, run)]


def systems_in(summaries: Sequence[RunSummary]) -> list[str]:
    return list(dict.fromkeys(name for summary in summaries for name in summary.systems))


def moment(run: RunSummary) -> str:
    """In local time."""
    return f"{run.created.astimezone():%d %b %H:%M}"


def history_panel(run: Run, summaries: Sequence[RunSummary], metric: str, only: Sequence[str] = ()) -> Panel:
    """`summaries` are newest first. `only` names the systems to show, unless all are wanted."""
    # A summary has no counts. But all these runs have one key, and if that is empty no 0 is a real one.
    has_nothing_to_count = any(is_undefined(run.scores(name), metric) for name in run.systems)
    figures = [
        {
            name: Undefined() if has_nothing_to_count and value == 0 else value
            for name, system in other.systems.items()
            if (not only or name in only) and (value := _figure(system, metric)) is not None
        }
        for other in summaries
    ]
    systems = list(dict.fromkeys(name for found in figures for name in found))
    rows: list[list[Cell]] = []
    points: list[list[Cell]] = []
    for place, (other, found) in enumerate(zip(summaries, figures, strict=True)):
        number, label, commit = len(summaries) - place, other.label or "", (other.commit or "")[:7]
        rows.append([other.id, number, label, commit, *(found.get(name, "") for name in systems)])
        tick = f"{number}. " + (f"{commit} {label}".strip() or moment(other))
        points += [[tick, other.id, label, commit, name, value] for name, value in found.items()]
    frame = frame_of(Table(["Run", "Id", "Label", "Commit", "System", "Score"], points[::-1]))
    if (scoring := frame["Score"].ne(0).groupby(frame["System"]).transform("any")).any():
        frame = frame[scoring]  # a floor that always scores 0 would flatten the other lines
    chart = history_chart(frame, system_colours([*run.systems, *systems_in(summaries)]), title_of(metric))
    note = f"The stored runs that scored this key under the same settings: {len(summaries)}."
    table = Table(["Run", "No.", "Label", "Commit", *systems], rows, settings=run.describe())
    return Panel("Scores by run", note, table, [chart])


def _figure(system: SystemSummary, metric: str) -> float | None:
    if metric != "pronouns":
        return system.metrics.get(metric, {}).get(METRICS[metric].headline)
    figures = system.pronouns.get("same_sentence", {}).get("all", {})
    return figures["f1"] if figures.get("instances") else None
