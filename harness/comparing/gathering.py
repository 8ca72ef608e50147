"""Gathering the scores of the systems to compare, from responses or from stored runs."""

from collections.abc import Mapping, Sequence
from typing import Any

from corefio import InputError
from corefio.reading import check_stdin_once
from harness.comparing.responses import is_path
from harness.inputs.arguments import InputOptions, reusable, split_options
from harness.inputs.paths import Key
from harness.runs.comparable import check_same_key
from harness.runs.run import Run
from harness.runs.system_names import distinct
from harness.scorers.measures import Measure
from harness.scorers.protocol import choose_protocol
from harness.scorers.scorer import Scorer
from harness.scorers.scores import Scores
from harness.scorers.stats.samples import Seeds
from harness.scoring import score


def score_seeds(
    key: Any,
    responses: Mapping[str, Sequence[Any]],
    measures: Sequence[Measure],
    key_format: str | None,
    response_format: str | None,
    options: InputOptions,
) -> dict[str, Seeds]:
    """Return the scores of each seed of each system. For response files, a key's files are read only once."""
    paths = [seed for seeds in responses.values() for seed in seeds if is_path(seed)]
    check_stdin_once(key, *paths)
    key, options = reusable(key), reusable(options)  # they have to serve every response
    scoring, _ = split_options(options)
    gold = Key(key, key_format, **scoring) if is_path(key) else None
    protocol = gold.protocol if gold else choose_protocol(**scoring)
    counting: dict[str, Any] = {
        "metrics": [measure.metric for measure in measures]
        or ("all,pronouns" if protocol.has_chains else None),
        "by_entity_type": any(map(_needs_entity_types, measures)),
    }

    def scored(response: Any) -> Scores:
        if gold is None or not is_path(response):
            settings: dict[str, Any] = {**counting, **options, "warn": False}
            return score(key, response, key_format=key_format, response_format=response_format, **settings)
        scorer = Scorer(gold.protocol, **counting)
        for document, answer in gold.paired(response, response_format):
            scorer.add(document, answer)
        return scorer.result(warn=False)

    return {name: [scored(seed) for seed in seeds] for name, seeds in responses.items()}


def _needs_entity_types(measure: Measure) -> bool:
    """Return whether the measure is for an entity type that its metric counts only on request."""
    return bool(measure.part) and measure.definition.parts is None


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
