"""Confidence intervals and significance tests, with the document as the unit of sampling.

An interval comes from the bootstrap: the documents are drawn with replacement and scored again. Two systems
are compared by a paired randomization test: if they were equally good, swapping their answers to any
documents would be as likely as what was observed, so p is the share of swaps that give a difference at least
as large. Both need only each document's counts. A measure is one figure of a metric, such as MUC's recall.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple, TypeVar

import numpy as np
from msgspec import Struct, structs

from corefio import InputError
from harness.scorers.arrays import Floats
from harness.scorers.measures import Measure, defined
from harness.scorers.scores import Scores
from harness.scorers.stats.resampling import (
    Interval,
    all_subsets,
    bootstrap,
    interval,
    random_subsets,
)
from harness.scorers.stats.resampling import Resampling as Resampling

DEFAULT = Resampling()
ROUNDING = 1e-9
"""Figures or counts that are this close are equal."""

Asked = TypeVar("Asked", bound=Measure | str)
"""A measure or its name. Results are keyed by whichever was given."""


class Estimate(NamedTuple):
    """A figure with its confidence interval. The value is None if it is undefined."""

    value: float | None
    interval: Interval | None
    """The interval is None if fewer than two documents have anything to score."""


class Comparison(Struct, frozen=True, kw_only=True):
    """The test of two systems, named `a` and `b`, on one measure. Its fields are those of the JSON output."""

    a: str
    b: str
    metric: str
    """The measure, as users type it."""
    score_a: float | None
    score_b: float | None
    delta: float | None
    """The score of b minus that of a."""
    interval: Interval | None
    p: float
    """The two-sided p-value, before any correction."""
    p_adjusted: float
    """The p-value corrected by Holm's method, over the pairs that were compared on this measure."""
    exact: bool
    """Whether p counts every way of swapping the two systems' documents."""
    wins: int
    """The number of documents on which b scores higher."""
    ties: int
    losses: int
    note: str | None
    """The reason why the test could not have found a difference, if there is one."""


class Standing(NamedTuple):
    """A system's row in a leaderboard."""

    system: str
    value: float | None
    interval: Interval | None
    lead: Comparison | None
    """The test of the leader (a) against this system (b). The leader itself has none."""


class _Sample(NamedTuple):
    """One system's counts on one measure, with its value in each of the bootstrap's draws."""

    measure: Measure
    counts: Floats
    value: float
    draws: Floats
    left_out: Floats
    """The value without each document in turn."""

    @property
    def sizes(self) -> Floats:
        """How much each document has to score."""
        return np.asarray(abs(self.counts).sum(axis=1))


def estimate(
    scores: Scores, measures: Iterable[Asked], resampling: Resampling = DEFAULT
) -> dict[Asked, Estimate]:
    """Return each of these measures that was counted, with its interval."""
    parsed = {asked: Measure.parse(asked) for asked in measures}
    [samples] = _samples({"": scores}, parsed.values(), resampling).values()
    return {
        asked: _estimate(samples[measure], resampling)
        for asked, measure in parsed.items()
        if measure in samples
    }


def differences(
    a: Scores, b: Scores, measures: Iterable[Asked], resampling: Resampling = DEFAULT
) -> dict[Asked, Estimate]:
    """Return b minus a, with its paired interval, for each of these measures that both have."""
    parsed = {asked: Measure.parse(asked) for asked in measures}
    of_a, of_b = _samples({"a": a, "b": b}, parsed.values(), resampling).values()
    return {
        asked: _difference(of_a[measure], of_b[measure], resampling)
        for asked, measure in parsed.items()
        if measure in of_a and measure in of_b
    }


