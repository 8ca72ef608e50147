"""The paired randomization test, and its correction for many comparisons.

If two systems were equally good, swapping their answers to any documents would be as likely as what was
observed. So p is the share of swaps that give a difference at least as large. Where systems have seeds, each
swap also gets a draw of the seeds' error.

The correction is the step-down max-T of Westfall and Young (1993). Every pair swaps the same documents, and a
difference is held against the largest that any pair shows by chance. This bounds the chance of any false
finding, whichever pair the reader then picks out, and costs little where the systems are much alike.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from harness.scorers.arrays import Floats, Ints
from harness.scorers.stats.resampling import ROUNDING, Resampling, all_subsets, random_subsets
from harness.scorers.stats.samples import Sample
from harness.scorers.stats.seeds import difference_errors, margin


class Significance(NamedTuple):
    """The outcome of one pair's test."""

    p: float
    p_adjusted: float
    exact: bool
    differing: int
    """The number of documents on which the two systems' counts differ."""


@dataclass(frozen=True)
class Family:
    """The pairs of systems that are tested on one measure, and so are corrected together."""

    samples: Mapping[str, Sample]
    pairs: Sequence[tuple[str, str]]
    resampling: Resampling

    @cached_property
    def counts(self) -> Floats:
        """All the systems' counts, side by side."""
        return np.hstack([sample.counts for sample in self.samples.values()])

    @cached_property
    def observed(self) -> Floats:
        """The size of each pair's difference."""
        return np.array([abs(self.samples[b].value - self.samples[a].value) for a, b in self.pairs])

    @cached_property
    def seed_errors(self) -> Floats:
        """Draws of the seeds' error in each pair's difference, with a column for each pair."""
        noises = {name: sample.seed_noise for name, sample in self.samples.items()}
        return np.column_stack(
            [difference_errors(noises[a], noises[b], self.resampling) for a, b in self.pairs]
        )

    @cached_property
    def differing(self) -> Ints:
        """The documents on which the counts of any pair differ. Swapping the others changes nothing."""
        differs = [abs(self.samples[b].counts - self.samples[a].counts) > ROUNDING for a, b in self.pairs]
        return np.flatnonzero(np.hstack(differs).any(axis=1))

    def only(self, pair: tuple[str, str]) -> "Family":
        """Return the family of just this pair."""
        return Family({name: self.samples[name] for name in pair}, [pair], self.resampling)

    @property
    def is_enumerable(self) -> bool:
        """Whether there are so few ways to swap that all can be tried, and no seeds to draw."""
        return bool(2 ** len(self.differing) <= self.resampling.resamples) and not self.seed_errors.any()

    def swapped(self, totals: Floats) -> Floats:
        """Return each pair's difference once the documents with these summed `counts` have changed hands."""
        given_up = dict(zip(self.samples, np.split(totals, len(self.samples), axis=-1), strict=True))
        differences = []
        for name_a, name_b in self.pairs:
            a, b = self.samples[name_a], self.samples[name_b]
            moved = given_up[name_b] - given_up[name_a]
            differences.append(b.measure.macro(b.totals - moved) - a.measure.macro(a.totals + moved))
        return np.column_stack(differences)

    def all_swaps(self) -> Floats:
        """Return each pair's difference under every way to swap the documents."""
        design = next(iter(self.samples.values())).design
        return self.swapped(all_subsets(self.counts, self.differing, design))


def randomization_tests(families: Sequence[Family], resampling: Resampling) -> list[list[Significance]]:
    """Test each pair of each family. The families are of one key, so they can share their random swaps."""
    if not families:
        return []
    design = next(iter(families[0].samples.values())).design
    too_large = [(family.counts, family.swapped) for family in families if not family.is_enumerable]
    drawn = iter(random_subsets(too_large, design, resampling))
    return [
        _tested(family, family.all_swaps() if family.is_enumerable else next(drawn)) for family in families
    ]


def _tested(family: Family, swaps: Floats) -> list[Significance]:
    """Return the outcome for each pair, given a row of the pairs' differences for each swap."""
    # A difference has to survive the choice of documents by itself too, so the seeds never shrink a swap's.
    by_chance = np.maximum(abs(swaps), abs(swaps + family.seed_errors))
    if not family.is_enumerable:
        by_chance = np.vstack([by_chance, family.observed])  # what was observed counts too, so p is never 0
    margins = _margins(swaps, family.seed_errors, family.resampling.confidence)
    corrected = max_t(family.observed, by_chance, margins)
    outcomes = []
    for place, pair in enumerate(family.pairs):
        alone = family.only(pair)
        exact = alone.is_enumerable
        p = _share_as_large(abs(alone.all_swaps()) if exact else by_chance[:, place], family.observed[place])
        adjusted = max(p, corrected[place]) if len(family.pairs) > 1 else p
        outcomes.append(Significance(p, adjusted, exact, len(alone.differing)))
    return outcomes


def _margins(swaps: Floats, seed_errors: Floats, confidence: float) -> Floats:
    """Return about how large a difference each pair needs, to be significant when it is tested alone."""
    spreads = np.sqrt((np.where(np.isfinite(swaps), swaps, 0) ** 2).mean(axis=0))
    of_documents = NormalDist().inv_cdf((1 + confidence) / 2) * spreads
    return np.asarray(np.hypot(of_documents, [margin(errors, confidence) for errors in seed_errors.T]))


def max_t(observed: Floats, by_chance: Floats, margins: Floats) -> list[float]:
    """Return each pair's p-value, adjusted for the others.

    Args:
        observed: The size of each pair's difference.
        by_chance: The sizes that chance gives, with a row for each draw and a column for each pair.
        margins: The unit of each pair's sizes, so that a noisy pair does not drown out a steady one.
    """
    testable = np.flatnonzero(np.isfinite(observed) & (margins > ROUNDING))
    strongest_first = testable[np.argsort(-observed[testable] / margins[testable], kind="stable")]
    adjusted = np.ones(len(observed))
    # Each pair is held against itself and the weaker pairs, since the stronger ones are settled before it.
    largest = np.zeros(len(by_chance))
    for pair in strongest_first[::-1]:
        largest = np.maximum(largest, by_chance[:, pair] / margins[pair])
        adjusted[pair] = _share_as_large(largest, observed[pair] / margins[pair])
    adjusted[strongest_first] = np.maximum.accumulate(adjusted[strongest_first])
    return list(adjusted.tolist())


def _share_as_large(by_chance: Floats, observed: float) -> float:
    is_smaller = by_chance < observed - ROUNDING  # an undefined difference is not smaller
    return float(np.mean(~is_smaller))


def documents_needed(level: float) -> int:
    """Return the fewest documents with which p can fall below the level.

    Of the 2^n ways to swap n documents, at least two are as extreme as the one observed.
    """
    return int(np.log2(2 / level)) + 1
