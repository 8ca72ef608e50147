"""Whether systems can be compared, and what should make a reader doubt the comparison."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations

from corefio import InputError
from harness.findings.comparison import (
    Ranking,
    Systems,
    seeds_of,
)
from harness.scorers.scores import Scores
from harness.scorers.stats.samples import Seeds

_FORMER_RULES = {"ace_singletons": "singletons in the ACE value", "head_rule": "the head rule nearest-root"}


def checked_seeds(systems: Systems) -> dict[str, Seeds]:
    """Return each system's seeds, or raise InputError unless they are scores on the same metrics."""
    seeds = seeds_of(systems)
    for name, own in seeds.items():
        if not (isinstance(own, Sequence) and own and all(isinstance(scores, Scores) for scores in own)):
            raise InputError(f"{name} has no scores", "give a result of harness.score, or a list of them")
        if len({frozenset(scores.metric_names) for scores in own}) > 1:
            raise InputError(f"the seeds of {name} were scored on different metrics", "score them alike")
    return seeds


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


def doubts_about_seeds(systems: Mapping[str, Seeds]) -> Iterator[str]:
    has_seeds = any(len(seeds) > 1 for seeds in systems.values())
    for name, seeds in systems.items():
        if len({scores.unanswered for scores in seeds}) > 1:
            yield (
                f"{name}: its seeds answer different documents. If these files are one seed's datasets, name"
                " their folder and not each of them"
            )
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