def compare_scores(
    systems: Mapping[str, Scores],
    measures: Sequence[Measure | str] | None = None,
    resampling: Resampling = DEFAULT,
    against: str | None = None,
) -> list[Comparison]:
    """Test every pair of systems, or `against` with each other one, on each measure that both have."""
    if against is not None and against not in systems:
        raise InputError(f"no system is called {against!r}", f"choose from {', '.join(systems)}")
    if measures is None:
        measures = [name for scores in systems.values() for name in scores.metric_names]
    samples = _samples(systems, [Measure.parse(measure) for measure in measures], resampling)
    if against is None:
        pairs = list(combinations(systems, 2))
    else:
        pairs = [(against, name) for name in systems if name != against]
    return _compared(samples, pairs, resampling)


def leaderboard(
    systems: Mapping[str, Scores], measure: Measure | str, resampling: Resampling = DEFAULT
) -> list[Standing]:
    """Return the systems that have this measure, best first, each tested against the leader."""
    measure = Measure.parse(measure)
    samples = _samples(systems, [measure], resampling)
    scored = {name: samples[name][measure] for name in systems if measure in samples[name]}
    ranked = sorted(scored, key=lambda name: -np.nan_to_num(scored[name].value, nan=-np.inf))
    comparisons = _compared(samples, [(ranked[0], name) for name in ranked[1:]], resampling)
    leads = {comparison.b: comparison for comparison in comparisons}
    return [Standing(name, *_estimate(scored[name], resampling), leads.get(name)) for name in ranked]


def holm(p_values: Sequence[float]) -> list[float]:
    """Return the p-values adjusted by Holm's method, which bounds the chance of any false rejection."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return list(np.minimum(adjusted, 1).tolist())


def _samples(
    systems: Mapping[str, Scores], measures: Collection[Measure], resampling: Resampling
) -> dict[str, dict[Measure, _Sample]]:
    """Bootstrap each system on each measure that it has. All share their draws, so any two are paired."""
    if len({(scores.fingerprint, scores.documents) for scores in systems.values()}) > 1:
        raise InputError("the systems were not scored on the same documents", "score them against one key")
    counted = {}
    for name, scores in systems.items():
        for measure in measures:
            counts = measure.counts(scores)
            if counts is not None and len(counts):
                counted[name, measure] = counts
    draws = bootstrap([(counts, measure.figure) for (_, measure), counts in counted.items()], resampling)

    samples: dict[str, dict[Measure, _Sample]] = {name: {} for name in systems}
    for ((name, measure), counts), drawn in zip(counted.items(), draws, strict=True):
        total = counts.sum(axis=0)
        value, left_out = float(measure.figure(total)), measure.figure(total - counts)
        samples[name][measure] = _Sample(measure, counts, value, drawn, left_out)
    return samples


def _estimate(sample: _Sample, resampling: Resampling) -> Estimate:
    found = interval(sample.value, sample.draws, sample.left_out, sample.sizes, resampling.confidence)
    if found is None:
        return Estimate(defined(sample.value), None)
    low, high = found
    least, most = sample.measure.definition.bounds
    return Estimate(defined(sample.value), (max(low, least), min(high, most)))


def _difference(a: _Sample, b: _Sample, resampling: Resampling) -> Estimate:
    delta = b.value - a.value
    found = interval(
        delta, b.draws - a.draws, b.left_out - a.left_out, a.sizes + b.sizes, resampling.confidence
    )
    return Estimate(defined(delta), found)


def _compared(
    samples: Mapping[str, Mapping[Measure, _Sample]], pairs: Iterable[tuple[str, str]], resampling: Resampling
) -> list[Comparison]:
    """Test these pairs of systems, and correct each measure's p-values for the number of its tests."""
    comparisons: list[Comparison] = []
    for a, b in pairs:
        shared = [
            (sample, samples[b][measure]) for measure, sample in samples[a].items() if measure in samples[b]
        ]
        comparisons += _tested(a, b, shared, resampling)
    for metric in {comparison.metric for comparison in comparisons}:
        places = [place for place, comparison in enumerate(comparisons) if comparison.metric == metric]
        corrected = _corrected([comparisons[place] for place in places], resampling)
        for place, comparison in zip(places, corrected, strict=True):
            comparisons[place] = comparison
    return comparisons


