"""Which system is best on a measure, by how much, and which differences are real.

Commands, reports and pages all show a `Ranking` and conclude nothing themselves, so they cannot disagree.
Every pair of systems is tested, and not only the leader's pairs, since the data chose the leader.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf, isnan, nan
from typing import NamedTuple

from msgspec import structs

from corefio import InputError
from harness.scorers.measures import Measure
from harness.scorers.metrics import MAIN_METRICS
from harness.scorers.scores import Scores
from harness.scorers.stats.randomization import documents_needed
from harness.scorers.stats.resampling import DEFAULT, ROUNDING, Interval, Resampling
from harness.scorers.stats.samples import Sample, Seeds, draw_samples, score_estimate
from harness.scorers.stats.seeds import seed_deviation
from harness.scorers.stats.significance import Comparison, compare_samples

ScoresBySystem = Mapping[str, Scores | Seeds]
"""Each system's scores, or a list with the scores of each of its seeds."""


class SystemScore(NamedTuple):
    """A system's figure on one measure. Its fields are those of the JSON output."""

    value: float | None
    """The mean of the seeds' scores."""
    interval: Interval | None
    sd: float | None
    """The sample standard deviation of the seeds' scores. It is None for a single seed."""
    seeds: int


@dataclass(frozen=True)
class Ranking:
    """The systems that have one measure, with a test of each pair. `verdict_on` sums it up."""

    measure: Measure
    scores: Mapping[str, SystemScore]
    """Each system's figure, in the order in which the systems were given."""
    comparisons: list[Comparison]
    undefined: frozenset[str]
    """The systems whose figure has nothing to divide by. Programs get the official 0, and readers n/a."""
    documents: int
    instances: int | None
    """The number of the key's pronouns that the measure scores. Other measures have None."""
    confidence: float
    macro: bool
    """Whether the figures are macro-averages over datasets."""
    against: str | None
    """The system that each other one was tested against, unless all pairs were."""

    @property
    def order(self) -> list[str]:
        """The systems from best to worst. Those without a figure come last."""
        return sorted(self.scores, key=lambda system: -self._merit(system))

    @property
    def best(self) -> list[str]:
        """The leader and any system that is level with it. It is empty if no system has a figure."""
        top = max(map(self._merit, self.scores))
        return [system for system in self.scores if top - self._merit(system) <= ROUNDING]

    @property
    def is_testable(self) -> bool:
        """Whether the key has enough documents for any difference to be significant."""
        return self.documents >= documents_needed(1 - self.confidence)

    def value(self, system: str) -> float | None:
        """Return the system's figure as readers should see it, which is None if it is undefined."""
        return None if system in self.undefined else self.scores[system].value

    def between(self, a: str, b: str) -> Comparison | None:
        """Return the test of b against a, as readers should see it, or None if there is none."""
        for pair in self.comparisons:
            if {pair.a, pair.b} == {a, b}:
                return self.shown(pair if pair.a == a else _reversed(pair))
        return None

    def shown(self, pair: Comparison) -> Comparison:
        """Return one of the comparisons, without its difference if either system's figure is undefined."""
        return structs.replace(pair, delta=None, interval=None) if self.undefined & {pair.a, pair.b} else pair

    def clearly_better(self, a: str, b: str) -> str | None:
        """Return the one of two systems that is significantly better, or None if neither is."""
        pair = self.between(a, b)
        if pair is None or not pair.delta or pair.note or pair.p_adjusted >= 1 - self.confidence:
            return None
        # Ratios on either side of 1 may differ clearly, and yet be equally far from it.
        if abs(self._merit(a) - self._merit(b)) < abs(pair.delta) - ROUNDING:
            return None
        return max(a, b, key=self._merit)

    def _merit(self, system: str) -> float:
        value = self.value(system)
        if value is None:
            return -inf
        return value if self.measure.definition.higher_is_better else -abs(value - 1)  # a bias is best at 1


class ByDataset(NamedTuple):
    """Systems against datasets, on one measure."""

    datasets: dict[str, Ranking]
    macro: Ranking


