"""The Errors page says where a system loses most, plots its error rates, and lists the examples of a bar."""

from collections.abc import Sequence
from math import ceil
from time import monotonic_ns
from typing import cast

import streamlit as st
from markupsafe import Markup

from harness.dashboard import address, show
from harness.findings.error_cases import ErrorCase
from harness.findings.error_records import spread_order
from harness.reports.charts.errors import PICKED
from harness.reports.error_tables import GROUPING_TITLES
from harness.reports.html.chains import in_sentence
from harness.reports.html.markup import tag
from harness.reports.panels import errors
from harness.reports.panels.errors import Cases, LinkFindings
from harness.reports.panels.panel import Panel
from harness.reports.panels.selection import Selection
from harness.scorers.analysis import Grouping

EXAMPLES_SHOWN = 20


def draw(selection: Selection) -> None:
    """Draw the answer, the rates of link errors, the classes of error, their examples, and the mentions."""
    if not selection.run.settings.protocol.has_chains:
        show.notice("GAP marks no chains, so there are no errors to classify. Documents shows each answer.")
        return
    top = st.container()
    left, right = st.columns(2, gap="medium")
    with left:
        system = address.choose("system", "System", selection.opened.ranked, pinned=True, resets=["page"])
    findings = errors.link_findings(selection, system)
    with top:
        _answer(system, selection.entity_type, findings)
    with right:
        by = _grouping(findings)

    rates, cases = errors.link_panel(selection, system, by)
    _clickable(rates)
    if selection.opened.scores(system).pronouns_only:
        show.notice(f"{system} resolves only pronouns, so it has links but no classes of error.")
        first = max(cases, key=lambda name: len(cases[name]))
    else:
        classes, class_cases = errors.class_panel(selection, system)
        _clickable(classes)
        cases = class_cases | cases
        first = errors.longest_bar(classes)
    _examples(selection, system, cases, first)
    for panel in errors.mention_panels(selection, system):
        show.panel(panel)
    if clicked := st.session_state.pop("clicked", None):  # on a laptop, the examples start below the screen
        show.scroll_to(".examples li:first-child", "nearest", clicked)


def _answer(system: str, entity_type: str | None, findings: LinkFindings) -> None:
    """Lead with the slice that loses most or, if none stands out, with the overall rates."""
    sentences = list(findings.summary)
    lead = sentences.pop(1 if findings.standouts else 0)
    subject = f"{system}, at {entity_type} mentions" if entity_type else system
    show.answer(f"{subject}. {lead}", " ".join(sentences))


def _grouping(findings: LinkFindings) -> Grouping:
    """Draw the choice of a grouping. It opens on the one in which the slice that loses most is seen."""
    titles = {str(by): GROUPING_TITLES[by].capitalize() for by in findings.rates.by}
    default = findings.standouts[0].slice[0][0] if findings.standouts else None
    chosen = address.choose(
        "by", "Group links by", list(titles), titles.__getitem__, default=default, resets=["error", "page"]
    )
    return cast(Grouping, chosen)


def _clickable(panel: Panel) -> None:
    """Draw a panel in which a click on a bar chooses that bar's examples."""
    # A chart reports only a change of its own selection. So each choice gets fresh charts, or else a bar that
    # was picked before another was chosen elsewhere could not be picked again.
    key = f"bars {panel.title} {address.wanted('error')}"

    def pick() -> None:
        for bar in st.session_state[key]["selection"][PICKED]:
            address.put("error", bar["Error"])
            address.put("page")
            st.session_state["clicked"] = monotonic_ns()

    show.heading(panel.title, panel.note)
    st.altair_chart(panel.charts[0], width="stretch", key=key, on_select=pick, selection_mode=PICKED)
    show.terms(*panel.terms)
    with st.expander("Table"):
        show.table(panel.table, panel.title)


def _examples(selection: Selection, system: str, cases: Cases, first: str) -> None:
    show.heading("Examples", "Click a bar, or choose it here. Examples are drawn from each document in turn.")
    left, right, last = st.columns([2, 1, 1], gap="medium", vertical_alignment="bottom")
    with left:
        names = sorted(cases, key=lambda name: not cases[name])
        titles = {name: f"{name} ({len(cases[name]):,})" for name in names}
        name = address.choose("error", "Error", names, titles.__getitem__, default=first, resets=["page"])
    found = cases[name]
    if not found:
        show.notice("There are no errors of this kind.", "good")
        return
    pages = ceil(len(found) / EXAMPLES_SHOWN)
    with right:
        page = address.choose_number("page", f"Page, of {pages}", pages)
    with last:
        show.download(errors.case_table(found), "examples")
    order = spread_order(found, lambda case: case.document.id)
    shown = order[(page - 1) * EXAMPLES_SHOWN : page * EXAMPLES_SHOWN]
    st.html(_listing(system, [found[place] for place in shown]))


def _listing(system: str, cases: Sequence[ErrorCase]) -> Markup:
    """Return a list of errors, each with its sentences and a link to its place on the Documents page."""
    items = []
    for case in cases:
        text = case.document
        url = address.link("documents", system=system, document=text.id, word=case.mentions[0].start)
        place = f"{text.id}, sentence {case.sentence}" if case.sentence else text.id
        header = tag("header", tag("b", case.description), tag("a", place, href=url))
        items.append(tag("li", header, *_sentences(case)))
    return tag("ol", *items, css="examples")


def _sentences(case: ErrorCase) -> list[Markup]:
    """Return the sentence of each of an error's mentions, in text order, and say which one is at fault."""
    if not any(case.document.words):
        return []
    lines = []
    for mention in sorted(case.mentions, key=lambda mention: mention.span):
        role = "At fault" if mention is case.mentions[0] else "Related"
        lines.append(tag("div", tag("small", role), in_sentence(case.document, mention)))
    return lines
