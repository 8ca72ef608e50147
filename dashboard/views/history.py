"""The History page checks the chosen run against a baseline, and follows scores from run to run."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import streamlit as st

from corefio import InputError
from harness.dashboard import address, runs, show
from harness.findings.error_analysis import answers_in_runs
from harness.gate import report
from harness.gate.baselines import (
    Baseline,
    chosen_baseline,
    configured_baseline,
    earlier_baselines,
    shared_systems,
)
from harness.gate.verdict import Verdict
from harness.reports.diff_tables import diff_report
from harness.reports.examples import Examples, Section, Sentences
from harness.reports.html.markup import Tone
from harness.reports.panels import history
from harness.reports.panels.selection import Selection
from harness.reports.table import Table
from harness.runs.run import Run, RunSummary
from harness.runs.store import Store
from harness.scorers.measures import title_of

CONFIGURED = "configured"
CHANGES_NAMED, LINKS_SHOWN = 4, 10


def draw(selection: Selection) -> None:
    """Draw the gate's verdict, the scores of all comparable runs, and then the evidence for the verdict."""
    available, run = runs.available(), selection.run
    is_upload = any(other.id == run.id for other in available.uploaded)
    summaries = [*available.stored, *(available.uploaded if is_upload else [])]
    summaries.sort(key=lambda other: other.created, reverse=True)
    titles = history.with_commits(available.titles, summaries)

    top, verdict = st.container(), None
    with top:
        configured = None if is_upload else _configured(run, summaries)
    baseline = _choose_baseline(configured, earlier_baselines(run, summaries), titles, available)
    with top, show.input_errors():
        if baseline:
            verdict = _verdict(baseline, run, selection.opened.store)
            _answer(verdict, baseline, run, titles)
        else:
            show.answer(
                "There is no earlier run to check this one against.",
                "A baseline is a finished run with the same key and settings, and a system of the same name.",
            )
    _scores_by_run(run, history.comparable(run, summaries), titles)
    if baseline and verdict is not None:
        _gate_report(verdict, selection)
        _changed_links(verdict, baseline.run, selection)


def _configured(run: Run, summaries: Sequence[RunSummary]) -> Baseline | None:
    try:
        return configured_baseline(run, Store(), summaries)
    except InputError as error:
        show.notice(f"The project's baseline is not used here: {error.cause}.", "warning")
        return None


def _choose_baseline(
    configured: Baseline | None,
    earlier: Sequence[RunSummary],
    titles: dict[str, str],
    available: runs.RunList,
) -> Baseline | None:
    """Draw the choice of a baseline, with the project's own first, unless there is none to choose."""
    options = {CONFIGURED: f"The project's baseline: {configured.configured_as}"} if configured else {}
    options |= {other.id: titles[other.id] for other in earlier}
    if not options:
        return None
    with st.columns([2, 1])[0]:
        chosen = address.choose("baseline", "Baseline", list(options), options.__getitem__)
    return configured if chosen == CONFIGURED else chosen_baseline(available.open(chosen).run)


def _verdict(baseline: Baseline, run: Run, store: Store) -> Verdict:
    """Return the gate's verdict. It is kept, since every click on the page would ask for it again."""
    verdicts: dict[object, Verdict] = st.session_state.setdefault("verdicts", {})
    request = (run.id, baseline.run.id, baseline.configured_as, repr(baseline.tolerances))
    if request not in verdicts:
        verdicts[request] = baseline.verdict(run, store)
    return verdicts[request]


def _answer(verdict: Verdict, baseline: Baseline, run: Run, titles: dict[str, str]) -> None:
    changes = list(dict.fromkeys(map(report.describe, verdict.regressions or verdict.improvements)))
    details = [f"{change}." for change in changes[:CHANGES_NAMED]]
    if len(changes) > CHANGES_NAMED:
        details.append(f"The gate report below has {len(changes) - CHANGES_NAMED} more.")
    if baseline.configured_as:
        details.append(f"The baseline is the project's, {baseline.configured_as}.")
    else:
        details.append(f"The baseline is {titles[baseline.run.id]}.")
    headline = report.headline(verdict)
    tone: Tone = "good" if verdict.passed else "error"
    if left_out := baseline.left_out(run):
        details.append(f"Not run this time, and so not checked: {', '.join(left_out)}.")
        if verdict.passed:
            headline += " in the systems that both runs have. harness check would fail the missing ones"
            tone = "info"
    checked = shared_systems(baseline.run, run).values()
    if added := [system for system in run.systems if system not in checked]:
        details.append(f"Not in the baseline, and so not checked: {', '.join(added)}.")
    show.answer(headline, "\n".join(details), warnings=verdict.warnings, tone=tone)


def _scores_by_run(run: Run, alike: Sequence[RunSummary], titles: dict[str, str]) -> None:
    metrics = history.metrics_in(alike)
    if not metrics:
        return
    left, right = st.columns([1, 2])
    with left:
        metric = address.choose("metric", "Metric", metrics, title_of)
    with right:
        systems = address.choose_several("systems", "Systems", history.systems_in(alike), "All systems")
    show.panel(history.history_panel(run, alike, metric, systems, titles))


def _gate_report(verdict: Verdict, selection: Selection) -> None:
    """Draw the figures that fail and the documents behind them. The other figures open on a click."""
    colours = selection.opened.colours
    show.heading("Gate report", "A figure fails if it falls by more than its tolerance.")
    show.terms("gate", "baseline", "tolerance")
    if verdict.regressions:
        with st.container(key="failing"):
            show.table(report.figure_table(verdict, verdict.regressions), "failing", colours)
        show.tables(report.loss_tables(verdict), "documents", colours)
    with st.expander("All figures"):
        show.table(report.figure_table(verdict, verdict.changes), "gate", colours)
    for remark in verdict.notes:
        show.note(remark)
    if verdict.accept:
        show.note(f"To make this run the project's baseline: {verdict.accept}")


def _changed_links(verdict: Verdict, baseline: Run, selection: Selection) -> None:
    """Draw what `harness diff` says of one of the systems whose figures moved."""
    run, store = selection.run, selection.opened.store
    old_names = {new: old for old, new in shared_systems(baseline, run).items() if new in run.systems}
    moved = [change for change in (*verdict.regressions, *verdict.changes) if change.delta]
    systems = list(dict.fromkeys(change.system for change in moved if change.system in old_names))
    if not (systems and run.settings.protocol.has_chains and store.holds(baseline.id)):
        return
    show.heading("Links that changed", "What harness diff says of the baseline and this run.")
    with st.columns(3)[0]:
        system = address.choose("changed", "System", systems)
    summary, *sections = _diff(store.root, (baseline.id, run.id), (old_names[system], system))
    assert isinstance(summary, Sentences)
    show.notice("\n".join(summary.sentences))
    show.tables([part.table() for part in sections if isinstance(part, Examples)], "links")
    show.terms("broken link", "fixed link", "missed link", "wrong link")
    with st.expander("Rates of error"):
        show.tables([part for part in sections if isinstance(part, Table)], "rates")


@lru_cache(16)
def _diff(root: Path, run_ids: tuple[str, str], systems: tuple[str, str]) -> list[Section]:
    old, new = answers_in_runs(Store(root), run_ids, systems)
    settings = old.signature.describe(len(new.key))
    return diff_report(new.changes_since(old), new.key, LINKS_SHOWN, settings, str(old.signature))
