"""The History page follows scores from run to run, and checks the chosen run against a baseline."""

from collections.abc import Sequence

import streamlit as st

from harness.dashboard import address, runs, show
from harness.gate import report as report
from harness.gate.checking import check
from harness.reports.panels.history import comparable, history_panel, systems_in
from harness.reports.panels.overview import ranking_metrics
from harness.reports.panels.selection import Selection
from harness.runs.comparable import can_gate
from harness.runs.run import Run, RunSummary
from harness.scorers.measures import title_of

NO_BASELINE = ""


def draw(selection: Selection) -> None:
    """Draw the scores of all comparable runs, and then the regression gate's report."""
    available, run = runs.available(), selection.run
    everything = sorted(
        [*available.stored, *available.uploaded], key=lambda other: other.created, reverse=True
    )
    alike = comparable(run, everything)
    left, right = st.columns([1, 2])
    with left:
        metric = address.choose("metric", "Metric", ranking_metrics(selection), title_of)
    with right:
        systems = address.choose_several("systems", "Systems", systems_in(alike), "All systems")
    show.panel(history_panel(run, alike, metric, systems), folded=True)

    show.heading("Gate report", "What harness check says of the run in the sidebar, against a baseline.")
    if baseline := _baseline(run, everything, available.titles):
        _gate_report(available.open(baseline).run, selection)
    else:
        show.notice("No other run scored this key under these settings. Evaluate again to have a baseline.")


def _baseline(run: Run, summaries: Sequence[RunSummary], titles: dict[str, str]) -> str:
    """Draw the choice of a baseline, and return its id.

    The default is the last run before this one that the gate accepts, or else a later one, or else none.
    """
    usable = [other for other in summaries if can_gate(other, run) and other.is_whole]
    earlier_first = sorted(usable, key=lambda other: other.created >= run.created)
    preferred = [other.id for other in earlier_first if other.id != run.id] or [NO_BASELINE]
    options = [other for other in dict.fromkeys([*preferred, *titles]) if other != run.id]
    with st.columns(2)[0]:
        return address.choose("baseline", "Baseline", options, lambda other: titles.get(other, "None"))


def _gate_report(baseline: Run, selection: Selection) -> None:
    verdict = check(baseline, selection.run, store=selection.opened.store, quote=True)
    show.notice(report.headline(verdict), "good" if verdict.passed else "error")
    if verdict.warnings:
        show.notice("\n".join(verdict.warnings), "warning")
    show.tables(report.tables(verdict), "gate", selection.opened.colours)
    for remark in verdict.notes:
        show.note(remark)
