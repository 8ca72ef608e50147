"""Testing whether the differences between systems are real, by resampling the documents of their key.

The statistics are in `harness.scorers.stats`. This module gathers the systems' scores from files or runs,
makes sure that they were scored alike, and holds the result.
"""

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
from harness.scorers.measures import Measure, parse_measures
from harness.scorers.protocol import Options
from harness.scorers.scores import Scores
from harness.scorers.stats.resampling import Resampling
from harness.scorers.stats.significance import DEFAULT, Comparison, Estimate, compare_scores, estimate

_FORMER_RULES = {"ace_singletons": "singletons in the ACE value", "head_rule": "the head rule nearest-root"}


@dataclass(frozen=True)
class Comparisons:
    """The result of `harness.compare` or `harness.compare_systems`. Printing it shows its tables.

    Attributes:
        signature: One line that says how the systems were scored.
        description: The main settings in plain words.
        documents: The number of documents.
        resampling: The number of resamples, the seed and the confidence level.
        systems: Each system's `value` and `interval`, by its name and then by metric.
        comparisons: A test for each pair of systems, `a` and `b`, on each `metric`. It has b's lead as
            `delta`, the lead's `interval`, `p`, and `p_adjusted`, which allows for the number of tests.
        warnings: Doubts about the input or the tests.
        undefined: Each system and metric that has nothing to divide by, which tables show as n/a.

    Example:
        >>> key = [[[(0, 0), (2, 2), (4, 4)]]] * 10  # ten documents, each with one chain
        >>> old = harness.score(key, [[[(0, 0), (2, 2)]]] * 10)
        >>> new = harness.score(key, key)
        >>> result = harness.compare_systems({"old": old, "new": new}, metrics="muc:recall")
        >>> result.systems["old"]["muc:recall"].value
        50.0
    """

    signature: str
    description: str
    documents: int
    resampling: Resampling
    systems: dict[str, dict[str, Estimate]]
    comparisons: list[Comparison]
    warnings: list[str]
    undefined: Collection[tuple[str, str]] = ()

    def to_dict(self) -> dict[str, Any]:
        """Return the data that `harness compare --json` prints."""
        return {
            "signature": self.signature,
            "documents": self.documents,
            **asdict(self.resampling),
            "systems": {
                name: {measure: found._asdict() for measure, found in estimates.items()}
                for name, estimates in self.systems.items()
            },
            "comparisons": to_builtins(self.comparisons),
            "warnings": self.warnings,
        }

    def tables(self) -> list[Table]:
        """Return a table of the systems' figures and, if there are several systems, one of the tests."""
        confidence = self.resampling.confidence
        tables = [estimate_table(self.systems, confidence, self.undefined)]
        if self.comparisons:
            shown = [shown_comparison(comparison, self.undefined) for comparison in self.comparisons]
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
    """Score response files against one key, and test whether they really differ.

    Args:
        key: The file or folder that holds the gold chains.
        responses: One response's path, a list of paths, or a mapping from systems' names to paths.
        *more: Further responses. A response without a name is called by its file's name.
        metrics: The figures to compare, such as "conll,muc:recall". The default is every metric's main one.
        against: The name or path of one response to compare with each other. The default is all pairs.
        resampling: The number of resamples, the seed and the confidence level.
        key_format: The key's format, if it should not be recognised from the content.
        response_format: The responses' format, if it should not be recognised from the content.
        **options: The scoring options of `harness.score`, such as `protocol` and `singletons`.

    Returns:
        Each system's figures with their intervals, and a test of each difference.

    Raises:
        InputError: If a file cannot be read or does not fit the key, or a metric or system is unknown.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("key.jsonl").write_text('{"doc_key": "a", "clusters": [[[0, 0], [2, 2], [4, 4]]]}')
        >>> _ = Path("mine.jsonl").write_text('{"doc_key": "a", "clusters": [[[0, 0], [2, 2]]]}')
        >>> result = harness.compare("key.jsonl", ["mine.jsonl", "key.jsonl"], metrics="muc:recall")
        >>> result.comparisons[0].delta
        50.0
    """
    if isinstance(responses, Mapping):
        named = {**responses, **named_by_path(more)}
    elif isinstance(responses, str | os.PathLike):
        named = named_by_path([responses, *more])
    else:
        named = named_by_path([*responses, *more])
    measures = [] if metrics is None else parse_measures(metrics)
    scored = run_from_files(
        key,
        named,
        metrics=[measure.metric for measure in measures] or None,
        by_entity_type=any(map(_needs_entity_types, measures)),
        for_baselines=False,
        key_format=key_format,
        response_format=response_format,
        **options,
    )
    if against is not None and against not in named:
        against = _name_of_path(against, named)
    return compare_systems(
        scored.scores, metrics=list(map(str, measures)), against=against, resampling=resampling
    )