def _corrected(family: Sequence[Comparison], resampling: Resampling) -> list[Comparison]:
    """Return the comparisons on one measure with their adjusted p-values."""
    documents = family[0].wins + family[0].ties + family[0].losses
    needed = _documents_needed((1 - resampling.confidence) / len(family))
    note = None
    if documents < needed:
        note = f"too few documents to test {len(family)} pairs at once: that takes at least {needed}"
    adjusted = holm([comparison.p for comparison in family])
    return [
        structs.replace(comparison, p_adjusted=p, note=comparison.note or note)
        for comparison, p in zip(family, adjusted, strict=True)
    ]


class _Swaps:
    """The ways of swapping two systems' answers to some documents, on one measure."""

    def __init__(self, a: _Sample, b: _Sample, resampling: Resampling) -> None:
        self.a, self.b = a, b
        self.moved = b.counts - a.counts
        """The counts that pass from b to a when each document is swapped."""
        self.differing = self.moved[(abs(self.moved) > ROUNDING).any(axis=1)]
        self.exact: bool = 2 ** len(self.differing) <= resampling.resamples
        """Whether there are so few ways that all can be tried."""
        self._totals = a.counts.sum(axis=0), b.counts.sum(axis=0)

    def delta(self, moved: Floats) -> Floats:
        """Return b minus a once these summed counts have changed hands."""
        total_a, total_b = self._totals
        return self.b.measure.figure(total_b - moved) - self.a.measure.figure(total_a + moved)


def _tested(
    a: str, b: str, samples: Sequence[tuple[_Sample, _Sample]], resampling: Resampling
) -> Iterator[Comparison]:
    """Run the randomization test of two systems on each of their shared measures."""
    all_swaps = [_Swaps(of_a, of_b, resampling) for of_a, of_b in samples]
    drawn = iter(
        random_subsets([(swaps.moved, swaps.delta) for swaps in all_swaps if not swaps.exact], resampling)
    )
    for swaps in all_swaps:
        observed = swaps.b.value - swaps.a.value
        # What was observed counts as one of the random swaps, so that p is never 0.
        deltas = (
            swaps.delta(all_subsets(swaps.differing)) if swaps.exact else np.append(next(drawn), observed)
        )
        smaller = abs(deltas) < abs(observed) - ROUNDING  # an undefined delta is not smaller
        p = float(np.mean(~smaller))

        measure = swaps.a.measure
        gains = measure.figure(swaps.b.counts) - measure.figure(swaps.a.counts)
        wins, losses = int((gains > ROUNDING).sum()), int((gains < -ROUNDING).sum())
        difference = _difference(swaps.a, swaps.b, resampling)
        yield Comparison(
            a=a,
            b=b,
            metric=str(measure),
            score_a=defined(swaps.a.value),
            score_b=defined(swaps.b.value),
            delta=difference.value,
            interval=difference.interval,
            p=p,
            p_adjusted=p,
            exact=swaps.exact,
            wins=wins,
            ties=len(gains) - wins - losses,
            losses=losses,
            note=_too_few(len(gains), len(swaps.differing), 1 - resampling.confidence),
        )


def _documents_needed(level: float) -> int:
    """Return the fewest documents with which p can fall below the level.

    Of the 2^n ways to swap n documents, at least two are as extreme as the one observed.
    """
    return int(np.log2(2 / level)) + 1


def _too_few(documents: int, differing: int, level: float) -> str | None:
    needed = _documents_needed(level)
    if documents < needed:
        return (
            f"too few documents to test: p < {level:.2g} takes at least {needed}, and the key has {documents}"
        )
    if 0 < differing < needed:
        return f"too few documents differ to test: p < {level:.2g} takes at least {needed}"
    return None
