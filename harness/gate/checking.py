"""Checking a run against a baseline, which is an earlier run whose figures it must not fall below."""

import os

from msgspec import structs

from corefio import InputError
from corefio.files.output import PathLike
from harness.config import configured_tolerance
from harness.gate.accepting import accept_command, accept_in_python
from harness.gate.changes import changes_of
from harness.gate.evidence import evidence_for
from harness.gate.preconditions import check_baseline, check_figures, check_fresh, scores_nothing
from harness.gate.report import render
from harness.gate.responses import leaps_to_100, response_faults
from harness.gate.tolerances import GivenTolerances, Tolerances
from harness.gate.verdict import FAILING, Change, Verdict
from harness.runs.attempts import LATEST
from harness.runs.comparable import as_baseline_scored, other_differences
from harness.runs.run import Run
from harness.runs.store import Store
from harness.runs.system_names import current_names


def check(
    baseline: Run | PathLike,
    current: Run | PathLike,
    tolerance: Tolerances | GivenTolerances | None = None,
    store: Store | None = None,
    *,
    quote: bool = False,
) -> Verdict:
    """Return whether a run is no worse than a baseline, and what broke.

    Args:
        baseline: A Run, a file written by --out, a stored run's id or label, or "latest".
        current: The run to check, in the same forms.
        tolerance: The points that a figure may lose, or a mapping to them from metrics and "default".
            Without them, those of pyproject.toml apply, or else 0.1.
        store: Where runs are looked up, if not under HARNESS_HOME.
        quote: Whether the links that broke are shown with the corpus's words, and not only by their places.

    Returns:
        The verdict, which is true if the run passed.

    Raises:
        InputError: If there can be no verdict: a run is damaged, the baseline records a crash or lacks a
            figure that has a tolerance, the runs cannot be compared, or the run is not a new one.

    Example:
        >>> better = harness.evaluate({"mine": "head-match"}, split="dev")
        >>> worse = harness.evaluate({"mine": "singletons"}, split="dev")
        >>> harness.check(better, worse, {"default": 0.1, "ace": 0.5}).passed
        False
        >>> harness.check(baseline=worse, current=better).passed
        True
    """
    store = store or Store()
    given = configured_tolerance() if tolerance is None else tolerance
    tolerances = given if isinstance(given, Tolerances) else Tolerances.of(given)
    before = baseline if isinstance(baseline, Run) else store.find(os.fspath(baseline), finished=True)
    after = current if isinstance(current, Run) else store.find(os.fspath(current))
    check_baseline(before, tolerances, _reference(baseline))
    return judge(before, after, tolerances, store, _reference(baseline), _reference(current), quote)


def judge(
    baseline: Run,
    run: Run,
    tolerances: Tolerances,
    store: Store,
    baseline_name: str | None,
    run_name: str | None,
    quote: bool,
) -> Verdict:
    """Return the verdict against a baseline that `check_baseline` has let through.

    The names are what the user called the two runs, unless they were given as objects.
    """
    check_figures(run, run_name)
    current = as_baseline_scored(baseline, run)
    baseline = _named_as_in(current, baseline)
    changes = _changes(baseline, current, tolerances)
    regressions = [change for change in changes if change.status in FAILING]
    improvements = [change for change in changes if change.status == "rose"]
    if not regressions:
        _check_new(baseline, run, run_name)
        check_fresh(run, run_name, store)

    evidence = evidence_for(regressions, baseline, current, store, quote)
    crashes = [f"{system} crashed: {why}" for system, why in current.failures.items()]
    notes = [*crashes, *other_differences(baseline, current), *evidence.notes]
    accept = None
    is_worth_accepting = bool(regressions or improvements) and not crashes
    if is_worth_accepting and baseline_name and os.path.isfile(baseline_name):
        accept = accept_command(baseline_name, run, run_name, store)
        if accept is None:
            notes.append(accept_in_python(baseline_name))
    warnings = [
        f"{system} now scores 100, as a copy of the gold would: make sure that its chains are its own"
        for system in baseline.systems
        if not regressions and leaps_to_100(system, baseline, current)
    ]
    if scores_nothing(baseline, tolerances):
        warnings.append("the baseline scores 0 on every gated figure, so it guards against little")
    return Verdict(
        passed=not regressions,
        regressions=regressions,
        improvements=improvements,
        changes=changes,
        documents=evidence.documents,
        broken_links=evidence.links,
        notes=notes,
        warnings=warnings,
        accept=accept,
        baseline=baseline.id,
        run=run.id,
        signature=current.signature,
        description=current.describe(),
    )


def assert_no_regression(
    baseline: Run | PathLike,
    current: Run | PathLike,
    tolerance: Tolerances | GivenTolerances | None = None,
    *,
    quote: bool = False,
) -> Verdict:
    """Fail a test if a run is worse than a baseline.

    Args:
        baseline: A Run, a file written by --out, a stored run's id or label, or "latest".
        current: The run to check, in the same forms.
        tolerance: The points that a figure may lose, or a mapping to them from metrics and "default".
            Without them, those of pyproject.toml apply, or else 0.1.
        quote: Whether the report shows the links that broke with the corpus's words.

    Returns:
        The verdict, if the run passed.

    Raises:
        AssertionError: If the run is worse. Its message is the gate's whole report.
        InputError: If there can be no verdict, as for `harness.check`.

    Example:
        >>> harness.accept("baseline.json", harness.evaluate(["head-match"], split="dev"))
        >>> run = harness.evaluate(["head-match"], split="dev")
        >>> harness.assert_no_regression("baseline.json", run, tolerance=0.5).regressions
        []
    """
    __tracebackhide__ = True  # pytest then points at the caller
    verdict = check(baseline, current, tolerance, quote=quote)
    if not verdict.passed:
        raise AssertionError(render(verdict))
    return verdict


def _reference(run: Run | PathLike) -> str | None:
    """Return what the user called a run, or None if it was given as an object."""
    return None if isinstance(run, Run) else os.fspath(run)


def _changes(baseline: Run, current: Run, tolerances: Tolerances) -> list[Change]:
    """Return the changes of the baseline's systems, and the crash of any other system."""
    changes: list[Change] = []
    for system in baseline.systems:
        changes += changes_of(system, baseline, current, tolerances)
        if system in current.systems:
            changes += response_faults(system, baseline, current)
    # `changes_of` has reported the crash of a baseline's system that has no figures at all.
    crashed = [name for name in current.failures if name in current.systems or name not in baseline.systems]
    return changes + [Change(system=system, metric="", status="crashed") for system in crashed]


def _check_new(baseline: Run, run: Run, name: str | None) -> None:
    """Refuse to pass a run that cannot show the effect of a change."""
    fix = "make a new run first; `harness score` stores one only with --label, --out or --baseline"
    if run.id == baseline.id:
        raise InputError("the run to check is the baseline itself", fix, name)
    if name == LATEST and run.created < baseline.created:
        raise InputError(f"the latest run, {run.id}, is older than the baseline", fix)


def _named_as_in(run: Run, baseline: Run) -> Run:
    """Return the baseline with the run's spelling of each system's name, which may be m.py:M for ./m.py:M."""
    names = current_names(baseline.systems, [*run.systems, *run.failures])
    return structs.replace(
        baseline, systems={names[name]: result for name, result in baseline.systems.items()}
    )
