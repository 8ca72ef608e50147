"""Error rates: the share of the key's links that are missed, and of the response's that are wrong.

Over all links, these are 100 less MUC's recall and 100 less its precision. Intervals come from resampling
documents, as they do for scores, since the links of one document tend to fail together. A few documents can
agree by chance, so no interval is narrower than it would be if the links failed independently.
"""

from math import sqrt
from statistics import NormalDist
from typing import NamedTuple, TypeVar

import numpy as np
from msgspec import Struct

from harness.scorers.analysis.links import LINK_ERRORS, LinkError, Links
from harness.scorers.analysis.slices import Grouping, Groups
from harness.scorers.arrays import Floats
from harness.scorers.stats.resampling import Design, Interval, Resampling, bootstrap, interval

T = TypeVar("T")

RESAMPLING = Resampling(resamples=2000)
"""A table has many rates and tests none of them, so fewer draws serve than for a comparison of scores."""


class Rate(Struct, frozen=True):
    """How many of some links fail."""

    errors: int
    links: int
    interval: Interval | None = None
    """The 95% interval of `value`. There is none unless two documents have such links."""

    @property
    def value(self) -> float | None:
        """The percentage of the links that fail, or None if there are no links."""
        return 100 * self.errors / self.links if self.links else None


class RateChange(Struct, frozen=True):
    """One rate in an old and a new response."""

    old: Rate
    new: Rate
    interval: Interval | None = None
    """The paired 95% interval of `value`."""

    @property
    def value(self) -> float | None:
        """The points by which the rate rose, or None if either response has no such links."""
        if self.old.value is None or self.new.value is None:
            return None
        return self.new.value - self.old.value


RateRow = dict[LinkError, Rate]
ChangeRow = dict[LinkError, RateChange]


class Rates(NamedTuple):
    """The rates of missed and wrong links, over all links and in each group of each grouping."""

    overall: RateRow
    by: dict[Grouping, dict[str, RateRow]]


class RateChanges(NamedTuple):
    """The change in each of the `Rates`."""

    overall: ChangeRow
    by: dict[Grouping, dict[str, ChangeRow]]


def rates_of(links: Links) -> Rates:
    """Return all the rates of one response."""
    counts = _counts(links)
    intervals = _intervals([counts])
    rates = [Rate(*total, found) for total, found in zip(_totals(counts), intervals, strict=True)]
    return Rates(*_arranged(rates, links))


def changes_between(old: Links, new: Links) -> RateChanges:
    """Return how each rate changed between two responses to one key."""
    before, after = _counts(old), _counts(new)
    changes = [
        RateChange(Rate(*was), Rate(*now), found)
        for was, now, found in zip(_totals(before), _totals(after), _intervals([before, after]), strict=True)
    ]
    return RateChanges(*_arranged(changes, new))


def _counts(links: Links) -> Floats:
    """Return the errors and the links (axis 2) of each document (axis 0) for each rate (axis 1).

    The rates are missed and then wrong, first of all links and then of each group of each grouping.
    """
    rows, documents = links.rows, len(links.texts)
    everything = Groups(("all",), np.zeros(len(rows.document), np.int64))
    blocks = []
    for names, numbers, _ in (everything, *links.groups.values()):
        width = 2 * len(names)
        cells = rows.document * width + 2 * numbers + ~rows.in_key
        totals = [np.bincount(chosen, minlength=documents * width) for chosen in (cells[rows.failed], cells)]
        blocks.append(np.stack(totals, axis=-1).reshape(documents, width, 2))
    return np.concatenate(blocks, axis=1).astype(np.float64)


def _arranged(
    values: list[T], links: Links
) -> tuple[dict[LinkError, T], dict[Grouping, dict[str, dict[LinkError, T]]]]:
    """Return a value for each rate, given in the order of `_counts`, under its grouping, group and error."""
    remaining = iter(values)

    def row() -> dict[LinkError, T]:
        return {error: next(remaining) for error in LINK_ERRORS}

    return row(), {by: {name: row() for name in groups.names} for by, groups in links.groups.items()}


def _totals(counts: Floats) -> list[tuple[int, int]]:
    return [(int(errors), int(links)) for errors, links in counts.sum(axis=0).tolist()]


def _intervals(responses: list[Floats]) -> list[Interval | None]:
    """Return the interval of each rate of one response or, given two, of the second's less the first's."""
    documents, rates, _ = responses[0].shape

    def figures(totals: Floats) -> Floats:
        totals = totals.reshape(-1, len(responses), rates, 2)
        with np.errstate(invalid="ignore"):  # a rate with no links is NaN, which `interval` passes over
            shares = 100 * totals[..., 0] / totals[..., 1]
        return np.asarray(shares[:, 0] if len(responses) == 1 else shares[:, 1] - shares[:, 0])

    counts = np.stack(responses, axis=1).reshape(documents, -1)
    total = counts.sum(axis=0)
    [values], left_out = figures(total), figures(total - counts)
    pooled = Design(strata=[np.arange(documents)], parts=[np.arange(documents)])
    [draws] = bootstrap([(counts, figures)], pooled, RESAMPLING)
    sizes = np.sum(responses, axis=0)[..., 1]
    fewest_links = np.min([response[..., 1].sum(axis=0) for response in responses], axis=0).tolist()
    is_change = len(responses) == 2
    intervals: list[Interval | None] = []
    for rate, value in enumerate(values.tolist()):
        found = interval(
            value, draws[:, rate], left_out[:, rate], sizes[:, rate], pooled, RESAMPLING.confidence
        )
        intervals.append(found and _widened(found, value, fewest_links[rate], is_change))
    return intervals


def _widened(resampled: Interval, value: float, links: float, is_change: bool) -> Interval:
    """Return the interval widened to that of independent links, and cut to the values that are possible."""
    # A change of so many points takes at least that share of the links to change.
    low, high = _wilson_interval(abs(value), links)
    if value < 0:
        low, high = -high, -low
    elif value == 0 and is_change:
        low = -high
    least = -100.0 if is_change else 0.0
    return max(min(resampled[0], low), least), min(max(resampled[1], high), 100.0)


def _wilson_interval(percentage: float, links: float) -> Interval:
    """Return Wilson's score interval for a percentage of so many independent links."""
    z = NormalDist().inv_cdf((1 + RESAMPLING.confidence) / 2)
    share, weight = percentage / 100, z**2 / links
    centre = (share + weight / 2) / (1 + weight)
    margin = sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return 100 * (centre - margin), 100 * (centre + margin)
