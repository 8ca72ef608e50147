"""The History page."""

import streamlit as st

from dashboard import address, runs, show
from harness.gate import check, report
from harness.panels.history import comparable, history_panel, systems_in
from harness.panels.overview import ranking_metrics
from harness.panels.selection import Selection
from scorers.measures import title_of


def draw(selection: Selection) -> None:
    shelf, run = runs.shelf(), selection.run
    everything = sorted([*shelf.stored, *shelf.uploaded], key=lambda other: other.created, reverse=True)
    alike = comparable(run, everything)
    left, right = st.columns([1, 2])
    with left:
        metric = address.choose("metric", "Metric", ranking_metrics(selection), title_of)
    with right:
        systems = address.choose_several("systems", "Systems", systems_in(alike), "All systems")
    show.panel(history_panel(run, alike, metric, systems), folded=True)

    show.heading("Gate report", "What harness check says of the run in the sidebar, against a baseline.")
    earlier = [other for other in alike if other.created < run.created]
    baselines = list(
        dict.fromkeys(other.id for other in (*earlier, *alike, *everything) if other.id != run.id)
    )
    if not baselines:
        show.notice("There is only one run so far. Evaluate again to have two to compare.")
        return
    with st.columns(2)[0]:
        baseline = address.choose("baseline", "Baseline", baselines, shelf.titles.__getitem__)
    verdict = check(shelf.open(baseline).run, run, store=selection.opened.store)
    show.notice(report.headline(verdict), "good" if verdict.passed else "error")
    if verdict.warnings:
        show.notice("\n".join(verdict.warnings), "warning")
    show.tables(report.tables(verdict), "gate", selection.opened.colours)
    for remark in verdict.notes:
        show.note(remark)
