"""Confidence intervals and significance tests, with the document as the unit of sampling.

An interval comes from the bootstrap, in `samples.py`, and a p-value from the paired randomization test, in
`randomization.py`. Both need only each document's counts.
"""

from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import TypeVar

from msgspec import Struct

from harness.scorers.measures import Measure, defined
from harness.scorers.scores import Scores
from harness.scorers.stats.randomization import Family, Significance, documents_needed, randomization_tests
from harness.scorers.stats.resampling import DEFAULT as DEFAULT
from harness.scorers.stats.resampling import ROUNDING as ROUNDING
from harness.scorers.stats.resampling import Interval
from harness.scorers.stats.resampling import Resampling as Resampling
from harness.scorers.stats.samples import Estimate as Estimate
from harness.scorers.stats.samples import Sample, difference_estimate, draw_samples

Asked = TypeVar("Asked", bound=Measure | str)
"""A measure or its name. Results are keyed by whichever was given."""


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
    """The p-value corrected by the max-T method, over the pairs that were compared on this measure."""
    exact: bool
    """Whether p counts every way of swapping the two systems' documents."""
    wins: int
    """The number of documents on which b scores higher, with each system's seeds taken together."""
    ties: int
    losses: int
    note: str | None
    """The reason why the test could not have found a difference, if there is one."""


def differences(
    a: Scores, b: Scores, measures: Iterable[Asked], resampling: Resampling = DEFAULT
) -> dict[Asked, Estimate]:
    """Return b minus a, with its paired interval, for each of these measures that both have."""
    parsed = {asked: Measure.parse(asked) for asked in measures}
    samples = draw_samples({"a": [a], "b": [b]}, parsed.values(), resampling)
    return {
        asked: difference_estimate(samples[measure]["a"], samples[measure]["b"], resampling)
        for asked, measure in parsed.items()
        if len(samples.get(measure, ())) == 2
    }


def compare_samples(
    samples: Mapping[Measure, Mapping[str, Sample]], resampling: Resampling, against: str | None = None
) -> list[Comparison]:
    """Test every pair of systems, or `against` with each other one, on each measure that both have."""
    families = []
    for systems in samples.values():
        if against is None:
            pairs = list(combinations(systems, 2))
        else:
            pairs = [(against, name) for name in systems if name != against and against in systems]
        if pairs:
            families.append(Family(systems, pairs, resampling))
    return [
        _comparison(family.samples, pair, outcome, resampling)
        for family, outcomes in zip(families, randomization_tests(families, resampling), strict=True)
        for pair, outcome in zip(family.pairs, outcomes, strict=True)
    ]


def _comparison(
    samples: Mapping[str, Sample], pair: tuple[str, str], outcome: Significance, resampling: Resampling
) -> Comparison:
    name_a, name_b = pair
    a, b = samples[name_a], samples[name_b]
    gains = b.measure.figure(b.counts) - a.measure.figure(a.counts)
    wins, losses = int((gains > ROUNDING).sum()), int((gains < -ROUNDING).sum())
    difference = difference_estimate(a, b, resampling)
    return Comparison(
        a=name_a,
        b=name_b,
        metric=str(a.measure),
        score_a=defined(a.value),
        score_b=defined(b.value),
        delta=difference.value,
        interval=difference.interval,
        p=outcome.p,
        p_adjusted=outcome.p_adjusted,
        exact=outcome.exact,
        wins=wins,
        ties=len(gains) - wins - losses,
        losses=losses,
        note=_too_few(len(gains), outcome.differing, 1 - resampling.confidence),
    )


def _too_few(documents: int, differing: int, level: float) -> str | None:
    needed = documents_needed(level)
    if documents < needed:
        return (
            f"too few documents to test: p < {level:.2g} takes at least {needed}, and the key has {documents}"
        )
    if 0 < differing < needed:
        return f"too few documents differ to test: p < {level:.2g} takes at least {needed}"
    return None
