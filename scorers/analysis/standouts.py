"""The few slices of links that say most about a response's errors, or about a change in them.

A slice is the links of one group, such as the possessives, or of two at once, such as the possessives in
conversation. By count the largest slice would always lead, and by rate a tiny one. So slices are ranked as a
regression tree ranks its splits, by how much of the variation among links they account for. The links of the
best are then set aside, so that the next one tells something new.

The choice describes these documents. It is not a test of significance.
"""

from collections.abc import Iterator
from itertools import product
from math import inf, prod
from typing import NamedTuple

import numpy as np

from harness.scorers.analysis.links import LINK_ERRORS, LinkError, Links
from harness.scorers.analysis.rates import Rate, RateChange
from harness.scorers.analysis.slices import UNKNOWN, Grouping
from harness.scorers.arrays import Bools, Floats

STANDOUTS = 3
LEAST_STRENGTH = 0.1
"""A slice is left out if it accounts for less than this share of what the strongest does."""
CROSSING_PENALTY = 0.8
"""Of the many crossings and documents one will lead by chance, so it must beat a plain group clearly."""
SYMPTOM_PENALTY = 0.4
"""When a response changes, its own links move between some groups, which then show the change's effect."""
WIDEST_RUN = 0.5
"""A run of bands, such as chains of up to 10 mentions, points at nothing if it has most of the links."""
LEAST_IN_A_DOCUMENT = 10
"""A document is named only if so many of its links changed, since a short one changes whole by chance."""

Slice = tuple[tuple[Grouping, str], ...]
"""The groups that a link must be in, each with its grouping."""

_Crossings = dict[tuple[Grouping, ...], float]
"""The groupings and pairs of groupings to search, each with a weight on the strength of its slices."""

_ANAPHORS: tuple[Grouping, ...] = ("pronoun_type", "kind")
_SET_BY_RESPONSE: tuple[Grouping, ...] = ("pair", "distance", "chain_length")
_SETTINGS: tuple[Grouping, ...] = ("distance", "genre", "dataset")


class Standout(NamedTuple):
    """A slice in which a response loses much."""

    error: LinkError
    slice: Slice
    rate: Rate
    elsewhere: Rate
    """The same rate among all the other links."""


class Shift(NamedTuple):
    """A slice in which a rate changed much."""

    error: LinkError
    slice: Slice
    change: RateChange
    broken: int
    fixed: int


class _Candidate(NamedTuple):
    strength: float
    error: LinkError
    slice: Slice


def worst_slices(links: Links) -> list[Standout]:
    """Return the slices whose links fail most beyond what their number would explain."""
    crossings = dict.fromkeys(_plain_groupings(links), 1.0)
    candidates = [
        candidate
        for error in LINK_ERRORS
        for candidate in _strongest(links, error, links.rows.failed.astype(np.float64), crossings)
    ]
    # Links that are often missed are often wrong too, so a grouping speaks once, through its strongest slice.
    strongest: dict[Grouping, _Candidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.strength):
        [(by, _)] = candidate.slice
        strongest.setdefault(by, candidate)
    standouts = []
    for _, error, chosen in _best(list(strongest.values())):
        side, inside = links.open_to(error), _members(links, chosen)
        standouts.append(Standout(error, chosen, _rate(links, side & inside), _rate(links, side & ~inside)))
    return [found for found in standouts if (found.rate.value or 0) >= (found.elsewhere.value or 0)]


def largest_shifts(old: Links, new: Links, fixed: Bools, broken: Bools) -> list[Shift]:
    """Return the slices that got most worse or better. `fixed` flags old's links, and `broken` new's."""
    both = old.plus(new)
    worsening = np.concatenate([-fixed.astype(np.float64), broken.astype(np.float64)])

    def shift(error: LinkError, chosen: Slice) -> Shift:
        before, after = (links.open_to(error) & _members(links, chosen) for links in (old, new))
        change = RateChange(_rate(old, before), _rate(new, after))
        return Shift(error, chosen, change, int(broken[after].sum()), int(fixed[before].sum()))

    candidates = []
    for error in LINK_ERRORS:
        crossings = _crossings_for_changes(both, error)
        for direction in (1, -1):
            for candidate in _strongest(both, error, direction * worsening, crossings):
                found = shift(error, candidate.slice)
                # A response that makes fewer links has fewer wrong ones, and need be no better for it.
                rise = (found.change.new.value or 0) - (found.change.old.value or 0)
                rate_agrees = found.change.new.links and direction * rise > 0
                if rate_agrees and direction * (found.broken - found.fixed) > 0:
                    candidates.append(candidate)
    return [shift(error, chosen) for _, error, chosen in _best(candidates)]


