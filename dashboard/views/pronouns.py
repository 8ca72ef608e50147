"""The Pronouns page compares the systems on each type of pronoun."""

import streamlit as st

from harness.dashboard import address, show
from harness.reports.panels.pronouns import SCOPES, pronoun_panels
from harness.reports.panels.selection import Selection
from harness.reports.scores import FIELD_TITLES


def draw(selection: Selection) -> None:
    """Draw the choice of which pronouns count and which figure to chart, and then the panels."""
    systems = selection.opened.systems_with("pronouns")
    if not systems:
        show.notice("This run has no pronoun scores.")
        return
    left, middle, right = st.columns([1, 1, 2])
    with left:
        scope = address.choose("scope", "Scope", list(SCOPES))
    with middle:
        field = address.choose("figure", "Figure", SCOPES[scope].fields, FIELD_TITLES.__getitem__)
    with right:
        systems = address.choose_several("systems", "Systems", systems, "All systems") or systems
    for panel in pronoun_panels(selection, systems, scope, field):
        show.panel(panel, selection.opened.colours, folded=True)
