"""The Decoders page compares the pairwise systems, which differ in their learner and their decoder."""

from harness.dashboard import show
from harness.reports.descriptions import pairwise_systems
from harness.reports.panels.decoders import decoder_panel, exact_panel, ratio_panel
from harness.reports.panels.selection import Selection


def draw(selection: Selection) -> None:
    """Draw the decoders' scores, the effect of the cost ratio, and the gap to the exact decoder."""
    if not pairwise_systems(selection.run):
        show.notice(
            "This run has no pairwise system. Evaluate link-first, link-best or greedy to compare them."
        )
        return
    colours = selection.opened.colours
    show.panel(decoder_panel(selection), colours)
    if ratios := ratio_panel(selection):
        show.panel(ratios, colours, folded=True)
    else:
        show.notice(
            "No system of this run tuned its cost ratio, so there is no curve of precision and recall."
        )
    if gap := exact_panel(selection):
        show.panel(gap, colours)
    else:
        show.notice("For the gap to the optimum, evaluate with --system exact --system greedy.")