def _plain_groupings(links: Links) -> list[tuple[Grouping, ...]]:
    """Return each grouping alone. Ties go to the first, and "possessive" says more than "pronoun"."""
    return [(by,) for by in dict.fromkeys([*_ANAPHORS, *links.groups])]


def _crossings_for_changes(links: Links, error: LinkError) -> _Crossings:
    """Return each grouping, the documents, and each anaphor in each setting, weighted so that causes lead."""
    crossings = dict.fromkeys(_plain_groupings(links), 1.0)
    crossings[("document",)] = CROSSING_PENALTY
    for anaphor, setting in product(_ANAPHORS, _SETTINGS):
        if setting in links.groups:
            crossings[anaphor, setting] = CROSSING_PENALTY
    for crossing in crossings:
        if error == "wrong" and crossing[-1] in _SET_BY_RESPONSE:
            crossings[crossing] *= SYMPTOM_PENALTY
    return crossings


def _best(candidates: list[_Candidate]) -> list[_Candidate]:
    ranked = sorted(candidates, key=lambda candidate: -candidate.strength)[:STANDOUTS]
    return [candidate for candidate in ranked if candidate.strength >= LEAST_STRENGTH * ranked[0].strength]


def _strongest(links: Links, error: LinkError, values: Floats, crossings: _Crossings) -> Iterator[_Candidate]:
    """Yield the slices of one side's links in which the values are highest, each chosen among the rest."""
    remaining, ceiling = links.open_to(error), inf
    for _ in range(STANDOUTS):
        candidates = [
            candidate._replace(strength=weight * candidate.strength)
            for crossing, weight in crossings.items()
            for candidate in _candidates(links, error, remaining, values, crossing)
        ]
        if not candidates:
            return
        best = max(candidates, key=lambda candidate: candidate.strength)
        ceiling = min(ceiling, best.strength)  # so that no slice ranks above one that was chosen before it
        yield best._replace(strength=ceiling)
        remaining = remaining & ~_members(links, best.slice)


def _candidates(
    links: Links, error: LinkError, rows: Bools, values: Floats, crossing: tuple[Grouping, ...]
) -> Iterator[_Candidate]:
    """Yield the slices of one grouping, or of a crossing of two, whose values are above 0 and the mean."""
    groups = [links.groups_and_documents[by] for by in crossing]
    shape = [len(found.names) for found in groups]
    cells = np.ravel_multi_index([found.numbers[rows] for found in groups], shape)
    sizes = np.bincount(cells, minlength=prod(shape)).reshape(shape)
    sums = np.bincount(cells, values[rows], minlength=prod(shape)).reshape(shape)
    whole = float(sums.sum())
    for chosen in product(*(found.choices().items() for found in groups)):
        names = [name for name, _ in chosen]
        block = tuple(slice(places.start, places.stop) for _, places in chosen)
        size, total = int(sizes[block].sum()), float(sums[block].sum())
        if total <= 0 or total * len(cells) <= size * whole or UNKNOWN in names:
            continue
        if "document" in crossing and total < LEAST_IN_A_DOCUMENT:
            continue
        share = size / len(cells)
        if share > WIDEST_RUN and any(len(places) > 1 for _, places in chosen):
            continue
        above_mean = (total - share * whole) ** 2 / (size * (1 - share))
        above_zero = total**2 / size  # a slice that stays as it was is no news, however the rest moves
        strength = min(above_mean, above_zero)
        yield _Candidate(round(strength, 9), error, tuple(zip(crossing, names, strict=True)))


def _members(links: Links, chosen: Slice) -> Bools:
    return np.asarray(np.all([links.groups_and_documents[by].having(name) for by, name in chosen], axis=0))


def _rate(links: Links, rows: Bools) -> Rate:
    return Rate(int(links.rows.failed[rows].sum()), int(rows.sum()))
