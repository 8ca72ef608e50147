"""Comparing responses or runs."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any, Unpack

from msgspec import structs, to_builtins

from corefio import InputError
from corefio.reading import PathLike
from harness.reports.significance import comparison_table, estimate_table, shown_comparison, undefined_in
from harness.reports.table import Table
from harness.runs.comparable import check_same_key
from harness.runs.from_files import distinct, named_by_path, run_from_files
from harness.runs.run import Run
from harness.scorers.measures import counts_of, headline_measures, measures_named, split_measure
from harness.scorers.protocol import Options
from harness.scorers.scores import Scores
from harness.scorers.stats.resampling import Resampling
from harness.scorers.stats.significance import DEFAULT, Comparison, Estimate, compare_scores, estimate

_FORMER_RULES = {"ace_singletons": "singletons in the ACE value", "head_rule": "the head rule nearest-root"}


@dataclass(frozen=True)
class Comparisons:
    signature: str
    description: str
    """The main settings in one plain line."""
    documents: int
    resampling: Resampling
    systems: dict[str, dict[str, Estimate]]
    """Each system alone, by metric."""
    comparisons: list[Comparison]
    warnings: list[str]
    undefined: Collection[tuple[str, str]] = ()
    """Each system and measure with nothing to divide by, which tables show as n/a."""

    def to_dict(self) -> dict[str, Any]:
        """What `harness compare --json` prints."""
        return {
            "signature": self.signature,
            "documents": self.documents,
            **asdict(self.resampling),
            "systems": {
                name: {measure: own._asdict() for measure, own in estimates.items()}
                for name, estimates in self.systems.items()
            },
            "comparisons": to_builtins(self.comparisons),
            "warnings": self.warnings,
        }

    def tables(self) -> list[Table]:
        confidence = self.resampling.confidence
        tables = [estimate_table(self.systems, confidence, self.undefined)]
        if self.comparisons:
            shown = [shown_comparison(own, self.undefined) for own in self.comparisons]
            tables.append(comparison_table(shown, confidence))
        tables = [table._replace(settings=self.description) for table in tables]
        note = f"{self.signature}|resamples:{self.resampling.resamples}|seed:{self.resampling.seed}"
        return [*tables[:-1], tables[-1]._replace(note=note)]

    def __str__(self) -> str:
        return "\n\n".join(table.render() for table in self.tables())


def compare(
    key: PathLike,
    responses: Mapping[str, PathLike] | Iterable[PathLike] | PathLike,
    *more: PathLike,
    metrics: Iterable[str] | str | None = None,
    against: str | None = None,
    resampling: Resampling = DEFAULT,
    key_format: str | None = None,
    response_format: str | None = None,
    **options: Unpack[Options],
) -> Comparisons:
    """Compare response files, given one by one, as a list, or by name."""
    given = [responses] if isinstance(responses, str | os.PathLike) else responses
    named = {**given, **named_by_path(more)} if isinstance(given, Mapping) else named_by_path([*given, *more])
    measures = None if metrics is None else measures_named(metrics)
    counted = [split_measure(measure)[0].partition("/") for measure in measures or ()]
    scored = run_from_files(
        key,
        named,
        metrics=[metric for metric, _, _ in counted] or None,
        by_entity_type=any(part and metric not in ("ace", "pronouns") for metric, _, part in counted),
        for_baselines=False,
        key_format=key_format,
        response_format=response_format,
        **options,
    )
    by_path = {os.fspath(path): name for name, path in reversed(named.items())}
    against = against if against is None or against in named else by_path.get(against, against)
    return compare_systems(scored.scores, metrics=measures, against=against, resampling=resampling)


def compare_systems(
    systems: Mapping[str, Scores],
    *,
    metrics: Iterable[str] | str | None = None,
    against: str | None = None,
    resampling: Resampling = DEFAULT,
) -> Comparisons:
    """Compare named results of `harness.score` or `Run.scores`. One alone gets its intervals."""
    if not systems:
        raise InputError("there is no system to compare", "give a response, or a run that has a system")
    systems, warnings = _under_common_rules(systems)
    first = next(iter(systems.values()))
    measures = measures_named(
        metrics or [name for own in systems.values() for name in headline_measures(own)]
    )
    for measure in measures:
        if all(counts_of(scores, measure) is None for scores in systems.values()):
            raise InputError(f"no system was scored on {measure}", f"choose from {', '.join(first.counts)}")
    comparisons = compare_scores(systems, measures, resampling, against)
    warnings += [f"{name}: {warning}" for name, scores in systems.items() for warning in scores.warnings]

    estimates = {name: estimate(scores, measures, resampling) for name, scores in systems.items()}
    notes = Counter(own.note for own in comparisons if own.note)
    warnings += [f"{note} ({count} of {len(comparisons)} comparisons)" for note, count in notes.items()]
    # The systems may have been shown different mentions, and then the plain line names neither setting.
    shown = {scores.scoring.mentions for scores in systems.values()}
    common = structs.replace(first.scoring, mentions=shown.pop() if len(shown) == 1 else None)
    documents = len(first.documents)
    return Comparisons(
        first.signature,
        common.describe(documents),
        documents,
        resampling,
        estimates,
        comparisons,
        warnings,
        undefined_in(systems, measures),
    )


def _under_common_rules(systems: Mapping[str, Scores]) -> tuple[dict[str, Scores], list[str]]:
    """The scores under rules that all of them were counted by, and a warning for each figure so changed."""
    alike, warnings = {}, []
    for name, scores in systems.items():
        rules = {rule for other in systems.values() for rule in scores.scoring.rules_to_meet(other.scoring)}
        alike[name] = scores.under_former(*rules)
        if alike[name].metrics != scores.metrics:
            adopted = " and ".join(_FORMER_RULES[rule] for rule in sorted(rules))
            warnings.append(f"{name}: counted here with {adopted}, as another system was")
    for one, other in combinations(alike.values(), 2):
        for name, first, second in one.scoring.differences(other.scoring, across_views=True):
            cause = f"the systems were scored differently: {name} is {first} for one and {second} for another"
            raise InputError(cause, "score them with the same key and options")
    return alike, warnings


def systems_of(runs: Sequence[Run], chosen: Sequence[str] = ()) -> dict[str, Scores]:
    """The systems of these runs. If there are several runs, a name ends in "@" and its run's label or id."""
    for run in runs:
        check_same_key(runs[0], run)
    known = list(dict.fromkeys(name for run in runs for name in run.systems))
    if unknown := [name for name in chosen if name not in known]:
        raise InputError(f"no system is called {unknown[0]!r}", f"choose from {', '.join(known)}")
    labelled = len({run.label for run in runs} - {None}) == len(runs)
    tags = distinct(str(run.label) if labelled else run.id for run in runs)
    return {
        name if len(runs) == 1 else f"{name}@{tag}": run.scores(name)
        for run, tag in zip(runs, tags, strict=True)
        for name in chosen or run.systems
        if name in run.systems
    }
