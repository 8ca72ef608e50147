"""Intervals, comparisons and leaderboards as tables."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec import structs

from harness.reports.scores import for_tables
from harness.reports.table import UNDEFINED, Cell, Table, Undefined
from harness.scorers.measures import split_measure, title_of
from harness.scorers.scores import Scores
from harness.scorers.stats.resampling import Interval
from harness.scorers.stats.significance import DEFAULT, Comparison, Estimate, Standing, estimate, leaderboard

NO_ESTIMATE = Estimate(Undefined(), None)


def is_undefined(scores: Scores, measure: str) -> bool:
    """Whether the measure was counted, and has nothing to divide by."""
    name, field = split_measure(measure)
    return name in scores.counts and isinstance(for_tables(scores)[name].get(field), Undefined)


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
    """A difference from an undefined figure is undefined too."""
    if any((system, comparison.metric) in undefined for system in (comparison.a, comparison.b)):
        return structs.replace(comparison, delta=None, interval=None)
    return comparison


def shown_leaderboard(systems: Mapping[str, Scores], measure: str) -> list[Standing]:
    """Return the systems that have this measure, best first, marked where it is undefined."""
    undefined = undefined_in(systems, [measure])
    standings = []
    for system, value, interval, lead in leaderboard(systems, measure):
        found = NO_ESTIMATE if (system, measure) in undefined else Estimate(value, interval)
        standings.append(Standing(system, *found, lead and shown_comparison(lead, undefined)))
    return standings


def estimate_table(
    systems: Mapping[str, Mapping[str, Estimate]], confidence: float, undefined: Collection[tuple[str, str]]
) -> Table:
    """A row for each measure and system."""
    rows: list[list[Cell]] = []
    for measure in dict.fromkeys(measure for estimates in systems.values() for measure in estimates):
        for system, estimates in systems.items():
            if measure in estimates:
                value, interval = NO_ESTIMATE if (system, measure) in undefined else estimates[measure]
                rows.append([title_of(measure), system, value, interval_text(interval)])
    return Table(["Metric", "System", "Score", f"{100 * confidence:g}% interval"], rows)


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
    if comparison.delta is None:
        return UNDEFINED
    if comparison.note:
        return "too few documents"
    if comparison.delta and comparison.p_adjusted < 1 - confidence:
        return comparison.b if comparison.delta > 0 else comparison.a
    return "neither"
