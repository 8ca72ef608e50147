"""The Decoders page compares the pairwise systems, which differ in their learner and their decoder."""

from harness.dashboard import show
from harness.reports.descriptions import pairwise_systems
from harness.reports.panels import decoders
from harness.reports.panels.selection import Selection


def draw(selection: Selection) -> None:
    """Draw the verdict under each learner, and the panels."""
    systems = pairwise_systems(selection.run)
    if not systems:
        show.notice(
            "This run has no pairwise system. Evaluate link-first, link-best or greedy to compare them."
        )
        return
    show.finding(decoders.answer(selection))
    for panel in decoders.panels(selection):
        show.panel(panel, selection.opened.colours)
    if all(described["decoder"] != "exact" for described in systems.values()):
        show.note("To see how near greedy comes to the optimum, evaluate the system exact as well.")
