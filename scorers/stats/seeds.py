"""How far the mean of a system's seeds may lie from the mean of all the seeds that it could have had.

Drawing the seeds with replacement, as the documents are drawn, understates this badly: of two seeds, no draw
lies outside the two. So the error is drawn from Student's distribution, as in Welch's test. That test calls
too many differences real where a noisy system has few seeds and a steady one has many. If the numbers of
seeds differ, the degrees of freedom are therefore only those of the system with fewer.
"""

from collections.abc import Mapping
from math import hypot, sqrt
from typing import NamedTuple

import numpy as np

from harness.scorers.arrays import Floats
from harness.scorers.stats.resampling import ROUNDING, Interval, Resampling


def seed_deviation(values: Floats) -> float | None:
    """Return the sample standard deviation of the seeds' scores, or None if there is only one seed."""
    if len(values) < 2 or not np.isfinite(values).all():
        return None
    return float(values.std(ddof=1))


class SeedNoise(NamedTuple):
    """What the choice of seeds does to the mean of one system's scores."""

    standard_error: float
    freedom: int
    """The degrees of freedom of the standard error, which are one fewer than the seeds that it comes from."""
    is_borrowed: bool
    """Whether it comes from another system's seeds, since this one has only one."""
    normal: Floats
    """Draws of a standard normal variable. The system has the same ones in each of its pairs."""


def seed_noise(values: Mapping[str, Floats], resampling: Resampling) -> dict[str, SeedNoise]:
    """Return the noise of each system, given its seeds' scores.

    A lone seed may be a lucky one, so its system is taken to be as noisy as the noisiest of the others.
    """
    deviations = {name: seed_deviation(seeds) or 0.0 for name, seeds in sorted(values.items())}
    if max(deviations.values(), default=0) <= ROUNDING:
        return dict.fromkeys(values, SeedNoise(0.0, 0, False, np.zeros(1)))
    noisiest = max(deviations, key=deviations.__getitem__)
    random = np.random.default_rng([resampling.seed, 1])  # a stream apart from the documents' draws
    noises = {}
    for name in deviations:
        source = name if len(values[name]) > 1 else noisiest
        noises[name] = SeedNoise(
            standard_error=deviations[source] / sqrt(len(values[name])),
            freedom=len(values[source]) - 1,
            is_borrowed=source != name,
            normal=random.standard_normal(resampling.resamples),
        )
    return noises


def score_errors(noise: SeedNoise, resampling: Resampling) -> Floats:
    """Return draws of the seeds' error in one system's mean."""
    if noise.standard_error <= ROUNDING:
        return np.zeros_like(noise.normal)
    return _studentized(noise.standard_error * noise.normal, noise.freedom, resampling)


def difference_errors(a: SeedNoise, b: SeedNoise, resampling: Resampling) -> Floats:
    """Return draws of the seeds' error in b's mean minus a's."""
    standard_error = hypot(a.standard_error, b.standard_error)
    if standard_error <= ROUNDING:
        return np.zeros_like(a.normal)
    freedom: float = min(a.freedom, b.freedom)
    if a.freedom == b.freedom and not (a.is_borrowed or b.is_borrowed):
        # This is Satterthwaite's rule. Two estimates of one size are worth twice as much as one.
        freedom *= standard_error**4 / (a.standard_error**4 + b.standard_error**4)
    return _studentized(b.standard_error * b.normal - a.standard_error * a.normal, freedom, resampling)


def _studentized(errors: Floats, freedom: float, resampling: Resampling) -> Floats:
    """Turn normal errors into Student's, which allow for a standard error that is itself an estimate."""
    random = np.random.default_rng([resampling.seed, 2])
    return np.asarray(errors * np.sqrt(freedom / random.chisquare(freedom, len(errors))))


def margin(errors: Floats, confidence: float) -> float:
    """Return the size that this share of the errors stays within."""
    return float(np.quantile(abs(errors), confidence))


def widened(interval: Interval, value: float, seed_margin: float) -> Interval:
    """Return an interval over documents with the seeds' margin added, as independent errors add."""
    if not seed_margin:
        return interval
    below, above = np.hypot(np.subtract(interval, value), seed_margin).tolist()
    return value - below, value + above
