"""Which figures the gate watches, and how far each may fall."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import inf, nan
from typing import Self

from corefio import InputError
from harness.scorers.measures import measures_named, split_measure

DEFAULT_POINTS = 0.1
GATED = ("muc", "conll", "ace", "pronouns", "gap")
_FIX = "give points from 0 up, such as 0.1 or muc=0.5"

Given = float | str | Mapping[str, float] | Iterable[str]


@dataclass(frozen=True)
class Tolerances:
    """The points that each gated figure may lose."""

    default: float = DEFAULT_POINTS
    by_metric: Mapping[str, float] = field(default_factory=dict)
    """Naming a metric also gates it."""

    def __post_init__(self) -> None:
        for points in (self.default, *self.by_metric.values()):
            _points(points)

    @classmethod
    def of(cls, given: Given) -> Self:
        """From points, a mapping by metric or "default", or texts such as "0.2" and "muc=0.5"."""
        default, by_metric = DEFAULT_POINTS, dict[str, float]()
        for text in _texts(given):
            names, equals, points = text.rpartition("=")
            if not equals or names.strip().lower() == "default":
                default = _points(points)
            elif measures := measures_named(names):
                by_metric |= dict.fromkeys(measures, _points(points))
            else:
                raise InputError(f"the tolerance {text!r} names no metric", _FIX)
        return cls(default, by_metric)

    def gated(self, measures: Iterable[str]) -> dict[str, float]:
        """The tolerance of each gated one among a system's measures. Never none of them."""
        measures = [name for name in measures if name in self.by_metric or split_measure(name)[1] != "ratio"]
        usual = [name for name in measures if name in GATED] or measures
        return {
            name: self.by_metric.get(name, self.default)
            for name in measures
            if name in usual or name in self.by_metric
        }


def _texts(given: Given) -> list[str]:
    """Write tolerances as they would be typed."""
    if isinstance(given, Mapping):
        return [f"{name}={points}" for name, points in given.items()]
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [str(given)]
    return [str(item) for item in given]


def _points(given: str | float) -> float:
    try:
        points = float(given)
    except ValueError:
        points = nan
    if not 0 <= points < inf:
        raise InputError(f"the tolerance is {given!r}", _FIX)
    return points
