"""Checking a run against a baseline."""

import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from corefio import InputError
from corefio.files import PathLike
from harness.config import configured_tolerance
from harness.gate.changes import Figures, changes_of
from harness.gate.comparable import as_baseline_scored, other_differences
from harness.gate.evidence import broken_links, document_losses
from harness.gate.report import render
from harness.gate.tolerances import Given, Tolerances
from harness.gate.verdict import FAILING, BrokenLinks, Change, DocumentLoss, Verdict
from harness.run import Run
from harness.store import Store

_TELLING = ("conll", "muc", "ace")
"""Of the metrics that fell, the first of these leads to the cause."""


def check(
    baseline: Run | PathLike,
    current: Run | PathLike,
    tolerances: Tolerances | Given | None = None,
    store: Store | None = None,
    *,
    references: tuple[str | None, str | None] = (None, None),
) -> Verdict:
    """Each run is a Run, a file, an id, a label or "latest". Runs that cannot be compared raise InputError.

    The default tolerances are those of pyproject.toml. `references` are what the user called two Runs.
    """
    store = store or Store()
    if not isinstance(tolerances, Tolerances):
        tolerances = Tolerances.of(configured_tolerance() if tolerances is None else tolerances)
    (before, baseline_name), (after, name) = (
        (run, known) if isinstance(run, Run) else (store.find(os.fspath(run)), os.fspath(run))
        for run, known in zip((baseline, current), references, strict=True)
    )
    after = as_baseline_scored(before, after)
    changes = [
        change for system in before.systems for change in changes_of(system, before, after, tolerances)
    ]
    if all(change.tolerance is None for change in changes):
        fix = "write it again with --out, from a run that scores a system"
        raise InputError("the baseline has no figure to check", fix, baseline_name)
    changes += [
        Change(system=own, metric="", status="crashed") for own in after.failures if own not in before.systems
    ]
    regressions = [change for change in changes if change.status in FAILING]
    documents, links, notes = _evidence(regressions, before, after, store)
    moved = any(change.status in ("rose", "fell") for change in changes) and not after.failures
    return Verdict(
        passed=not regressions,
        regressions=regressions,
        improvements=[change for change in changes if change.status == "rose"],
        changes=changes,
        documents=documents,
        broken_links=links,
        notes=[
            *(f"{own} crashed: {why}" for own, why in after.failures.items()),
            *other_differences(before, after),
            *notes,
        ],
        warnings=list(_warnings(before, after, tolerances, changes)),
        accept=_accept_command(baseline_name, name, after) if moved else None,
        baseline=before.id,
        run=after.id,
        signature=after.signature,
    )


def assert_no_regression(
    baseline: Run | PathLike, current: Run | PathLike, tolerance: Tolerances | Given | None = None
) -> Verdict:
    """For a test: raise AssertionError, with the whole report, if `check` does not pass."""
    __tracebackhide__ = True  # pytest then points at the caller
    verdict = check(baseline, current, tolerance)
    if not verdict.passed:
        raise AssertionError(render(verdict))
    return verdict


def _evidence(
    regressions: Sequence[Change], baseline: Run, current: Run, store: Store
) -> tuple[list[DocumentLoss], list[BrokenLinks], list[str]]:
    drops: dict[str, Change] = {}
    for change in sorted(regressions, key=lambda own: (*_TELLING, own.metric).index(own.metric)):
        if change.status == "fell":
            drops.setdefault(change.system, change)
    if drops and baseline.documents != current.documents:
        return [], [], ["The documents have other ids than in the baseline, so only totals are compared."]
    losses = {system: document_losses(drop, baseline, current) for system, drop in drops.items()}
    documents = [loss for own in losses.values() for loss in own]
    if not drops or current.settings.protocol.name == "gap":
        return documents, [], []
    if not (store.holds(baseline.id) and store.holds(current.id)):
        return documents, [], ["The links that broke are shown only when both runs are in the store."]
    try:
        key = store.key(current)
        links = [
            broken_links(drop, baseline, current, store, key, [loss.document for loss in losses[system]])
            for system, drop in drops.items()
        ]
    except InputError as error:
        return documents, [], [f"The links that broke cannot be shown: {error.cause}"]
    return documents, [own for own in links if own.count], []


def _warnings(
    baseline: Run, current: Run, tolerances: Tolerances, changes: Sequence[Change]
) -> Iterator[str]:
    if baseline == current:
        yield "the run was checked against itself"
    for role, run in (("baseline", baseline), ("run", current)):
        for system in run.systems:
            if edited := Figures(run, system).disagreements():
                figures = f"in the {role}, {system}'s {', '.join(edited)}"
                yield f"{figures} disagrees with its counts; the reading that is harder to pass was used"
    for name in tolerances.by_metric:
        if all(change.metric != name for change in changes):
            yield f"{name} has a tolerance, but the baseline has no such figure"


def _accept_command(baseline: str | None, reference: str | None, run: Run) -> str:
    def file(name: str | None) -> str | None:
        return name if name and Path(name).is_file() else None

    return shlex.join(
        ["harness", "check", file(baseline) or "baseline.json", file(reference) or run.id, "--accept"]
    )
