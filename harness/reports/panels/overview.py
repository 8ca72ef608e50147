"""The panels that say which system is best, and whether its lead could be chance."""

from collections.abc import Sequence

from harness.reports.charts.scores import interval_chart
from harness.reports.panels.panel import INTERVALS, Panel, interval_frame
from harness.reports.panels.selection import Selection
from harness.reports.scores import headline_table
from harness.reports.significance import leaderboard_table, p_text, shown_leaderboard
from harness.scorers.measures import title_of
from harness.scorers.metrics import METRICS
from harness.scorers.scores import Figures
from harness.scorers.stats.significance import DEFAULT, Estimate, Standing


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
    standings = shown_leaderboard(selection.all_scores(metric), metric)
    frame = interval_frame({row.system: Estimate(row.value, row.interval) for row in standings})
    chart = interval_chart(frame, selection.opened.colours, title_of(metric))
    table = selection.captioned(leaderboard_table(standings, metric))
    return Panel("Leaderboard", f"{verdict(standings)} {INTERVALS}".strip(), table, [chart])


def verdict(standings: Sequence[Standing]) -> str:
    """Return a sentence that compares the leader with the runner-up, or "" if they cannot be compared."""
    if len(standings) < 2:
        return ""
    lead = standings[1].lead
    if lead is None or lead.delta is None:
        return ""
    if lead.delta == 0:
        return f"{lead.a} and {lead.b} are level."
    ahead = f"{lead.a} is {abs(lead.delta):.2f} points ahead of {lead.b}"
    if lead.note:
        return f"{ahead} ({lead.note})."
    real = "is unlikely to be" if lead.p_adjusted < 1 - DEFAULT.confidence else "could be"
    return f"{ahead}, which {real} chance (Holm p: {p_text(lead.p_adjusted)})."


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
