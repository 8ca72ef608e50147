"""The change in each figure, and whether it fails the gate. Whatever is in doubt fails."""

from collections.abc import Iterator
from math import isfinite

from harness.gate.tolerances import Tolerances
from harness.gate.verdict import Change, Status
from harness.run import Run
from scorers.measures import counts_of, split_measure, title_of, value_of
from scorers.metrics import METRICS
from scorers.scores import Scores
from scorers.significance import ROUNDING, differences

AGREEMENT = 1e-6
"""How far a figure that a run states may lie from the one that its counts give."""


class Figures:
    """A system's figures. A run has the main ones twice, as counts and written out, and both are heeded."""

    def __init__(self, run: Run, system: str) -> None:
        self.scores: Scores = run.scores(system)
        result = run.systems[system]
        self._stated = dict(result.metrics)
        if pronouns := result.pronouns.get("same_sentence", {}).get("all"):
            self._stated["pronouns"] = pronouns

    @property
    def measures(self) -> list[str]:
        return [name for name in METRICS if name in self.scores.counts or name in self._stated]

    def has(self, measure: str) -> bool:
        name = split_measure(measure)[0]
        return name in self.scores.counts and ("/" in name or name in self._stated)

    def readings(self, measure: str) -> list[float | None]:
        """What the counts give and what is stated, as far as the run has each. None is not a number."""
        name, field = split_measure(measure)
        counted = [value_of(self.scores, measure)] if name in self.scores.counts else []
        if name not in self._stated or field != split_measure(name)[1]:
            return counted
        stated = self._stated[name].get(field)
        if counted == [None] and not stated:
            return counted
        return [*counted, stated if isinstance(stated, int | float) and isfinite(stated) else None]

    def disagreements(self) -> list[str]:
        numbers = {
            name: [value for value in self.readings(name) if value is not None] for name in self.measures
        }
        return [title_of(name) for name, own in numbers.items() if own and max(own) - min(own) > AGREEMENT]


def changes_of(system: str, baseline: Run, current: Run, tolerances: Tolerances) -> Iterator[Change]:
    before = Figures(baseline, system)
    named = [name for name in tolerances.by_metric if counts_of(before.scores, name) is not None]
    # A figure that the key leaves undefined, such as pronoun F where it has no pronouns, cannot fall.
    measures = [name for name in dict.fromkeys([*before.measures, *named]) if before.readings(name) != [None]]
    gated = tolerances.gated(measures)
    if system not in current.systems:
        absent: Status = "crashed" if system in current.failures else "missing"
        for name, tolerance in gated.items():
            yield Change(
                system=system,
                metric=name,
                status=absent,
                baseline=before.readings(name)[0],
                tolerance=tolerance,
            )
        return
    for name in baseline.systems[system].metrics:
        if name not in METRICS:  # another version wrote it, and this one cannot score it
            yield Change(system=system, metric=name, status="missing")
    after = Figures(current, system)
    paired = (
        differences(before.scores, after.scores, measures) if baseline.documents == current.documents else {}
    )
    for name in measures:
        was, now = before.readings(name), after.readings(name) if after.has(name) else []
        best = None if None in was else max(value for value in was if value is not None)
        worst = None if None in now else min((value for value in now if value is not None), default=None)
        delta = None if best is None or worst is None else worst - best
        yield Change(
            system=system,
            metric=name,
            status=_status(delta, gated.get(name)) if now else "missing",
            baseline=best,
            current=worst,
            delta=delta,
            interval=paired[name].interval if name in paired and delta is not None else None,
            tolerance=gated.get(name),
        )


def _status(delta: float | None, tolerance: float | None) -> Status:
    if delta is None:
        return "not a number"
    if tolerance is None:
        return "not gated"
    if abs(delta) <= tolerance + ROUNDING:
        return "steady"
    return "rose" if delta > 0 else "fell"
