"""A system's score on one measure, drawn again and again, and the confidence intervals that this gives.

A measure is one figure of a metric, such as MUC's recall. A system has one matrix of counts for each of its
seeds, and its score is the mean of theirs. Documents are drawn from the mean of those matrices, and what the
choice of seeds adds is drawn apart, in `seeds.py`.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from corefio import InputError
from harness.scorers.arrays import Floats
from harness.scorers.measures import Measure, defined
from harness.scorers.scores import Scores
from harness.scorers.stats.resampling import Design, Interval, Resampling, bootstrap, interval
from harness.scorers.stats.seeds import (
    SeedNoise,
    difference_errors,
    margin,
    score_errors,
    seed_noise,
    widened,
)

Seeds = Sequence[Scores]
"""One system's scores, with an entry for each seed."""


class Estimate(NamedTuple):
    """A figure with its confidence interval. The value is None if it is undefined."""

    value: float | None
    interval: Interval | None
    """The interval is None if fewer than two documents have anything to score."""


@dataclass(frozen=True)
class Sample:
    """One system's counts on one measure, with its score in each of the bootstrap's draws."""

    measure: Measure
    design: Design
    counts: Floats
    """A row for each document, averaged over the seeds."""
    seed_values: Floats
    """The score of each seed."""
    seed_noise: SeedNoise
    draws: Floats

    @cached_property
    def value(self) -> float:
        """The mean of the seeds' scores."""
        return float(self.seed_values.mean())

    @cached_property
    def totals(self) -> Floats:
        """The summed counts of each part of the design."""
        return self.design.totals(self.counts)

    @cached_property
    def sizes(self) -> Floats:
        """How much each document has to score."""
        return np.asarray(abs(self.counts).sum(axis=1))

    @cached_property
    def shifts(self) -> Floats:
        """How far each of the bootstrap's draws moves the score."""
        return np.asarray(self.draws - self.measure.macro(self.totals))

    @cached_property
    def shifts_without_each(self) -> Floats:
        """How far the score moves without each document in turn."""
        figures = self.measure.figure(self.totals)
        shifts = np.empty(len(self.counts))
        for rows, total, figure in zip(self.design.parts, self.totals, figures, strict=True):
            shifts[rows] = self.measure.figure(total - self.counts[rows]) - figure
        return np.asarray(shifts / max(1, np.isfinite(figures).sum()))


def draw_samples(
    systems: Mapping[str, Seeds],
    measures: Collection[Measure],
    resampling: Resampling,
    *,
    macro: bool = False,
) -> dict[Measure, dict[str, Sample]]:
    """Bootstrap each system on each measure that it has. All share their draws, so any two are paired."""
    everyone = [scores for seeds in systems.values() for scores in seeds]
    if len({(scores.fingerprint, scores.documents) for scores in everyone}) > 1:
        raise InputError("the systems were not scored on the same documents", "score them against one key")
    if not everyone or not everyone[0].documents:
        return {}
    design = Design.of(everyone[0], macro=macro)
    counts, values = {}, {}
    for measure in measures:
        for name, seeds in systems.items():
            if matrices := _counts_of_seeds(measure, seeds):
                counts[measure, name] = np.mean(matrices, axis=0)
                values[measure, name] = measure.macro(np.stack([design.totals(own) for own in matrices]))
    statistics = [(rows, measure.macro) for (measure, _), rows in counts.items()]
    draws = dict(zip(counts, bootstrap(statistics, design, resampling), strict=True))

    samples: dict[Measure, dict[str, Sample]] = {}
    for measure in measures:
        own_values = {name: values[measure, name] for name in systems if (measure, name) in values}
        noises = seed_noise(own_values, resampling)
        for name, seed_values in own_values.items():
            samples.setdefault(measure, {})[name] = Sample(
                measure, design, counts[measure, name], seed_values, noises[name], draws[measure, name]
            )
    return samples


def _counts_of_seeds(measure: Measure, seeds: Seeds) -> list[Floats]:
    """Return each seed's counts, or nothing if no seed has the measure.

    An entity type that the key lacks is counted only for the seeds that answer with it. The others get 0.
    """
    matrices = [measure.counts(scores) for scores in seeds]
    counted = [matrix for matrix in matrices if matrix is not None]
    if not counted:
        return []
    return [np.zeros_like(counted[0]) if matrix is None else matrix for matrix in matrices]


def score_estimate(sample: Sample, resampling: Resampling) -> Estimate:
    """Return the system's score and its interval. With a single seed, that is an interval for this seed."""
    value, confidence = sample.value, resampling.confidence
    found = interval(
        value, value + sample.shifts, sample.shifts_without_each, sample.sizes, sample.design, confidence
    )
    if found is None:
        return Estimate(defined(value), None)
    if len(sample.seed_values) > 1:
        found = widened(found, value, margin(score_errors(sample.seed_noise, resampling), confidence))
    return Estimate(defined(value), _within(found, *sample.measure.definition.bounds))


def difference_estimate(a: Sample, b: Sample, resampling: Resampling) -> Estimate:
    """Return the score of b minus that of a, with its paired interval."""
    delta, confidence = b.value - a.value, resampling.confidence
    left_out = b.shifts_without_each - a.shifts_without_each
    found = interval(delta, delta + (b.shifts - a.shifts), left_out, a.sizes + b.sizes, a.design, confidence)
    if found is None:
        return Estimate(defined(delta), None)
    found = widened(
        found, delta, margin(difference_errors(a.seed_noise, b.seed_noise, resampling), confidence)
    )
    least, most = a.measure.definition.bounds
    return Estimate(defined(delta), _within(found, least - most, most - least))


def _within(ends: Interval, least: float, most: float) -> Interval:
    low, high = np.clip(ends, least, most).tolist()
    return low, high
