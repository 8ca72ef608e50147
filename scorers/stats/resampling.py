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
from harness.scorers.arrays import Floats, Ints
from harness.scorers.scores import Scores

MAX_RESAMPLES = 1_000_000
BLOCK_CELLS = 2**21
"""The most weights or totals held at once, which bounds memory whatever the number of documents."""

Interval = tuple[float, float]
Statistic = tuple[Floats, Callable[[Floats], Floats]]
"""A row of counts for each document, and the function of their weighted totals, as `Design.totals` gives."""
ROUNDING = 1e-9
"""Figures or counts that are this close are equal."""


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


DEFAULT = Resampling()


@dataclass(frozen=True)
class Design:
    """How a key's documents are drawn, and how they add up to one score."""

    strata: Sequence[Ints]
    """The documents of each stratum. A bootstrap sample takes from each as many as it has."""
    parts: Sequence[Ints]
    """The documents of each part. The score is the mean of the parts' scores."""

    @classmethod
    def of(cls, scores: Scores, *, macro: bool) -> "Design":
        """Return the design of these scores' key, for the macro-average or for the pooled score."""
        members = list(scores.dataset_rows.values())
        if macro:
            return cls(members, members)
        whole = [np.arange(len(scores.documents))]
        # A stratum of one document would never vary, and a folder may well have a file for each document.
        return cls(members if all(len(rows) > 1 for rows in members) else whole, whole)

    def totals(self, counts: Floats) -> Floats:
        """Return the summed counts, with a row for each part."""
        return np.stack([counts[rows].sum(axis=0) for rows in self.parts])


def bootstrap(statistics: Sequence[Statistic], design: Design, resampling: Resampling) -> list[Floats]:
    """Return each statistic's values over the same draws of documents, made with replacement."""
    # Each stratum has a stream of its own, so that the draws do not depend on how they are cut into blocks.
    source = np.random.PCG64(resampling.seed)
    streams = [(rows, np.random.Generator(source.jumped(place))) for place, rows in enumerate(design.strata)]

    def draw(size: int, documents: int) -> Floats:
        drawn = np.hstack(
            [rows[random.integers(len(rows), size=(size, len(rows)))] for rows, random in streams]
        )
        drawn += documents * np.arange(size)[:, None]
        return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(np.float64)

    return _resampled(statistics, design, resampling, draw)


def random_subsets(statistics: Sequence[Statistic], design: Design, resampling: Resampling) -> list[Floats]:
    """Return each statistic's values over the same subsets, in which each document has an even chance."""
    random = np.random.default_rng(resampling.seed)

    def draw(size: int, documents: int) -> Floats:
        bits = random.integers(2**64, size=(size, ceil(documents / 64)), dtype=np.uint64).astype("<u8")
        return np.unpackbits(bits.view(np.uint8), axis=1, count=documents).astype(np.float64)

    return _resampled(statistics, design, resampling, draw)


def all_subsets(counts: Floats, documents: Ints, design: Design) -> Floats:
    """Return the totals of every subset of these documents."""
    totals = np.zeros((1, len(design.parts), counts.shape[1]))
    for document in documents:
        is_in_part = [document in rows for rows in design.parts]
        totals = np.vstack([totals, totals + np.outer(is_in_part, counts[document])])
    return totals


def _resampled(
    statistics: Sequence[Statistic],
    design: Design,
    resampling: Resampling,
    draw: Callable[[int, int], Floats],
) -> list[Floats]:
    if not statistics:
        return []
    counts = np.hstack([rows for rows, _ in statistics])
    documents, columns = counts.shape
    cuts = np.cumsum([rows.shape[1] for rows, _ in statistics])[:-1]
    parts = [(rows, counts[rows]) for rows in design.parts]
    blocks = []
    for size in _block_sizes(resampling.resamples, max(documents, len(parts) * columns)):
        weights = draw(size, documents)
        totals = np.stack([weights.take(rows, axis=1) @ part for rows, part in parts], axis=1)
        own_totals = np.split(totals, cuts, axis=-1)
        blocks.append([score(total) for (_, score), total in zip(statistics, own_totals, strict=True)])
    return [np.concatenate(values) for values in zip(*blocks, strict=True)]


def _block_sizes(total: int, width: int) -> Iterator[int]:
    step = max(1, BLOCK_CELLS // width)
    return (min(step, total - start) for start in range(0, total, step))


def interval(
    value: float, draws: Floats, left_out: Floats, sizes: Floats, design: Design, confidence: float
) -> Interval | None:
    """Return the percentile interval, stretched about the value to make up for a small or uneven sample.

    Documents differ much in size, so the bootstrap's spread is too small and itself uncertain. The stretch
    replaces its standard error by the jackknife's, from the values with one document `left_out`, and the
    normal quantile by Student's, for the effective number of documents of these `sizes`. The stretch tends to
    1 as the sample grows. There is no interval if a part has only one document with anything to score.
    """
    draws = draws[np.isfinite(draws)]
    is_scored = np.isfinite(left_out) & (sizes > 0)
    scored_by_part = [is_scored[rows].sum() for rows in design.parts]
    if 1 in scored_by_part or not any(scored_by_part) or not len(draws):
        return None
    upper = (1 + confidence) / 2
    low, high = np.quantile(draws, [1 - upper, upper]).tolist()
    if (spread := draws.std()) > ROUNDING:
        strata = [rows[is_scored[rows]] for rows in design.strata if is_scored[rows].any()]
        error, freedom = _jackknife(left_out, sizes, strata)
        widening = student_quantile(upper, freedom) / NormalDist().inv_cdf(upper)
        stretch = float(max(error / spread, 1) * widening)
        low, high = value + stretch * (low - value), value + stretch * (high - value)
    return min(low, value), max(high, value)


def _jackknife(left_out: Floats, sizes: Floats, strata: Sequence[Ints]) -> tuple[float, float]:
    """Return the standard error and its degrees of freedom, which are Satterthwaite's over the strata."""
    variances = np.array([(len(rows) - 1) * left_out[rows].var() for rows in strata])
    effective_documents = np.array([sizes[rows].sum() ** 2 / (sizes[rows] ** 2).sum() for rows in strata])
    freedoms = np.maximum(effective_documents - 1, 1)
    if not variances.any():
        return 0.0, float(freedoms.sum())
    shares = variances / variances.sum()
    return sqrt(variances.sum()), float(1 / (shares**2 / freedoms).sum())


def student_quantile(share: float, freedom: float) -> float:
    """Return the value below which this share of Student's t distribution lies."""
    from scipy.special import stdtrit  # slow to import, though far quicker than scipy.stats

    return float(stdtrit(freedom, share))
