"""The Overview page ranks the systems of a run."""

import streamlit as st

from harness.dashboard import address, show
from harness.reports.panels.overview import leaderboard_panel, metrics_panel, ranking_metrics
from harness.reports.panels.selection import Selection
from harness.reports.runs import footnotes
from harness.scorers.measures import title_of


def draw(selection: Selection) -> None:
    """Draw the leaderboard and the table of all metrics, with the corpus's notes and the run's warnings."""
    metrics = ranking_metrics(selection)
    with st.columns(3)[0]:
        metric = address.choose("metric", "Rank by", metrics, title_of)
    colours = selection.opened.colours
    show.panel(leaderboard_panel(selection, metric), colours)
    show.panel(metrics_panel(selection, metric), colours)
    for footnote in footnotes(selection.run):
        show.notice(footnote)
    warnings = [
        f"{name}: {text}" for name, system in selection.run.systems.items() for text in system.warnings
    ]
    if warnings:
        with st.expander(f"Warnings ({len(warnings)})"):
            show.notice("\n".join(warnings), "warning")
