"""Faults of a system's response that its figures may hide.

It may leave out documents that the baseline answered, or hold a copy of the gold chains in place of its own.
"""

from collections.abc import Iterator
from math import isclose

from harness.gate.verdict import Change
from harness.runs.run import Run, SystemRun
from harness.scorers.measures import value_of
from harness.scorers.metrics import METRICS
from harness.scorers.scores import Scores

DOCUMENTS_NAMED = 5
PREDICTION_FIELDS = {"predicted_clusters", "a-pred"}
"""The fields and columns in which no format keeps gold chains."""


def response_faults(system: str, baseline: Run, current: Run) -> Iterator[Change]:
    """Yield the faults of a system that both runs have. No tolerance excuses them."""
    lost = _lost_documents(system, baseline, current)
    if lost:
        more = f" and {len(lost) - DOCUMENTS_NAMED} more" if len(lost) > DOCUMENTS_NAMED else ""
        detail = f"left documents unanswered that the baseline answered: {', '.join(lost[:DOCUMENTS_NAMED])}"
        yield Change(system=system, metric="", status="unanswered", detail=detail + more)
    if _may_be_gold(system, baseline, current):
        was, now = _source(baseline.systems[system]), _source(current.systems[system])
        detail = (
            f"may have been scored on a copy of the gold: its chains came from {now}, "
            f"and the baseline's from {was}"
        )
        yield Change(system=system, metric="", status="other field", detail=detail)


def _lost_documents(system: str, baseline: Run, current: Run) -> list[str]:
    was, now = set(baseline.systems[system].unanswered), current.systems[system].unanswered
    if baseline.documents != current.documents and len(now) <= len(was):
        return []  # the documents were renamed, so only their number can be compared
    return [document for document in now if document not in was]


def _may_be_gold(system: str, baseline: Run, current: Run) -> bool:
    """Return whether the run's chains were read from a field that may hold the gold.

    Many systems copy their input, gold included, and add a field. If that field goes, the gold is read.
    """
    was, now = set(baseline.systems[system].chains_fields), set(current.systems[system].chains_fields)
    if was == now or (now and now.issubset(PREDICTION_FIELDS)):
        return False
    if was and now:
        return not now.issubset(was)
    # One run names no field, being old or of another format. Then only a leap to 100 gives the gold away.
    return leaps_to_100(system, baseline, current)


def leaps_to_100(system: str, baseline: Run, current: Run) -> bool:
    """Return whether a system's figures are now those of the key itself, and were not."""
    return _is_perfect(current.scores(system)) and not _is_perfect(baseline.scores(system))


def _is_perfect(scores: Scores) -> bool:
    figures = []
    for name in scores.metrics:
        metric = METRICS[name]
        # A copy of the gold need not reach 100 on a ratio, or on a metric that depends on entity types.
        if metric.higher_is_better and metric.parts != "entity-type":
            figures.append(value_of(scores, name))
    scored = [figure for figure in figures if figure]  # with nothing to count, even the key gets 0
    return bool(scored) and all(isclose(figure, 100) for figure in scored)


def _source(result: SystemRun) -> str:
    return " and ".join(map(repr, result.chains_fields)) or "no recorded field"
