"""Which figures the gate watches, and their tolerances: how many points each may fall."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import inf, nan
from typing import Any, Self

from corefio import InputError
from harness.scorers.measures import Measure, parse_measures
from harness.scorers.metrics import MAIN_METRICS

DEFAULT_POINTS = 0.1
GATED = ("muc", *MAIN_METRICS)
"""The metrics that are gated without being named."""
_FIX = "give points from 0 up, such as 0.1 or muc=0.5"

GivenTolerances = float | str | Mapping[str, float] | Iterable[str]


@dataclass(frozen=True)
class Tolerances:
    """The points that each gated figure may lose.

    MUC, CoNLL F1, the ACE value, pronoun F1 and GAP's F1 are gated wherever the baseline has them.

    Attributes:
        default: The points that those figures may lose.
        by_metric: The points for particular figures. Naming a figure here also gates it.

    Raises:
        InputError: If a tolerance is negative, or is not a finite number.

    Example:
        >>> harness.Tolerances.of({"default": 0.2, "bcub:recall": 1})
        Tolerances(default=0.2, by_metric={'b3:recall': 1.0})
    """

    default: float = DEFAULT_POINTS
    by_metric: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for points in (self.default, *self.by_metric.values()):
            _points(points)

    @classmethod
    def of(cls, given: GivenTolerances) -> Self:
        """Return the tolerances that a user gave.

        Args:
            given: Points, a mapping to points from metrics and "default", or texts such as "muc=0.5".

        Raises:
            InputError: If a metric is unknown, or its points are not a number from 0 up.
        """
        default = DEFAULT_POINTS
        by_metric: dict[str, float] = {}
        for names, points in _names_and_points(given):
            if names.strip().lower() == "default":
                default = _points(points)
                continue
            measures = parse_measures(names)
            if not measures:
                raise InputError(f"the tolerance '{names}={points}' names no metric", _FIX)
            for measure in measures:
                by_metric[str(measure)] = _points(points)
        return cls(default, by_metric)

    def gated(self, measures: Iterable[str]) -> dict[str, float]:
        """Return the tolerance of each gated figure among these, which are the names of a system's figures.

        If the system has none of the usual figures, all that it has are gated.
        """
        candidates = [
            name
            for name in measures
            if name in self.by_metric or Measure.parse(name).definition.higher_is_better
        ]
        usual = [name for name in candidates if name in GATED] or candidates
        return {
            name: self.by_metric.get(name, self.default)
            for name in candidates
            if name in usual or name in self.by_metric
        }


def _names_and_points(given: GivenTolerances) -> list[tuple[str, object]]:
    """Return each tolerance as the metrics that it names, or "default", and its unchecked points."""
    if isinstance(given, Mapping):
        return [(str(names), points) for names, points in given.items()]
    is_single = isinstance(given, str) or not isinstance(given, Iterable)
    items: Any = [given] if is_single else given
    pairs: list[tuple[str, object]] = []
    for item in items:
        names, equals, points = str(item).rpartition("=")
        pairs.append((names if equals else "default", points))
    return pairs


def _points(given: object) -> float:
    try:
        points = float(str(given))  # by way of text, so that True and None are refused too
    except ValueError:
        points = nan
    if not 0 <= points < inf:
        raise InputError(f"the tolerance is {given!r}", _FIX)
    return points
