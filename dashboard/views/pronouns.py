"""The Pronouns page compares the systems on each type of pronoun."""

import streamlit as st

from harness.dashboard import address, show
from harness.reports.panels import pronouns
from harness.reports.panels.pronouns import FIGURE_TITLES, GROUPINGS, SCOPES
from harness.reports.panels.selection import Selection


def draw(selection: Selection) -> None:
    """Draw the best system for each type, the choice of what counts, and the charts."""
    systems = selection.opened.systems_with("pronouns")
    if not systems:
        show.notice("This run has no pronoun scores.")
        return
    top = st.container()
    first, left, middle, right = st.columns([2, 2, 2, 3])
    with first:
        grouping = address.choose("pronouns", "Pronouns", list(GROUPINGS))
    with left:
        help = "\n\n".join(f"**{name}**: {scope.meaning}" for name, scope in SCOPES.items())
        scope = address.choose("scope", "Scope", list(SCOPES), help=help)
    with middle:
        field = address.choose("figure", "Figure", SCOPES[scope].fields, FIGURE_TITLES.__getitem__)
    with right:
        chosen = address.choose_several("systems", "Systems", systems, "All systems")
    systems = [system for system in systems if system in chosen] or systems
    with top:
        show.finding(pronouns.answer(selection, systems, field, grouping))
    if panel := pronouns.pronoun_panel(selection, systems, SCOPES[scope], field, grouping):
        show.panel(panel, selection.opened.colours)
