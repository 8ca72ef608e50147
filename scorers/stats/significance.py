"""Whether a difference is real: bootstrap intervals and paired randomization tests over documents."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
from msgspec import Struct, structs

from corefio import InputError
from harness.scorers.arrays import Floats
from harness.scorers.measures import counts_of, defined, figure, headline_measures, split_measure
from harness.scorers.scores import Scores
from harness.scorers.stats.resampling import (
    Interval,
    Statistic,
    all_subsets,
    bootstrap,
    interval,
    random_subsets,
)
from harness.scorers.stats.resampling import Resampling as Resampling

DEFAULT = Resampling()
ROUNDING = 1e-9
"""Figures or counts that are this close are equal."""


class Estimate(NamedTuple):
    value: float | None
    interval: Interval | None
    """None if fewer than two documents have anything to score."""


class Comparison(Struct, frozen=True, kw_only=True):
    a: str
    b: str
    metric: str
    score_a: float | None
    score_b: float | None
    delta: float | None
    """b minus a."""
    interval: Interval | None
    p: float
    """Two-sided, and not corrected."""
    p_adjusted: float
    """By Holm's method, over the pairs compared on this metric."""
    exact: bool
    """Whether p counts every way of swapping the two systems' documents."""
    wins: int
    """The documents on which b scores higher."""
    ties: int
    losses: int
    note: str | None


class Standing(NamedTuple):
    system: str
    value: float | None
    interval: Interval | None
    lead: Comparison | None
    """The leader (a) against this system (b)."""


class _Sample(NamedTuple):
    """One system on one measure."""

    measure: str
    counts: Floats
    value: float
    draws: Floats
    left_out: Floats
    """The value without each document in turn."""

    @property
    def sizes(self) -> Floats:
        return np.asarray(abs(self.counts).sum(axis=1))


def estimate(
    scores: Scores, measures: Iterable[str], resampling: Resampling = DEFAULT
) -> dict[str, Estimate]:
    """Each of these measures that was counted, with its interval."""
    samples = _samples({"": scores}, list(measures), resampling)
    return {measure: _estimate(sample, resampling) for (_, measure), sample in samples.items()}


def differences(
    a: Scores, b: Scores, measures: Sequence[str], resampling: Resampling = DEFAULT
) -> dict[str, Estimate]:
    """b minus a, with its paired interval, for each of these measures that both have."""
    samples = _samples({"a": a, "b": b}, measures, resampling)
    return {
        measure: _difference(samples["a", measure], samples["b", measure], resampling)
        for measure in measures
        if ("a", measure) in samples and ("b", measure) in samples
    }


def compare_scores(
    systems: Mapping[str, Scores],
    measures: Sequence[str] | None = None,
    resampling: Resampling = DEFAULT,
    against: str | None = None,
) -> list[Comparison]:
    """Every pair of systems, or `against` with each other one, on each measure that both have."""
    if against is not None and against not in systems:
        raise InputError(f"no system is called {against!r}", f"choose from {', '.join(systems)}")
    if measures is None:
        measures = list(dict.fromkeys(name for one in systems.values() for name in headline_measures(one)))
    return _compared(_samples(systems, measures, resampling), list(systems), measures, resampling, against)


def leaderboard(
    systems: Mapping[str, Scores], measure: str, resampling: Resampling = DEFAULT
) -> list[Standing]:
    """The systems that have this measure, best first."""
    samples = _samples(systems, [measure], resampling)
    ranked = sorted(samples, key=lambda own: -np.nan_to_num(samples[own].value, nan=-np.inf))
    names = [name for name, _ in ranked]
    leads = {
        found.b: found for found in _compared(samples, names, [measure], resampling, next(iter(names), None))
    }
    return [Standing(name, *_estimate(samples[name, measure], resampling), leads.get(name)) for name in names]


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted so that the chance of any false rejection among them stays at the chosen level."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return list(np.minimum(adjusted, 1).tolist())


def _samples(
    systems: Mapping[str, Scores], measures: Sequence[str], resampling: Resampling
) -> dict[tuple[str, str], _Sample]:
    """By system and measure. All share their draws, so any two are paired."""
    if len({(scores.fingerprint, scores.documents) for scores in systems.values()}) > 1:
        raise InputError("the systems were not scored on the same documents", "score them against one key")
    statistics: dict[tuple[str, str], Statistic] = {
        (name, measure): (counts, partial(figure, measure))
        for name, scores in systems.items()
        for measure in measures
        if (counts := counts_of(scores, measure)) is not None and len(counts)
    }
    draws = bootstrap(list(statistics.values()), resampling)
    return {
        own: _Sample(
            own[1], counts, float(score(counts.sum(axis=0))), drawn, score(counts.sum(axis=0) - counts)
        )
        for (own, (counts, score)), drawn in zip(statistics.items(), draws, strict=True)
    }


