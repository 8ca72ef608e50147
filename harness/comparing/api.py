"""`harness.compare` and `harness.compare_systems`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Unpack

from corefio import InputError
from corefio.reading import PathLike
from harness.comparing.checks import (
    checked_seeds,
    doubts_about_responses,
    doubts_about_seeds,
    doubts_about_tests,
    under_common_rules,
)
from harness.comparing.gathering import score_seeds
from harness.comparing.responses import Responses, is_path, named_seeds
from harness.comparing.result import Comparisons
from harness.findings.comparison import ScoresBySystem, rank
from harness.inputs.arguments import Input, InputOptions
from harness.reports.results import description
from harness.scorers.measures import parse_measures
from harness.scorers.stats.resampling import DEFAULT, Resampling


def compare(
    key: Input,
    responses: Responses,
    *more: PathLike,
    metrics: Iterable[str] | str | None = None,
    against: str | None = None,
    by: Literal["dataset"] | None = None,
    resampling: Resampling = DEFAULT,
    key_format: str | None = None,
    response_format: str | None = None,
    **options: Unpack[InputOptions],
) -> Comparisons:
    """Score responses against one key, and test whether they really differ.

    Args:
        key: The gold chains, in any form that `harness.score` takes.
        responses: A list of responses, or a mapping from systems' names to responses, each in any form that
            `harness.score` takes. A name's seeds are a list of paths, or a pattern such as "out/*".
        *more: Further paths. A response without a name is called by its file's name.
        metrics: The figures to compare, such as "conll,muc:recall". The default is every metric's main one.
        against: The name or path of one response to compare with each other. The default is all pairs.
        by: "dataset" compares the macro-averages over the key's datasets, and not the pooled scores.
        resampling: The number of resamples, the seed and the confidence level.
        key_format: The key's format, if it should not be recognised from the content.
        response_format: The responses' format, if it should not be recognised from the content.
        **options: The options of `harness.score`, such as `protocol`, `singletons` and `padding`.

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
    named = named_seeds(responses, more)
    measures = [] if metrics is None else parse_measures(metrics)
    scores = score_seeds(key, named, measures, key_format, response_format, options)
    if against is not None and against not in named:
        against = _name_of_path(against, named)
    return _compared(scores, list(map(str, measures)), against, by, resampling, named)


def _name_of_path(typed: str, responses: Mapping[str, Sequence[Any]]) -> str:
    """Return the name of the first response with this path or, if there is none, the text as it is."""
    for name, seeds in responses.items():
        if any(is_path(seed) and os.fspath(seed) == typed for seed in seeds):
            return name
    return typed


def compare_systems(
    systems: ScoresBySystem,
    *,
    metrics: Iterable[str] | str | None = None,
    against: str | None = None,
    by: Literal["dataset"] | None = None,
    resampling: Resampling = DEFAULT,
) -> Comparisons:
    """Test whether systems that are already scored really differ.

    Args:
        systems: Results of `harness.score` or `Run.scores`, by name. A list of them is a system's seeds.
            A single system gets only its intervals.
        metrics: The figures to compare, such as "conll,muc:recall". The default is every metric's main one.
        against: The name of one system to compare with each other. The default is all pairs.
        by: "dataset" compares the macro-averages over the key's datasets, and not the pooled scores.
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
    return _compared(systems, metrics, against, by, resampling, responses={})


def _compared(
    systems: ScoresBySystem,
    metrics: Iterable[str] | str | None,
    against: str | None,
    by: Literal["dataset"] | None,
    resampling: Resampling,
    responses: Mapping[str, Sequence[object]],
) -> Comparisons:
    """Compare the systems. If their `responses` are known, the warnings name the seeds by their paths."""
    if not systems:
        raise InputError("there is no system to compare", "give a response, or a run that has a system")
    if by not in (None, "dataset"):
        raise InputError(f"systems cannot be compared by {by!r}", 'use "dataset", or leave it out')
    seeds, warnings = under_common_rules(checked_seeds(systems))
    everyone = [scores for own in seeds.values() for scores in own]
    first = everyone[0]
    chosen = parse_measures(metrics or [])
    for measure in chosen:
        if all(measure.counts(scores) is None for scores in everyone):
            raise InputError(f"no system was scored on {measure}", f"choose from {', '.join(first.counts)}")
    counted = parse_measures(name for scores in everyone for name in scores.metric_names)
    rankings = rank(seeds, chosen or counted, resampling, against=against, macro=by == "dataset")
    for name, own in seeds.items():
        warnings += doubts_about_responses(name, own, responses.get(name, own))
    return Comparisons(
        signature=first.signature,
        description=description(seeds, macro=by == "dataset"),
        documents=len(first.documents),
        resampling=resampling,
        rankings=rankings,
        warnings=[*warnings, *doubts_about_seeds(seeds), *doubts_about_tests(rankings.values(), first)],
        scores=seeds,
        chosen=list(map(str, chosen)),
    )
