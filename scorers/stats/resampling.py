"""Drawing random samples of documents, for confidence intervals and significance tests.

A resample gives each document a weight, which is the number of times it was drawn. The summed counts of many
resamples are then one matrix product, and no document is scored twice.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil, sqrt
from statistics import NormalDist

import numpy as np

from corefio import InputError
from harness.scorers.arrays import Floats

MAX_RESAMPLES = 1_000_000
BLOCK_CELLS = 2**21
"""The most weights or totals held at once, which bounds memory whatever the number of documents."""

Interval = tuple[float, float]
Statistic = tuple[Floats, Callable[[Floats], Floats]]
"""A row of counts for each document, and the function of their weighted totals."""


@dataclass(frozen=True)
class Resampling:
    """How confidence intervals and significance tests are drawn. The same settings give the same results.

    Args:
        resamples: The number of bootstrap samples, and of random swaps in a test: from 100 to 1,000,000.
        seed: The seed of the random draws, a whole number from 0 up.
        confidence: The level of the intervals, at least 0.5 and below 1.

    Raises:
        InputError: If a setting is out of its range.

    Example:
        >>> import harness
        >>> key = [[[(0, 0), (2, 2), (4, 4)]]] * 8
        >>> systems = {"mine": harness.score(key, [[[(0, 0), (2, 2)]]] * 8), "best": harness.score(key, key)}
        >>> resampling = harness.Resampling(resamples=1000, seed=7, confidence=0.99)
        >>> harness.compare_systems(systems, metrics="muc", resampling=resampling).comparisons[0].p
        0.0078125
    """

    resamples: int = 10_000
    seed: int = 0
    confidence: float = 0.95

    def __post_init__(self) -> None:
        if not 100 <= self.resamples <= MAX_RESAMPLES:
            raise InputError(f"cannot draw {self.resamples} resamples", f"use 100 to {MAX_RESAMPLES:,}")
        if not 0.5 <= self.confidence < 1:
            raise InputError(f"the confidence is {self.confidence}", "use a level from 0.5 up, such as 0.95")
        if self.seed < 0:
            raise InputError("the seed is negative", "use a whole number from 0 up")


def bootstrap(statistics: Sequence[Statistic], resampling: Resampling) -> list[Floats]:
    """Return each statistic's values over the same draws of documents, made with replacement."""

    def draw(random: np.random.Generator, size: int, documents: int) -> Floats:
        drawn = random.integers(documents, size=(size, documents))
        drawn += documents * np.arange(size)[:, None]
        return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(np.float64)

    return _resampled(statistics, resampling, draw)


def random_subsets(statistics: Sequence[Statistic], resampling: Resampling) -> list[Floats]:
    """Return each statistic's values over the same subsets, in which each document has an even chance."""

    def draw(random: np.random.Generator, size: int, documents: int) -> Floats:
        bits = random.integers(2**64, size=(size, ceil(documents / 64)), dtype=np.uint64).astype("<u8")
        return np.unpackbits(bits.view(np.uint8), axis=1, count=documents).astype(np.float64)

    return _resampled(statistics, resampling, draw)


def all_subsets(counts: Floats) -> Floats:
    """Return the totals of every subset of the rows."""
    totals = np.zeros((1, counts.shape[1]))
    for row in counts:
        totals = np.vstack([totals, totals + row])
    return totals


def _resampled(
    statistics: Sequence[Statistic],
    resampling: Resampling,
    draw: Callable[[np.random.Generator, int, int], Floats],
) -> list[Floats]:
    if not statistics:
        return []
    counts = np.hstack([rows for rows, _ in statistics])
    cuts = np.cumsum([rows.shape[1] for rows, _ in statistics])[:-1]
    random = np.random.default_rng(resampling.seed)
    blocks = []
    for size in _block_sizes(resampling.resamples, max(counts.shape)):
        totals = np.split(draw(random, size, len(counts)) @ counts, cuts, axis=1)
        blocks.append([score(total) for (_, score), total in zip(statistics, totals, strict=True)])
    return [np.concatenate(values) for values in zip(*blocks, strict=True)]


def _block_sizes(total: int, width: int) -> Iterator[int]:
    step = max(1, BLOCK_CELLS // width)
    return (min(step, total - start) for start in range(0, total, step))


def interval(
    value: float, draws: Floats, left_out: Floats, sizes: Floats, confidence: float
) -> Interval | None:
    """Return the percentile interval, stretched about the value to make up for a small or uneven sample.

    Documents differ much in size, so the bootstrap's spread is too small and itself uncertain. The stretch
    replaces its standard error by the jackknife's, from the values with one document `left_out`, and the
    normal quantile by Student's, for the effective number of documents of these `sizes`. The stretch tends to
    1 as the sample grows. There is no interval if fewer than two documents have anything to score.
    """
    draws, left_out = draws[np.isfinite(draws)], left_out[np.isfinite(left_out) & (sizes > 0)]
    documents = len(left_out)
    if documents < 2 or not len(draws):
        return None
    upper = (1 + confidence) / 2
    low, high = np.quantile(draws, [1 - upper, upper]).tolist()
    if spread := draws.std():
        error = max(spread, sqrt((documents - 1) * left_out.var()))
        freedom = max(1.0, sizes.sum() ** 2 / (sizes**2).sum() - 1)
        stretch = float(error / spread * student_quantile(upper, freedom) / NormalDist().inv_cdf(upper))
        low, high = value + stretch * (low - value), value + stretch * (high - value)
    return min(low, value), max(high, value)


def student_quantile(share: float, freedom: float) -> float:
    """Return the value below which this share of Student's t distribution lies."""
    from scipy.special import stdtrit  # slow to import, though far quicker than scipy.stats

    return float(stdtrit(freedom, share))
