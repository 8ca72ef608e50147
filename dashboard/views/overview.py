"""The Overview page ranks the systems of a run."""

import streamlit as st

from harness.dashboard import address, show
from harness.reports.panels import overview
from harness.reports.panels.selection import Selection
from harness.scorers.measures import title_of


def draw(selection: Selection) -> None:
    """Draw the verdict, the choice of the metric that it is on, and the panels."""
    top = st.container()
    with st.columns(3)[0]:
        metric = address.choose("metric", "Rank by", overview.ranking_metrics(selection), title_of)
    with top:
        show.finding(overview.answer(selection, metric))
    for panel in overview.panels(selection, metric):
        show.panel(panel, selection.opened.colours)
