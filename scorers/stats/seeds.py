"""How far the mean of a system's seeds may lie from the mean of all the seeds that it could have had.

Drawing the seeds with replacement, as the documents are drawn, understates this badly: of two seeds, no draw
lies outside the two. So the error of the mean is drawn from Student's distribution, for each system on its
own. For the difference of two systems, this is the test of Behrens and Fisher, which holds its error rate
even if one system is far noisier than the other.
"""

from collections.abc import Mapping
from math import sqrt

import numpy as np

from harness.scorers.arrays import Floats
from harness.scorers.stats.resampling import ROUNDING, Interval, Resampling


def seed_deviation(values: Floats) -> float | None:
    """Return the sample standard deviation of the seeds' scores, or None if there is only one seed."""
    if len(values) < 2 or not np.isfinite(values).all():
        return None
    return float(values.std(ddof=1))


def seed_errors(values: Mapping[str, Floats], resampling: Resampling) -> dict[str, Floats]:
    """Return draws of the error of each system's mean, given its seeds' scores. They are 0 if no seeds vary.

    A lone seed may be a lucky one, so its system is taken to be as noisy as the noisiest of the others.
    """
    deviations = {name: seed_deviation(seeds) or 0.0 for name, seeds in sorted(values.items())}
    if max(deviations.values(), default=0) <= ROUNDING:
        return dict.fromkeys(values, np.zeros(1))
    random = np.random.default_rng([resampling.seed, 1])  # a stream apart from the documents' draws
    true_deviations = {}
    for name, deviation in deviations.items():
        if freedom := len(values[name]) - 1:
            true_deviations[name] = deviation * np.sqrt(
                freedom / random.chisquare(freedom, resampling.resamples)
            )
    noisiest = true_deviations[max(deviations, key=deviations.__getitem__)]
    errors = {}
    for name in deviations:
        error_of_mean = true_deviations.get(name, noisiest) / sqrt(len(values[name]))
        errors[name] = error_of_mean * random.standard_normal(resampling.resamples)
    return errors


def margin(errors: Floats, confidence: float) -> float:
    """Return the size that this share of the errors stays within."""
    return float(np.quantile(abs(errors), confidence))


def widened(interval: Interval, value: float, seed_margin: float) -> Interval:
    """Return an interval over documents with the seeds' margin added, as independent errors add."""
    if not seed_margin:
        return interval
    below, above = np.hypot(np.subtract(interval, value), seed_margin).tolist()
    return value - below, value + above
