"""What a ranking comes to: who leads, by how much and whether that is real, as data and in one sentence."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from harness.findings.comparison import Ranking
from harness.scorers.stats.randomization import documents_needed
from harness.scorers.stats.resampling import ROUNDING, Interval
from harness.scorers.stats.significance import Comparison

Outcome = Literal[
    "real", "could be chance", "level", "too few documents", "too few instances", "untested", "undefined"
]


class Lead(Struct, frozen=True, kw_only=True):
    """The verdict on one measure. Its fields are those of the JSON output."""

    outcome: Outcome
    sentence: str
    leader: str | None = None
    rival: str | None = None
    """The runner-up or, if all were tested against a baseline that does not lead, the baseline."""
    lead: float | None = None
    """The leader's score minus the rival's."""
    interval: Interval | None = None
    p_adjusted: float | None = None
    clearly_ahead_of: tuple[str, ...] = ()
    """The systems that are significantly worse than the leader."""


def verdict_on(ranking: Ranking) -> Lead:
    """Return the verdict on the ranking's leader."""
    title = f"macro-averaged {ranking.measure.title}" if ranking.macro else ranking.measure.title
    scored = [system for system in ranking.order if ranking.value(system) is not None]
    if not scored:
        return Lead(outcome="undefined", sentence=f"There is nothing to score for {title}.")
    leader, *others = scored
    rival = ranking.against if ranking.against in others else next(iter(others), None)
    pair = None if rival is None else ranking.between(rival, leader)
    if pair is None or pair.delta is None:
        sentence = f"{leader} scores {ranking.value(leader):z.2f} on {title}."
        return Lead(outcome="untested", sentence=sentence, leader=leader)
    outcome = outcome_of(ranking, pair)
    beaten = tuple(other for other in others if ranking.clearly_better(leader, other))
    sentence = _sentence(ranking, pair, outcome, title)
    if outcome != "real" and beaten:
        sentence += f"; {leader} is clearly ahead of {_listed(beaten)}"
    return Lead(
        outcome=outcome,
        sentence=f"{sentence}.",
        leader=leader,
        rival=rival,
        lead=pair.delta,
        interval=pair.interval,
        p_adjusted=pair.p_adjusted,
        clearly_ahead_of=beaten,
    )


def outcome_of(ranking: Ranking, pair: Comparison) -> Outcome:
    """Return what the test of one pair comes to. The pair is one that `Ranking.between` returned."""
    if pair.delta is None:
        return "undefined"
    if ranking.clearly_better(pair.a, pair.b):
        return "real"
    needed = documents_needed(1 - ranking.confidence)
    if ranking.instances is not None and ranking.instances < needed:
        return "too few instances"
    if abs(pair.delta) <= ROUNDING:
        return "level"
    return "too few documents" if pair.note else "could be chance"


def _sentence(ranking: Ranking, pair: Comparison, outcome: Outcome, title: str) -> str:
    """Return the sentence, less its full stop, on a pair whose system b is the leader."""
    gap = abs(pair.delta or 0)
    score = f"{pair.score_b:z.2f}"
    if gap <= ROUNDING:
        standing = f"{_listed(ranking.best)} are level on {title} at {score}"
    else:
        size = "less than 0.01" if gap < 0.005 else f"{gap:.2f}"
        standing = f"{pair.b} leads on {title} with {score}, {size} ahead of {pair.a}"
    p = f"p = {pair.p_adjusted:.4f}" if pair.p_adjusted >= 1e-4 else "p < 0.0001"
    if outcome == "level":
        return standing
    if outcome == "real":
        return f"{standing}, and that lead is real (adjusted {p})"
    if outcome == "could be chance":
        return f"{standing}, but that lead could be chance (adjusted {p})"
    if outcome == "too few instances":
        return f"{standing}, but there are too few instances ({ranking.instances}) to tell which is better"
    needed = documents_needed(1 - ranking.confidence)
    if ranking.is_testable:
        return f"{standing}, but they differ on too few documents to tell if that is real (it takes {needed})"
    if ranking.documents > 1 and ranking.measure.definition.higher_is_better:
        standing += f", and wins {pair.wins} of the {ranking.documents} documents"
    return f"{standing}, but there are too few documents to tell if that is real (it takes {needed})"


def _listed(systems: Sequence[str]) -> str:
    """Return the names as a list in a sentence, which is cut short if it is long."""
    if len(systems) > 4:
        return f"{', '.join(systems[:3])} and {len(systems) - 3} others"
    *first, last = systems
    return f"{', '.join(first)} and {last}" if first else last