def rank(
    systems: ScoresBySystem,
    measures: Iterable[Measure | str],
    resampling: Resampling = DEFAULT,
    *,
    against: str | None = None,
    macro: bool = False,
) -> dict[str, Ranking]:
    """Return a ranking for each of these measures that any system has, under the measure's name.

    Args:
        systems: The systems to compare. The p-values allow for their number, so give all that were tried.
        measures: The measures, or their names.
        resampling: The number of resamples, their seed and the confidence level.
        against: A baseline that was chosen beforehand. Only its pairs are then tested.
        macro: Whether to rank by the mean of the datasets' scores, and not by the pooled score.

    Raises:
        InputError: If the systems were scored on different documents, or none is called `against`.
    """
    if against is not None and against not in systems:
        raise InputError(f"no system is called {against!r}", f"choose from {', '.join(systems)}")
    seeds = seeds_of(systems)
    samples = draw_samples(seeds, dict.fromkeys(map(Measure.parse, measures)), resampling, macro=macro)
    comparisons = compare_samples(samples, resampling, against)
    rankings = {}
    for measure, of_systems in samples.items():
        first = next(iter(of_systems.values()))
        undefined = (name for name in of_systems if all(is_undefined(own, measure) for own in seeds[name]))
        rankings[str(measure)] = Ranking(
            measure=measure,
            scores={name: _score(sample, resampling) for name, sample in of_systems.items()},
            comparisons=[pair for pair in comparisons if pair.metric == str(measure)],
            undefined=frozenset(undefined),
            documents=len(first.counts),
            instances=_instances(first),
            confidence=resampling.confidence,
            macro=macro,
            against=against,
        )
    return rankings


def rank_by_dataset(
    systems: ScoresBySystem,
    measure: Measure | str,
    resampling: Resampling = DEFAULT,
    *,
    against: str | None = None,
) -> ByDataset:
    """Return a ranking on each dataset and one on their macro-average. Some system must have the measure."""
    seeds = seeds_of(systems)
    datasets = {}
    for dataset, rows in next(iter(seeds.values()))[0].dataset_rows.items():
        sliced = {name: [scores.select(rows.tolist()) for scores in own] for name, own in seeds.items()}
        [datasets[dataset]] = rank(sliced, [measure], resampling, against=against).values()
    [macro] = rank(seeds, [measure], resampling, against=against, macro=True).values()
    return ByDataset(datasets, macro)


def leading_measure(measures: Sequence[str]) -> str:
    """Return the one of these measures that ranks the systems: the first main metric, or else the first."""
    return next((metric for metric in MAIN_METRICS if metric in measures), measures[0])


def seeds_of(systems: ScoresBySystem) -> dict[str, Seeds]:
    """Return each system's scores as a list of seeds."""
    return {name: [given] if isinstance(given, Scores) else given for name, given in systems.items()}


def is_undefined(scores: Scores, measure: Measure | str) -> bool:
    """Return whether the measure was counted, and has nothing to divide by."""
    measure = Measure.parse(measure)
    if measure.counts_name not in scores.counts:
        return False
    figure = replace(scores, undefined_as=nan)[measure.counts_name].get(measure.field)
    return figure is not None and isnan(figure)


def _score(sample: Sample, resampling: Resampling) -> SystemScore:
    value, interval = score_estimate(sample, resampling)
    return SystemScore(value, interval, seed_deviation(sample.seed_values), len(sample.seed_values))


def _instances(sample: Sample) -> int | None:
    figures = sample.measure.definition.score(sample.counts.sum(axis=0))
    field = "anaphoric_instances" if sample.measure.field == "accuracy" else "instances"
    return round(float(figures[field])) if field in figures else None


def _reversed(pair: Comparison) -> Comparison:
    """Return the same test with the two systems in each other's place."""
    return structs.replace(
        pair,
        a=pair.b,
        b=pair.a,
        score_a=pair.score_b,
        score_b=pair.score_a,
        delta=pair.delta and -pair.delta,
        interval=pair.interval and (-pair.interval[1], -pair.interval[0]),
        wins=pair.losses,
        losses=pair.wins,
    )
