"""Intervals, comparisons and leaderboards as tables.

A measure names one figure, such as "conll" or "muc:recall". The statistics treat a figure with nothing to
divide by as 0, as the official scorers do, and these tables show it as "n/a". What they say of a difference
comes from `harness.findings.comparison`.
"""

from collections.abc import Sequence

from harness.findings.comparison import Ranking
from harness.findings.comparison_verdict import outcome_of
from harness.reports.table import UNDEFINED, Cell, FigureText, Table, Undefined
from harness.scorers.stats.resampling import Interval
from harness.scorers.stats.significance import Comparison, Estimate

NO_ESTIMATE = Estimate(Undefined(), None)
ADJUSTED_P = "Adjusted p"


def shown_estimate(ranking: Ranking, system: str) -> Estimate:
    """Return a system's figure with its interval, marked if it is undefined."""
    score = ranking.scores[system]
    return NO_ESTIMATE if system in ranking.undefined else Estimate(score.value, score.interval)


def estimate_table(rankings: Sequence[Ranking]) -> Table:
    """Return a table with the score and its interval for each measure and system, and any seeds' spread."""
    has_seeds = any(score.seeds > 1 for ranking in rankings for score in ranking.scores.values())
    rows: list[list[Cell]] = []
    for ranking in rankings:
        for system, score in ranking.scores.items():
            value, interval = shown_estimate(ranking, system)
            spread: list[Cell] = [score.sd, score.seeds] if has_seeds else []
            rows.append([ranking.measure.title, system, value, *spread, interval_text(interval)])
    spread_header = ["SD", "Seeds"] if has_seeds else []
    return Table(["Metric", "System", "Score", *spread_header, _interval_title(rankings[0])], rows)


def comparison_table(rankings: Sequence[Ranking]) -> Table:
    """Return a table with a row for each measure and pair of systems. Wins and ties count documents."""
    rows = [
        [
            pair.a,
            pair.b,
            ranking.measure.title,
            pair.delta,
            interval_text(pair.interval),
            p_text(pair.p),
            p_text(pair.p_adjusted),
            pair.wins,
            pair.ties,
            pair.losses,
            _clearly_better(ranking, pair),
        ]
        for ranking in rankings
        for pair in map(ranking.shown, ranking.comparisons)
    ]
    header = ["A", "B", "Metric", "B - A", _interval_title(rankings[0]), "p", ADJUSTED_P]
    return Table([*header, "B wins", "Ties", "A wins", "Clearly better"], rows)


def leaderboard_table(ranking: Ranking) -> Table:
    """Return a table with each system's score, best first, and how it compares with the leader's.

    Where the key has too few documents for any test, it counts the documents that the leader wins instead.
    """
    evidence = [ADJUSTED_P, "Clearly better"] if ranking.is_testable else ["Documents the leader wins"]
    leader = ranking.order[0]
    rows: list[list[Cell]] = []
    for system in ranking.order:
        value, interval = shown_estimate(ranking, system)
        row: list[Cell] = [system, value, interval_text(interval)]
        pair = ranking.between(leader, system)
        if pair is None:
            row += [""] * (1 + len(evidence))
        elif ranking.is_testable:
            row += [pair.delta, p_text(pair.p_adjusted), _clearly_better(ranking, pair)]
        else:
            row += [pair.delta, FigureText(f"{pair.losses} of {ranking.documents}")]
        rows.append(row)
    return Table(
        ["System", ranking.measure.title, _interval_title(ranking), "To the leader", *evidence], rows
    )


def interval_text(interval: Interval | None) -> FigureText:
    """Return the interval as "[low, high]", or "n/a" if there is none."""
    if interval is None:
        return FigureText(UNDEFINED)
    low, high = interval
    return FigureText(f"[{low:z.2f}, {high:z.2f}]")


def p_text(p: float) -> FigureText:
    """Return a p-value with four decimals, and never as 0."""
    return FigureText(f"{p:.4f}" if p >= 1e-4 else "<0.0001")


def _interval_title(ranking: Ranking) -> str:
    return f"{100 * ranking.confidence:g}% interval"


def _clearly_better(ranking: Ranking, pair: Comparison) -> str:
    """Return the name of the system that is significantly better, or why neither is named."""
    outcome = outcome_of(ranking, pair)
    if outcome == "undefined":
        return UNDEFINED
    if outcome in ("too few documents", "too few instances"):
        return outcome
    return ranking.clearly_better(pair.a, pair.b) or "neither"
