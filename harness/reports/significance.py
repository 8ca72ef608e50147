"""Intervals, comparisons and leaderboards as tables.

A measure names one figure, such as "conll" or "muc:recall". The statistics treat a figure with nothing to
divide by as 0, as the official scorers do. The `shown_` functions mark such figures, so that readers see
"n/a". "Holm p" is a p-value after Holm's correction for making several comparisons.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec import structs

from harness.reports.scores import for_tables
from harness.reports.table import UNDEFINED, Cell, FigureText, Table, Undefined
from harness.scorers.measures import Measure, title_of
from harness.scorers.scores import Scores
from harness.scorers.stats.resampling import Interval
from harness.scorers.stats.significance import DEFAULT, Comparison, Estimate, Standing, estimate, leaderboard

NO_ESTIMATE = Estimate(Undefined(), None)


def is_undefined(scores: Scores, measure: str) -> bool:
    """Return whether the measure was counted, and has nothing to divide by."""
    parsed = Measure.parse(measure)
    if parsed.counts_name not in scores.counts:
        return False
    return isinstance(for_tables(scores)[parsed.counts_name].get(parsed.field), Undefined)


def undefined_in(systems: Mapping[str, Scores], measures: Sequence[str]) -> set[tuple[str, str]]:
    """Return each system and measure whose figure has nothing to divide by."""
    return {
        (system, measure)
        for system, scores in systems.items()
        for measure in measures
        if is_undefined(scores, measure)
    }


def shown_estimates(scores: Scores, measures: Iterable[str]) -> dict[str, Estimate]:
    """Return each measure with its interval, marked where it is undefined."""
    return {
        measure: NO_ESTIMATE if is_undefined(scores, measure) else found
        for measure, found in estimate(scores, measures).items()
    }


def shown_comparison(comparison: Comparison, undefined: Collection[tuple[str, str]]) -> Comparison:
    """Return the comparison, without its difference if either system's figure is among the `undefined`."""
    if any((system, comparison.metric) in undefined for system in (comparison.a, comparison.b)):
        return structs.replace(comparison, delta=None, interval=None)
    return comparison


def shown_leaderboard(systems: Mapping[str, Scores], measure: str) -> list[Standing]:
    """Return the systems that have this measure, best first, marked where it is undefined."""
    undefined = undefined_in(systems, [measure])
    standings = []
    for system, value, interval, lead in leaderboard(systems, measure):
        found = NO_ESTIMATE if (system, measure) in undefined else Estimate(value, interval)
        shown_lead = shown_comparison(lead, undefined) if lead else None
        standings.append(Standing(system, found.value, found.interval, shown_lead))
    return standings


def estimate_table(
    systems: Mapping[str, Mapping[str, Estimate]], confidence: float, undefined: Collection[tuple[str, str]]
) -> Table:
    """Return a table with the score and its interval for each measure and system."""
    rows: list[list[Cell]] = []
    for measure in dict.fromkeys(measure for estimates in systems.values() for measure in estimates):
        for system, estimates in systems.items():
            if measure in estimates:
                value, interval = NO_ESTIMATE if (system, measure) in undefined else estimates[measure]
                rows.append([title_of(measure), system, value, interval_text(interval)])
    return Table(["Metric", "System", "Score", f"{100 * confidence:g}% interval"], rows)


def comparison_table(comparisons: Sequence[Comparison], confidence: float = DEFAULT.confidence) -> Table:
    """Return a table with a row for each pair of systems and measure. Wins and ties count documents."""
    rows = [
        [
            pair.a,
            pair.b,
            title_of(pair.metric),
            pair.delta,
            interval_text(pair.interval),
            p_text(pair.p),
            p_text(pair.p_adjusted),
            pair.wins,
            pair.ties,
            pair.losses,
            _clearly_better(pair, confidence),
        ]
        for pair in comparisons
    ]
    header = ["A", "B", "Metric", "B - A", f"{100 * confidence:g}% interval", "p", "Holm p"]
    return Table([*header, "B wins", "Ties", "A wins", "Clearly better"], rows)


def leaderboard_table(standings: Sequence[Standing], measure: str) -> Table:
    """Return a table with each system's score, and how it compares with the leader's."""
    rows: list[list[Cell]] = []
    for system, value, interval, lead in standings:
        against_leader: list[Cell] = ["", "", ""]
        if lead:
            against_leader = [lead.delta, p_text(lead.p_adjusted), _clearly_better(lead, DEFAULT.confidence)]
        rows.append([system, value, interval_text(interval), *against_leader])
    header = ["System", title_of(measure), "95% interval", "To the leader", "Holm p", "Clearly better"]
    return Table(header, rows)


def interval_text(interval: Interval | None) -> FigureText:
    """Return the interval as "[low, high]", or "n/a" if there is none."""
    if interval is None:
        return FigureText(UNDEFINED)
    low, high = interval
    return FigureText(f"[{low:z.2f}, {high:z.2f}]")


def p_text(p: float) -> FigureText:
    """Return a p-value with four decimals, and never as 0."""
    return FigureText(f"{p:.4f}" if p >= 1e-4 else "<0.0001")


def _clearly_better(comparison: Comparison, confidence: float) -> str:
    """Return the name of the system that is significantly better, or why neither is named."""
    if comparison.delta is None:
        return UNDEFINED
    if comparison.note:
        return "too few documents"
    if comparison.delta and comparison.p_adjusted < 1 - confidence:
        return comparison.b if comparison.delta > 0 else comparison.a
    return "neither"
