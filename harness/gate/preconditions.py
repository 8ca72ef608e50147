"""What must hold before the gate gives a verdict. Each check raises InputError.

A gate that passes by comparing nothing is worse than none. So a run must be unedited and up to date, and a
baseline must be complete and have every figure that is given a tolerance.
"""

from math import isclose

from corefio import InputError
from corefio.problems import option
from harness.gate.changes import gated_figures
from harness.gate.tolerances import Tolerances
from harness.runs.attempts import unfinished_since
from harness.runs.run import Run
from harness.runs.store import Store
from harness.scorers.measures import value_of
from harness.scorers.metrics import METRICS
from harness.scorers.scores import Figures, Scores

AGREEMENT = 1e-6
"""How far a figure that a run states may lie from the one that its counts give."""
_RENEW = "replace it with a run in which every system finishes"


def check_figures(run: Run, name: str | None) -> None:
    """Refuse a run whose written figures, which people read, are not those of its counts, which are gated."""
    for system, result in run.systems.items():
        scores = run.scores(system)
        written = _by_metric(result.metrics, result.pronouns)
        counted = _by_metric(scores.metrics, scores.pronouns)
        for metric in METRICS:
            if not _agree(metric, written.get(metric), counted.get(metric)):
                cause = f"the {metric} figures of {system} disagree with their counts, so the run was edited"
                raise InputError(cause, "restore it, or make the run again", name)


def check_fresh(run: Run, name: str | None, store: Store) -> None:
    """Refuse a run that has this name only because a later command failed, or stored nothing."""
    if name is not None and unfinished_since(store.root, name, run.created.timestamp()):
        cause = f"this is still the run {run.id}, since a later `score` or `evaluate` left none in its place"
        fix = "make the run again (`harness score` needs --label, --out or --baseline), or give this one's id"
        raise InputError(cause, fix, name)


def check_finished(run: Run, name: str | None) -> None:
    """Refuse, as a baseline, a run that lacks the figures of a system, which would never be gated again."""
    if run.failures:
        cause = f"{', '.join(run.failures)} crashed in this run, so it cannot be a baseline"
        raise InputError(cause, _RENEW, name)
    if run.corpus.limited_from:
        cause = f"this run has only {run.corpus.title} documents, so it cannot be a baseline"
        raise InputError(cause, f"make it again without {option('limit')}", name)
    if not run.systems:
        raise InputError("this run scores no system, so it cannot be a baseline", _RENEW, name)


def check_baseline(baseline: Run, tolerances: Tolerances, name: str | None) -> None:
    """Refuse a baseline against which the gate would compare less than it seems to."""
    check_finished(baseline, name)
    check_figures(baseline, name)
    systems = [baseline.scores(system) for system in baseline.systems]
    gated = {measure for scores in systems for measure in gated_figures(scores, tolerances)}
    for measure in tolerances.by_metric:
        if measure not in gated:
            fix = f"leave it out, or choose from {', '.join(_defined_measures(systems))}"
            raise InputError(f"{measure} has a tolerance, but the baseline has no such figure", fix, name)
    if not gated:
        raise InputError(
            "the baseline has no figure to check", "count more metrics, and write it again", name
        )
    if scores_nothing(baseline, tolerances) and all(map(_key_is_empty, systems)):
        cause = "the baseline's key has nothing that its metrics count, so no run could fail"
        fix = f"use a key with chains, or keep its singletons with {option('singletons', 'keep')}"
        raise InputError(cause, fix, name)


def scores_nothing(run: Run, tolerances: Tolerances) -> bool:
    """Return whether every gated figure of every system is 0."""
    systems = map(run.scores, run.systems)
    return not any(value_of(scores, name) for scores in systems for name in gated_figures(scores, tolerances))


def _defined_measures(systems: list[Scores]) -> list[str]:
    names = []
    for scores in systems:
        names += [name for name in scores.counts if value_of(scores, name) is not None]
    return list(dict.fromkeys(names))


def _key_is_empty(scores: Scores) -> bool:
    """Return whether the key gives none of the F1 metrics anything to find."""
    names = [name for name in scores.metrics if METRICS[name].headline == "f1"]
    return bool(names) and not any(METRICS[name].key_total(scores.counts[name]).any() for name in names)


def _by_metric(metrics: dict[str, Figures], pronouns: dict[str, dict[str, Figures]]) -> dict[str, Figures]:
    """Return each metric's figures, with the pronouns' overall figures as one more metric."""
    all_pronouns = pronouns.get("same_sentence", {}).get("all")
    if not all_pronouns:
        return metrics
    return metrics | {"pronouns": all_pronouns}


def _agree(metric: str, written: Figures | None, counted: Figures | None) -> bool:
    if written is None or counted is None:
        return written is None and counted is None
    # Another version may write more fields or fewer, but always the headline.
    fields = {METRICS[metric].headline} | (written.keys() & counted.keys())
    return all(_same_number(written.get(field), counted.get(field)) for field in fields)


def _same_number(written: object, counted: float | None) -> bool:
    if counted is None:
        return written is None
    return isinstance(written, int | float) and isclose(written, counted, abs_tol=AGREEMENT)