def _estimate(sample: _Sample, resampling: Resampling) -> Estimate:
    found = interval(sample.value, sample.draws, sample.left_out, sample.sizes, resampling.confidence)
    field = split_measure(sample.measure)[1]
    least, most = -np.inf if field == "value" else 0.0, np.inf if field == "ratio" else 100.0
    return Estimate(defined(sample.value), found and (max(found[0], least), min(found[1], most)))


def _difference(a: _Sample, b: _Sample, resampling: Resampling) -> Estimate:
    delta = b.value - a.value
    found = interval(
        delta, b.draws - a.draws, b.left_out - a.left_out, a.sizes + b.sizes, resampling.confidence
    )
    return Estimate(defined(delta), found)


def _compared(
    samples: Mapping[tuple[str, str], _Sample],
    names: Sequence[str],
    measures: Sequence[str],
    resampling: Resampling,
    against: str | None,
) -> list[Comparison]:
    pairs = combinations(names, 2) if against is None else ((against, b) for b in names if b != against)
    found: list[Comparison] = []
    for a, b in pairs:
        shared = [(samples[a, m], samples[b, m]) for m in measures if (a, m) in samples and (b, m) in samples]
        found += _tested(a, b, shared, resampling)
    for measure in measures:
        family = [place for place, comparison in enumerate(found) if comparison.metric == measure]
        for place, comparison in zip(
            family, _corrected([found[at] for at in family], resampling), strict=True
        ):
            found[place] = comparison
    return found


def _corrected(family: Sequence[Comparison], resampling: Resampling) -> list[Comparison]:
    if not family:
        return []
    needed, note = _documents_needed((1 - resampling.confidence) / len(family)), None
    if family[0].wins + family[0].ties + family[0].losses < needed:
        note = f"too few documents to test {len(family)} pairs at once: that takes at least {needed}"
    return [
        structs.replace(own, p_adjusted=adjusted, note=own.note or note)
        for own, adjusted in zip(family, holm([own.p for own in family]), strict=True)
    ]


def _tested(
    a: str, b: str, samples: Sequence[tuple[_Sample, _Sample]], resampling: Resampling
) -> Iterable[Comparison]:
    """If the systems were equally good, swapping their answers to any documents would be as likely."""
    swaps: list[Statistic] = [
        (
            two.counts - one.counts,
            partial(_swapped, one.measure, one.counts.sum(axis=0), two.counts.sum(axis=0)),
        )
        for one, two in samples
    ]
    differing = [(abs(moved) > ROUNDING).any(axis=1) for moved, _ in swaps]
    exact = [2 ** int(rows.sum()) <= resampling.resamples for rows in differing]
    drawn = iter(
        random_subsets([swap for swap, few in zip(swaps, exact, strict=True) if not few], resampling)
    )
    for (one, two), (moved, swapped), rows, few in zip(samples, swaps, differing, exact, strict=True):
        delta, found = _difference(one, two, resampling)
        # What was observed counts as one of the random swaps, so that p is never 0.
        deltas = swapped(all_subsets(moved[rows])) if few else np.append(next(drawn), two.value - one.value)
        p = float(np.mean(~(abs(deltas) < abs(two.value - one.value) - ROUNDING)))
        gains = figure(two.measure, two.counts) - figure(one.measure, one.counts)
        wins, losses = int((gains > ROUNDING).sum()), int((gains < -ROUNDING).sum())
        yield Comparison(
            a=a,
            b=b,
            metric=one.measure,
            score_a=defined(one.value),
            score_b=defined(two.value),
            delta=delta,
            interval=found,
            p=p,
            p_adjusted=p,
            exact=few,
            wins=wins,
            ties=len(gains) - wins - losses,
            losses=losses,
            note=_too_few(len(gains), int(rows.sum()), 1 - resampling.confidence),
        )


def _swapped(measure: str, a: Floats, b: Floats, moved: Floats) -> Floats:
    return figure(measure, b - moved) - figure(measure, a + moved)


def _documents_needed(level: float) -> int:
    """For p to fall below the level: of the 2^n ways to swap n documents, two are as extreme as any."""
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
