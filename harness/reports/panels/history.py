"""The panel that follows each system's score from run to run, to show when it got worse.

It reads the runs' summaries, which hold their figures but not their counts, and so are quick to load.
"""

from collections.abc import Mapping, Sequence

from pandas import DataFrame

from harness.findings.comparison import is_undefined
from harness.reports.charts.colours import system_colours
from harness.reports.charts.scores import history_chart
from harness.reports.panels.panel import Panel, frame_of
from harness.reports.pronouns import pronoun_figure
from harness.reports.table import Cell, Table, Undefined
from harness.runs.comparable import is_comparable
from harness.runs.run import Run, RunSummary, SystemSummary
from harness.scorers.measures import title_of
from harness.scorers.metrics import MAIN_METRICS, METRICS


def comparable(run: Run, summaries: Sequence[RunSummary]) -> list[RunSummary]:
    """Return the runs whose scores can stand beside this one's. Their training data may differ."""
    return [other for other in summaries if is_comparable(other, run)]


def systems_in(summaries: Sequence[RunSummary]) -> list[str]:
    """Return the name of every system that is in any of these runs."""
    return list(dict.fromkeys(name for summary in summaries for name in summary.systems))


def moment(run: RunSummary) -> str:
    """Return when the run was made, in local time, such as "02 Jan 16:04"."""
    return f"{run.created.astimezone():%d %b %H:%M}"


def metrics_in(summaries: Sequence[RunSummary]) -> list[str]:
    """Return the metrics that any of these runs has a figure for, with the main ones first."""
    systems = [system for summary in summaries for system in summary.systems.values()]
    names = dict.fromkeys([*MAIN_METRICS, *METRICS])
    return [name for name in names if any(_figure(system, name) is not None for system in systems)]


def with_commits(titles: Mapping[str, str], summaries: Sequence[RunSummary]) -> dict[str, str]:
    """Return each run's title, by id, followed by its commit if it has one."""
    return {run.id: " · ".join(filter(None, [titles[run.id], run.short_commit])) for run in summaries}


def history_panel(
    run: Run,
    summaries: Sequence[RunSummary],
    metric: str,
    only: Sequence[str] = (),
    titles: Mapping[str, str] | None = None,
) -> Panel:
    """Return a metric's figures in these runs, given newest first.

    `only` may name the systems to show, and `titles` what to call each run in place of its id.
    """
    # A summary has no counts. But all these runs have one key, and if that is empty no 0 is a real one.
    nothing_to_count = any(is_undefined(run.scores(name), metric) for name in run.systems)
    figures = [_figures(summary, metric, only, nothing_to_count) for summary in summaries]
    systems = list(dict.fromkeys(name for by_system in figures for name in by_system))

    rows: list[list[Cell]] = []
    points: list[list[Cell]] = []
    for summary, by_system in zip(summaries, figures, strict=True):
        title = titles[summary.id] if titles else summary.id
        rows.append([title, *(by_system.get(name, "") for name in systems)])
        points += [[title, summary.id, name, value] for name, value in by_system.items()]

    frame = frame_of(Table(["Run", "Id", "System", "Score"], points[::-1]))
    colours = system_colours([*run.systems, *systems_in(summaries)])
    charts = [history_chart(_without_constant_zeros(frame), colours, title_of(metric))] if points else []
    note = f"The runs that scored this key under the same settings: {len(summaries)}."
    if any(summary.commit for summary in summaries):
        note += " Each is named with its commit, where -dirty means that files had been edited since."
    table = Table(["Run", *systems], rows, settings=run.describe())
    return Panel("Scores by run", note, table, charts, folded=bool(charts), terms=[title_of(metric)])


def _without_constant_zeros(frame: DataFrame) -> DataFrame:
    """Drop the systems that always score 0, which would flatten the other lines, unless all of them do."""
    ever_scores = frame["Score"].ne(0).groupby(frame["System"]).transform("any")
    return frame[ever_scores] if ever_scores.any() else frame


def _figures(run: RunSummary, metric: str, only: Sequence[str], zero_is_undefined: bool) -> dict[str, float]:
    figures: dict[str, float] = {}
    for name, system in run.systems.items():
        value = _figure(system, metric)
        if value is None or (only and name not in only):
            continue
        figures[name] = Undefined() if zero_is_undefined and value == 0 else value
    return figures


def _figure(system: SystemSummary, metric: str) -> float | None:
    headline = METRICS[metric].headline
    if METRICS[metric].parts == "pronoun-type":
        return pronoun_figure(system.pronouns, headline)
    return system.metrics.get(metric, {}).get(headline)