def _needs_entity_types(measure: Measure) -> bool:
    """Return whether the measure is for an entity type that its metric counts only on request."""
    return bool(measure.part) and measure.definition.parts is None


def _name_of_path(typed: str, responses: Mapping[str, PathLike]) -> str:
    """Return the name of the first response with this path or, if there is none, the text as it is."""
    for name, path in responses.items():
        if os.fspath(path) == typed:
            return name
    return typed


def compare_systems(
    systems: Mapping[str, Scores],
    *,
    metrics: Iterable[str] | str | None = None,
    against: str | None = None,
    resampling: Resampling = DEFAULT,
) -> Comparisons:
    """Test whether systems that are already scored really differ.

    Args:
        systems: Results of `harness.score` or `Run.scores`, by name. A single one gets only its intervals.
        metrics: The figures to compare, such as "conll,muc:recall". The default is every metric's main one.
        against: The name of one system to compare with each other. The default is all pairs.
        resampling: The number of resamples, the seed and the confidence level.

    Returns:
        Each system's figures with their intervals, and a test of each difference.

    Raises:
        InputError: If the systems were scored against different keys or by different rules, or a metric
            or system is unknown.

    Example:
        >>> key = [[[(0, 0), (2, 2), (4, 4)]]] * 10  # ten documents, each with one chain
        >>> old = harness.score(key, [[[(0, 0), (2, 2)]]] * 10)
        >>> new = harness.score(key, key)
        >>> test = harness.compare_systems({"old": old, "new": new}, metrics="muc:recall").comparisons[0]
        >>> test.delta, test.p < 0.05
        (50.0, True)
    """
    if not systems:
        raise InputError("there is no system to compare", "give a response, or a run that has a system")
    systems, warnings = _under_common_rules(systems)
    first = next(iter(systems.values()))
    chosen = parse_measures(metrics or [name for scores in systems.values() for name in scores.metric_names])
    for measure in chosen:
        if all(measure.counts(scores) is None for scores in systems.values()):
            raise InputError(f"no system was scored on {measure}", f"choose from {', '.join(first.counts)}")
    measures = list(map(str, chosen))
    comparisons = compare_scores(systems, measures, resampling, against)
    warnings += [f"{name}: {warning}" for name, scores in systems.items() for warning in scores.warnings]

    estimates = {name: estimate(scores, measures, resampling) for name, scores in systems.items()}
    notes = Counter(comparison.note for comparison in comparisons if comparison.note)
    warnings += [f"{note} ({count} of {len(comparisons)} comparisons)" for note, count in notes.items()]
    # The systems may have been shown different mentions, and then the plain line names neither setting.
    shown = {scores.scoring.mentions for scores in systems.values()}
    common = structs.replace(first.scoring, mentions=shown.pop() if len(shown) == 1 else None)
    documents = len(first.documents)
    return Comparisons(
        signature=first.signature,
        description=common.describe(documents),
        documents=documents,
        resampling=resampling,
        systems=estimates,
        comparisons=comparisons,
        warnings=warnings,
        undefined=undefined_in(systems, measures),
    )


def _under_common_rules(systems: Mapping[str, Scores]) -> tuple[dict[str, Scores], list[str]]:
    """Return the scores under rules that they all share, and a warning for each system that this changes.

    An old run has only the counts of former defaults. A new run has those too, so it gives way.
    """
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
    """Return the scores of these runs' systems. With several runs, a name ends in "@" and a label or id."""
    for run in runs:
        check_same_key(runs[0], run)
    known = list(dict.fromkeys(name for run in runs for name in run.systems))
    for name in chosen:
        if name not in known:
            raise InputError(f"no system is called {name!r}", f"choose from {', '.join(known)}")
    labels = [run.label for run in runs if run.label is not None]
    has_distinct_labels = len(set(labels)) == len(runs)
    tags = labels if has_distinct_labels else distinct(run.id for run in runs)
    systems = {}
    for run, tag in zip(runs, tags, strict=True):
        suffix = f"@{tag}" if len(runs) > 1 else ""
        for name in chosen or run.systems:
            if name in run.systems:
                systems[name + suffix] = run.scores(name)
    return systems
