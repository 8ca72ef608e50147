"""The Overview page ranks the systems of a run."""

import streamlit as st

from harness.dashboard import address, show
from harness.reports.panels.overview import leaderboard_panel, metrics_panel, ranking_metrics
from harness.reports.panels.selection import Selection
from harness.scorers.measures import title_of


def draw(selection: Selection) -> None:
    """Draw the leaderboard and the table of all metrics."""
    metrics = ranking_metrics(selection)
    with st.columns(3)[0]:
        metric = address.choose("metric", "Rank by", metrics, title_of)
    colours = selection.opened.colours
    show.panel(leaderboard_panel(selection, metric), colours)
    show.panel(metrics_panel(selection, metric), colours)
