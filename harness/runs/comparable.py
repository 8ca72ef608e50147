"""Whether two runs measure the same thing, and what else differs between them.

Runs are comparable if they have the same key, split and signature, which records the rules of scoring and
what the systems were shown. Some rules' defaults have changed, so a new run also holds the counts under
their former values, and can be compared with an old baseline.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from corefio import InputError
from corefio.problems import option
from harness.runs.publishing import changed_settings
from harness.runs.run import CorpusInfo, Run, RunSummary
from harness.scorers.signature import Difference, Signature

_FIX = "make both with the same key and settings, or accept a new run as the baseline"


def as_baseline_scored(baseline: Run, current: Run) -> Run:
    """Return the current run as scored by the baseline's rules. Raise InputError if they are not comparable.

    Its figures change only if the baseline was made under a former default.
    """
    check_comparable(baseline, current.corpus, current.scoring)
    return current.under_former(*current.scoring.rules_to_meet(baseline.scoring))


def check_comparable(baseline: Run, corpus: CorpusInfo, signature: Signature) -> None:
    """Refuse a run that differs in its key, split, protocol or what the systems were shown."""
    if obstacles := _obstacles(baseline, corpus, signature):
        found = [f"{name} is {was} in the baseline and {now} in the run" for name, was, now in obstacles]
        raise InputError(f"the runs cannot be compared: {'; '.join(found)}", _FIX)


def is_comparable(one: Run | RunSummary, other: Run | RunSummary) -> bool:
    """Return whether the figures that two runs state can stand side by side as they are."""
    return not _split_differences(one.corpus, other.corpus) and not one.scoring.differences(other.scoring)


def can_gate(baseline: Run | RunSummary, current: Run | RunSummary) -> bool:
    """Return whether the current run can be checked against this baseline."""
    return not _obstacles(baseline, current.corpus, current.scoring)


def _obstacles(baseline: Run | RunSummary, corpus: CorpusInfo, signature: Signature) -> list[Difference]:
    """Return the differences that forbid comparing a run with the baseline."""
    expected = baseline.scoring
    differences = expected.differences(signature.under_former(*signature.rules_to_meet(expected)))
    if baseline.corpus.fingerprint != corpus.fingerprint:
        # With another key, the hash of each annotation layer differs too, which would bury the cause.
        hashes = {expected.key, *expected.basis.layers.values()}
        differences = [difference for difference in differences if difference.one not in hashes]
        differences.insert(0, Difference("key", _describe_key(baseline.corpus), _describe_key(corpus)))
    if corpus.limited_from:
        differences.insert(0, Difference(option("limit"), "not given", str(corpus.documents)))
    return _split_differences(baseline.corpus, corpus) + differences


def _split_differences(one: CorpusInfo, other: CorpusInfo) -> list[Difference]:
    if one.split and other.split and one.split != other.split:
        return [Difference("split", one.split, other.split)]
    return []


def check_same_key(one: Run, other: Run) -> None:
    """Refuse two runs that were scored against different keys."""
    if one.corpus.fingerprint != other.corpus.fingerprint:
        raise InputError(
            f"the runs have different keys: {_describe_key(one.corpus)} and {_describe_key(other.corpus)}",
            "compare runs on one key",
        )


def other_differences(baseline: Run, current: Run) -> Iterator[str]:
    """Yield a sentence on each difference that may explain a change, but does not forbid a comparison."""
    if current.basis.layers and not baseline.basis.layers:
        yield "The baseline is an earlier version's, so the run is counted here by that version's rules."
    for name, was, now in _changed(_circumstances(baseline), _circumstances(current)):
        yield f"{name}: {was} in the baseline, {now} now"
    for system in current.systems:
        if system not in baseline.systems:
            yield f"{system} is not in the baseline, so it is not gated"
            continue
        for name, change in changed_settings(baseline.systems[system], current.systems[system]):
            yield f"{system}'s {name}: {change}"


def _changed(one: Mapping[str, Any], other: Mapping[str, Any]) -> list[tuple[str, Any, Any]]:
    return [(name, one[name], other[name]) for name in one if name in other and one[name] != other[name]]


def _describe_key(corpus: CorpusInfo) -> str:
    return f"{corpus.fingerprint} ({corpus.documents} documents)"


def _circumstances(run: Run) -> dict[str, Any]:
    """Return what is known of how a run was made, under titles for a report."""
    training = run.settings.training
    known = {
        "Version of harness": run.version,
        "Commit": run.commit,
        "Training data": training.fingerprint if training else None,
        "Source of the ACE value's entity types": run.basis.types,
    }
    return {name: value for name, value in known.items() if value}
