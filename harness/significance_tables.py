"""Intervals, comparisons and leaderboards as tables."""

from collections.abc import Sequence

from harness.tables import UNDEFINED, Cell, Table
from scorers.measures import title_of
from scorers.resampling import Interval
from scorers.significance import DEFAULT, Comparison, Standing


def comparison_table(comparisons: Sequence[Comparison], confidence: float = DEFAULT.confidence) -> Table:
    rows = [
        [
            *(own.a, own.b, title_of(own.metric), own.delta, interval_text(own.interval)),
            *(
                p_text(own.p),
                p_text(own.p_adjusted),
                own.wins,
                own.ties,
                own.losses,
                _finding(own, confidence),
            ),
        ]
        for own in comparisons
    ]
    header = ["A", "B", "Metric", "B - A", f"{100 * confidence:g}% interval", "p", "Holm p"]
    return Table([*header, "B wins", "Ties", "A wins", "Clearly better"], rows)


def leaderboard_table(standings: Sequence[Standing], measure: str) -> Table:
    rows: list[list[Cell]] = [
        [own.system, own.value, interval_text(own.interval)]
        + (
            [own.lead.delta, p_text(own.lead.p_adjusted), _finding(own.lead, DEFAULT.confidence)]
            if own.lead
            else ["", "", ""]
        )
        for own in standings
    ]
    return Table(
        ["System", title_of(measure), "95% interval", "To the leader", "Holm p", "Clearly better"], rows
    )


def interval_text(interval: Interval | None) -> str:
    return UNDEFINED if interval is None else "[{:z.2f}, {:z.2f}]".format(*interval)


def p_text(p: float) -> str:
    return f"{p:.4f}" if p >= 1e-4 else "<0.0001"


def _finding(comparison: Comparison, confidence: float) -> str:
    if comparison.note:
        return "too few documents"
    if comparison.delta and comparison.p_adjusted < 1 - confidence:
        return comparison.b if comparison.delta > 0 else comparison.a
    return "neither"
