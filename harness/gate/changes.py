"""The change in each figure between a baseline and a run, and whether it fails the gate.

A figure is gated if it has a tolerance, which is the number of points that it may lose. A figure that the
baseline has and the run lacks fails too. If the key is a collection of datasets, each of them is held to the
same tolerances, so that a gain in one cannot hide a loss in another.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from harness.findings.comparison import is_undefined
from harness.gate.tolerances import Tolerances
from harness.gate.verdict import Change, Status
from harness.runs.run import Run
from harness.scorers.measures import Measure, value_of
from harness.scorers.metrics import METRICS
from harness.scorers.scores import Scores
from harness.scorers.stats.significance import ROUNDING, differences


def gated_figures(baseline: Scores, tolerances: Tolerances) -> dict[str, float]:
    """Return the tolerance of each figure that one system of a baseline is held to."""
    return tolerances.gated(_measures(baseline, tolerances))


def changes_of(system: str, baseline: Run, current: Run, tolerances: Tolerances) -> Iterator[Change]:
    """Yield a change for each figure that the baseline has for a system."""
    before = baseline.scores(system)
    gated = gated_figures(before, tolerances)
    if system not in current.systems:
        absent: Status = "crashed" if system in current.failures else "missing"
        for name, tolerance in gated.items():
            was = value_of(before, name)
            yield Change(system=system, metric=name, status=absent, baseline=was, tolerance=tolerance)
        if not gated:
            yield Change(system=system, metric="", status=absent)
        return

    for name in baseline.systems[system].metrics:
        if name not in METRICS:  # another version wrote it, and this one cannot score it
            yield Change(system=system, metric=name, status="missing")
    after, measures = current.scores(system), _measures(before, tolerances)
    yield from _changes(system, None, before, after, measures, gated)
    for dataset, old, new in _datasets(before, after):
        # A figure that the run lacks altogether has failed above, and need not fail again in each dataset.
        held = [
            name for name in gated if value_of(old, name) is not None and value_of(after, name) is not None
        ]
        yield from _changes(system, dataset, old, new, held, gated)


def _datasets(before: Scores, after: Scores) -> Iterator[tuple[str, Scores, Scores]]:
    """Yield each dataset's name, with its scores in the baseline and in the run."""
    if not after.has_datasets:
        return
    if before.documents == after.documents:  # its files may have had other names, or an old run has none
        before = replace(before, datasets=after.datasets)
    for dataset, rows in after.dataset_rows.items():
        if len(before.dataset_rows.get(dataset, ())) == len(rows):
            yield dataset, before.select(before.dataset_rows[dataset].tolist()), after.select(rows.tolist())


def _changes(
    system: str,
    dataset: str | None,
    before: Scores,
    after: Scores,
    measures: list[str],
    gated: dict[str, float],
) -> Iterator[Change]:
    """Yield the change in each of these figures, over one dataset or else over all the documents."""
    paired = differences(before, after, measures) if measures and before.documents == after.documents else {}
    sides: dict[Literal["baseline", "current"], Scores] = {"baseline": before, "current": after}
    for name in measures:
        was, now = value_of(before, name), value_of(after, name)
        is_counted = Measure.parse(name).counts(after) is not None
        delta = None if was is None or now is None else now - was
        yield Change(
            system=system,
            metric=name,
            dataset=dataset,
            status=_status(delta, gated.get(name)) if is_counted else "missing",
            baseline=was,
            current=now,
            delta=delta,
            interval=paired[name].interval if name in paired and delta is not None else None,
            tolerance=gated.get(name),
            undefined=tuple(side for side, scores in sides.items() if is_undefined(scores, name)),
        )


def _measures(baseline: Scores, tolerances: Tolerances) -> list[str]:
    """Return the names of the figures to compare.

    One that the key leaves undefined, such as pronoun F1 where there are no pronouns, cannot fall.
    """
    names = dict.fromkeys([*METRICS, *tolerances.by_metric])
    return [name for name in names if value_of(baseline, name) is not None]


def _status(delta: float | None, tolerance: float | None) -> Status:
    if delta is None:
        return "not a number"
    if tolerance is None:
        return "not gated"
    if abs(delta) <= tolerance + ROUNDING:
        return "steady"
    return "rose" if delta > 0 else "fell"
