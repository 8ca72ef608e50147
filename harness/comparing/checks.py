"""Whether systems can be compared, and what should make a reader doubt the comparison."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations

from corefio import InputError
from corefio.files.source import as_unicode
from harness.comparing.responses import is_path
from harness.findings.comparison import Ranking, ScoresBySystem, seeds_of
from harness.scorers.scores import Scores
from harness.scorers.stats.samples import Seeds

_FORMER_RULES = {"ace_singletons": "singletons in the ACE value", "head_rule": "the head rule nearest-root"}


def checked_seeds(systems: ScoresBySystem) -> dict[str, Seeds]:
    """Return each system's seeds, or raise InputError unless they are scores on the same metrics."""
    seeds = seeds_of(systems)
    for name, own in seeds.items():
        if not (isinstance(own, Sequence) and own and all(isinstance(scores, Scores) for scores in own)):
            raise InputError(f"{name} has no scores", "give a result of harness.score, or a list of them")
        if len({frozenset(scores.metric_names) for scores in own}) > 1:
            raise InputError(f"the seeds of {name} were scored on different metrics", "score them alike")
        if _answer_different_parts(own):
            raise InputError(
                f"two seeds of {name} have no document in common, so they look like parts of one response",
                "put each seed's files in a folder of its own, and name the folders, as in ours=out/seed*",
            )
    return seeds


def _answer_different_parts(seeds: Seeds) -> bool:
    """Return whether two seeds answer no document in common, as the files of two datasets do."""
    answered = (set(scores.documents) - set(scores.unanswered) for scores in seeds if scores.unanswered)
    return any(one and other and one.isdisjoint(other) for one, other in combinations(answered, 2))


def under_common_rules(systems: Mapping[str, Seeds]) -> tuple[dict[str, Seeds], list[str]]:
    """Return the scores under rules that they all share, and a warning for each system that this changes.

    An old run has only the counts of former defaults. A new run has those too, so it gives way.
    """
    signatures = [scores.scoring for seeds in systems.values() for scores in seeds]
    alike: dict[str, list[Scores]] = {name: [] for name in systems}
    warnings = []
    for name, seeds in systems.items():
        for scores in seeds:
            rules = {rule for other in signatures for rule in scores.scoring.rules_to_meet(other)}
            alike[name].append(scores.under_former(*rules))
            if alike[name][-1].metrics != scores.metrics:
                adopted = " and ".join(_FORMER_RULES[rule] for rule in sorted(rules))
                warnings.append(f"{name}: counted here with {adopted}, as another system was")
    for one, other in combinations([scores.scoring for seeds in alike.values() for scores in seeds], 2):
        for name, first, second in one.differences(other, across_views=True):
            cause = f"the systems were scored differently: {name} is {first} for one and {second} for another"
            raise InputError(cause, "score them with the same key and options")
    return dict(alike), warnings


def doubts_about_responses(name: str, seeds: Seeds, responses: Sequence[object]) -> Iterator[str]:
    """Yield the warnings on one system's seeds. One that does not hold for all of them says for which.

    Args:
        name: The system's name.
        seeds: The scores of its seeds.
        responses: What was given for each seed. A seed that was not given as a path goes by its number.
    """
    labels = [
        as_unicode(os.path.normpath(given)) if is_path(given) else f"seed {number}"
        for number, given in enumerate(responses, 1)
    ]
    for label, times in Counter(labels).items():
        if times > 1:
            yield f"{name}: {label} is given {times} times, and counts as {times} seeds"
    concerned: dict[str, list[str]] = {}
    for label, scores in zip(labels, seeds, strict=True):
        for warning in scores.warnings:
            concerned.setdefault(warning, []).append(label)
    for warning, own in concerned.items():
        yield f"{name}: {warning}" if len(own) == len(seeds) else f"{name}, in {', '.join(own)}: {warning}"


def doubts_about_seeds(systems: Mapping[str, Seeds]) -> Iterator[str]:
    has_seeds = any(len(seeds) > 1 for seeds in systems.values())
    for name, seeds in systems.items():
        if len(seeds) == 1 and has_seeds:
            yield f"{name}: it has one seed, so the tests take it to vary as much as the noisiest system"
        if len(seeds) == 2 and len(systems) > 1:
            yield f"{name}: two seeds say little about its spread, so only a large lead can be significant"


def doubts_about_tests(rankings: Collection[Ranking], scores: Scores) -> Iterator[str]:
    pairs = [pair for ranking in rankings for pair in ranking.comparisons]
    for note, count in Counter(pair.note for pair in pairs if pair.note).items():
        yield f"{note} ({count} of {len(pairs)} comparisons)"
    lone = [dataset for dataset, rows in scores.dataset_rows.items() if len(rows) == 1]
    if lone and any(ranking.macro for ranking in rankings):
        yield f"the macro-average has no interval, since {lone[0]} has only one document"
