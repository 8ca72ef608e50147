"""The Errors page charts a system's errors, and lists the examples behind the bar that is clicked."""

from collections.abc import Sequence
from math import ceil
from time import monotonic_ns
from typing import cast

import streamlit as st
from markupsafe import Markup

from harness.dashboard import address, show
from harness.findings.error_cases import ErrorCase
from harness.reports.charts.errors import PICKED
from harness.reports.html.chains import in_sentence
from harness.reports.html.markup import tag
from harness.reports.panels.errors import GROUPING_TITLES, Cases, case_table, class_panel, link_panel
from harness.reports.panels.panel import Panel
from harness.reports.panels.selection import Selection
from harness.scorers.analysis import Grouping

EXAMPLES_SHOWN = 20


def draw(selection: Selection) -> None:
    """Draw the classes of error and the missed and wrong links side by side, above their examples."""
    if not selection.run.settings.protocol.has_chains:
        show.notice("GAP marks no chains, so there are no errors to classify. Documents shows each answer.")
        return
    left, right = st.columns(2, gap="medium")
    with left:
        system = address.choose("system", "System", selection.opened.ranked, pinned=True)
    with right:
        titles = cast(dict[str, str], GROUPING_TITLES)
        by = cast(Grouping, address.choose("by", "Group links by", list(titles), titles.__getitem__))
    cases: Cases = {}
    with left:
        if selection.opened.scores(system).pronouns_only:
            show.notice(f"{system} resolves only pronouns, so it has links but no classes of error.")
        else:
            classes, cases = class_panel(selection, system)
            _clickable(classes)
    with right:
        links, link_cases = link_panel(selection, system, by)
        _clickable(links)
    _examples(selection, system, cases | link_cases)
    if clicked := st.session_state.pop("clicked", None):  # on a laptop, the examples start below the screen
        show.scroll_to(".examples li:first-child", "nearest", clicked)


def _clickable(panel: Panel) -> None:
    """Draw a panel in which a click on a bar chooses that bar's examples."""
    key = f"bars {panel.title}"

    def pick() -> None:
        for bar in st.session_state[key]["selection"][PICKED]:
            address.put("error", bar["Error"])
            st.session_state["clicked"] = monotonic_ns()

    show.heading(panel.title, panel.note)
    st.altair_chart(panel.charts[0], width="stretch", key=key, on_select=pick, selection_mode=PICKED)
    with st.expander("Table"):
        show.table(panel.table, panel.title)


def _examples(selection: Selection, system: str, cases: Cases) -> None:
    show.heading("Examples", "Click a bar, or choose it here.")
    left, right, last = st.columns([2, 1, 1], gap="medium", vertical_alignment="bottom")
    with left:
        names = sorted(cases, key=lambda name: not cases[name])
        name = address.choose("error", "Error", names, lambda name: f"{name} ({len(cases[name]):,})")
    found = cases[name]
    if not found:
        show.notice("There are no errors of this kind.", "good")
        return
    pages = ceil(len(found) / EXAMPLES_SHOWN)
    page = right.number_input(f"Page, of {pages}", 1, pages, key=f"examples {name} {pages}")
    with last:
        show.download(case_table(found), "examples")
    st.html(_listing(selection, system, found[(page - 1) * EXAMPLES_SHOWN : page * EXAMPLES_SHOWN]))


def _listing(selection: Selection, system: str, cases: Sequence[ErrorCase]) -> Markup:
    """Return a list of errors, each with its sentences and a link to its place on the Documents page."""
    items = []
    for case in cases:
        text, word = case.document, case.mentions[0].start
        url = address.link("documents", run=selection.run.id, system=system, document=text.id, word=word)
        place = f"{text.id}, sentence {text.sentence_of(word) + 1}" if text.words else text.id
        in_order = sorted(case.mentions, key=lambda mention: mention.span)
        lines = [in_sentence(text, mention) for mention in in_order] if any(text.words) else []
        items.append(tag("li", tag("header", tag("b", case.description), tag("a", place, href=url)), *lines))
    return tag("ol", *items, css="examples")
