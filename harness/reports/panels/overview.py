"""The panels that say which system is best, and whether its lead could be chance."""

from harness.findings.comparison import rank
from harness.findings.comparison_verdict import verdict_on
from harness.reports.charts.scores import interval_chart
from harness.reports.panels.panel import INTERVALS, Panel, interval_frame
from harness.reports.panels.selection import Selection
from harness.reports.scores import headline_table
from harness.reports.significance import leaderboard_table, shown_estimate
from harness.scorers.metrics import METRICS
from harness.scorers.scores import Figures


def ranking_metrics(selection: Selection) -> list[str]:
    """Return the metrics on which more is better, unlike a bias ratio. If there are none, return them all."""
    counted = _counted(selection)
    return [name for name in counted if METRICS[name].higher_is_better] or counted


def _counted(selection: Selection) -> list[str]:
    metrics = list(selection.opened.metrics)
    # Pronouns are not counted by entity type.
    if selection.opened.systems_with("pronouns") and not selection.entity_type:
        metrics.append("pronouns")
    return metrics


def leaderboard_panel(selection: Selection, metric: str) -> Panel:
    """Return the systems from best to worst on this metric, with intervals and tests against the leader."""
    ranking = rank(selection.all_scores(metric), [metric])[metric]
    frame = interval_frame({system: shown_estimate(ranking, system) for system in ranking.order})
    chart = interval_chart(frame, selection.opened.colours, ranking.measure.title)
    table = selection.captioned(leaderboard_table(ranking))
    return Panel("Leaderboard", f"{verdict_on(ranking).sentence} {INTERVALS}", table, [chart])


def metrics_panel(selection: Selection, ranked_by: str) -> Panel:
    """Return a table with each system's headline figure on every metric."""
    metrics = _counted(selection)
    note = "F1, unless the metric says otherwise. Pronouns are those with an antecedent in their sentence."
    if selection.entity_type:
        metrics = list(dict.fromkeys([ranked_by, "ace"]))
        note = "Entities of this type alone. Rank by another metric to have it counted by type."
    rows: dict[str, dict[str, Figures]] = {system: {} for system in selection.opened.ranked}
    for metric in metrics:
        for system, scores in selection.all_scores(metric).items():
            rows[system][metric] = scores[metric]
    table = headline_table("System", {name: row for name, row in rows.items() if row})
    return Panel("Metrics side by side", note, selection.captioned(table))
