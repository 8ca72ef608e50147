"""The Patterns page explains a pronoun resolver's choices, and shows what CANDEL learned."""

from typing import cast

import streamlit as st

from corefio import Mention
from corefio.english.pronouns import PronounType
from harness.dashboard import address, show
from harness.findings.pronoun_verdicts import placed_quote
from harness.reports.charts.patterns import pattern_chart_width, tree_chart, tree_chart_width
from harness.reports.charts.scores import Chart
from harness.reports.descriptions import version_spaces
from harness.reports.html.chains import chains_html
from harness.reports.html.markup import cards
from harness.reports.panels import decisions
from harness.reports.panels.decisions import Case, explanations_by
from harness.reports.panels.patterns import PATTERNS_DRAWN, learned_panel, tree_frame
from harness.reports.panels.selection import Selection

OF_ONE_PRONOUN = ("candidate", "pronouns")
"""These parameters are cleared when another pronoun is shown."""
CANDIDATES = (
    "A candidate is a mention before the pronoun. It agrees if its person, speaker, number, gender and entity"
    " type fit. Only those that agree are scored, and higher is better."
)
HOBBS = (
    "Hobbs's search takes a point off for each candidate that it proposes earlier. It looks below the nearest"
    " clause or noun phrase (step 3), then at each higher one (step 6) and below that (step 7)."
)
TREE_VIEWS = {"": "Only the path", "whole": "Unfolded"}


def draw(selection: Selection) -> None:
    """Draw the decision on one chosen pronoun, and then the patterns that the system learned."""
    opened = selection.opened
    systems = [
        name
        for name in selection.run.systems
        if opened.scores(name).pronouns_only and explanations_by(opened, name)
    ]
    if not systems:
        show.notice("No system of this run explains its choices. Evaluate candel to see its patterns.")
        return
    controls = st.container(horizontal=True)
    with controls, st.container(width=150):
        system = address.choose("system", "System", systems, pinned=True, resets=OF_ONE_PRONOUN)
    explanations = explanations_by(opened, system)
    documents = [name for name in selection.documents if name in explanations]
    cases: list[Case] = []
    if documents:
        with controls, st.container(width=270):
            first = next((name for name in documents if explanations[name]["trees"]), None)
            resets = ("pronoun", *OF_ONE_PRONOUN)
            name = address.choose(
                "document", "Document", documents, default=first, pinned=True, resets=resets
            )
        cases = decisions.cases_in(opened, system, name)
    if not cases:
        show.answer("This document has no pronouns." if documents else f"{system} has no answers here.")
        _learned(selection, system, None)
        return
    with controls, st.container(width=380):
        case = _choose_pronoun(cases)
    show.answer(decisions.choice(case, system), case.verdict.grounds)
    show.note(decisions.tally(cases))
    _candidates(case, CANDIDATES if version_spaces(selection.run, system) else f"{CANDIDATES} {HOBBS}")
    if case.candidates:
        _path(case, explanations[name]["trees"])
    _learned(selection, system, case.decision["type"] if case.decision else None)


def _choose_pronoun(cases: list[Case]) -> Case:
    """Draw the choice of a pronoun. It opens on the first that has a path to show."""
    by_word = {str(case.word): case for case in cases}
    first = next((word for word, case in by_word.items() if case.candidates), None)
    titles = {word: case.title for word, case in by_word.items()}
    help = "Type ✕ or a word to narrow the list."
    word = address.choose(
        "pronoun",
        "Pronoun",
        list(by_word),
        titles.__getitem__,
        default=first,
        resets=OF_ONE_PRONOUN,
        help=help,
    )
    return by_word[word]


def _candidates(case: Case, note: str) -> None:
    """Draw the pronoun in its sentence, and what became of each mention that it might refer to."""
    column, rows = decisions.passage(case)
    st.html(chains_html(case.text, [column], rows))
    table = decisions.candidate_table(case)
    if table.rows:
        show.heading("Candidates", note)
        show.table(table, "candidates")


def _path(case: Case, trees: dict[str, str]) -> None:
    """Draw the path to one candidate on the parse tree, and the sum that gives its score."""
    assert case.decision
    by_rank = {str(rank): candidate for rank, candidate in enumerate(case.candidates, 1)}

    def title(rank: str) -> str:
        start, end = by_rank[rank]["span"]
        return placed_quote(case.text, Mention(start, end))

    show.heading("The path to a candidate, and its score")
    left, right = st.columns([2, 1])
    with left:
        candidate = by_rank[address.choose("candidate", "Path to the candidate", list(by_rank), title)]
    with right:
        whole = address.choose("tree", "Tree", list(TREE_VIEWS), TREE_VIEWS.__getitem__) == "whole"
    tree = trees[str(case.decision["sentence"])]
    frame = tree_frame(tree, case.decision["position"], candidate["position"], whole=whole)
    show.note(f"The path, drawn in red, is {candidate['path']}. A wide tree scrolls sideways.")
    _wide_chart(tree_chart(frame), tree_chart_width(frame), "tree")
    show.terms("path", "path notation", "tree labels")
    if table := decisions.score_table(candidate):
        show.table(table, "matching patterns")
        show.terms("pattern origin")


def _learned(selection: Selection, system: str, shown_type: PronounType | None) -> None:
    """Draw the patterns for one type of pronoun, which is at first that of the pronoun above."""
    by_type = version_spaces(selection.run, system)
    if not by_type:
        show.notice(f"{system} learns no patterns.")
        return
    st.divider()
    with st.container(width=280):
        default = shown_type if shown_type in by_type else None
        chosen = address.choose("pronouns", "Patterns for pronouns that are", list(by_type), default=default)
    learned = by_type[cast(PronounType, chosen)]
    sizes = learned["sizes"]
    figures = [
        (
            "Training pairs",
            f"{learned['positives'] + learned['negatives']:,}",
            f"{learned['positives']:,} positive",
        ),
        ("S", f"{sizes['S']:,}", "most specific patterns"),
        ("Interior", f"{sizes['interior']:,}", "patterns between"),
        ("G", f"{sizes['G']:,}", "most general patterns"),
    ]
    st.html(cards(figures))
    panel = learned_panel(learned)
    show.heading(panel.title, panel.note)
    for chart in panel.charts:
        drawn = (found["pattern"] for found in learned["patterns"][:PATTERNS_DRAWN])
        _wide_chart(chart, pattern_chart_width(drawn), "learned")
    show.terms(chosen, "pattern", "path notation", "tree labels", "positives", "negatives")
    with st.expander("Table"):
        show.table(panel.table, panel.title)


def _wide_chart(chart: Chart, width: int, name: str) -> None:
    """Draw a chart that scrolls sideways where the page is narrower than `width` pixels."""
    box = f".st-key-{name}"
    st.html(f"<style>{box} {{ overflow-x: auto; }} {box} > div {{ min-width: {width}px; }}</style>")
    with st.container(key=name):
        show.chart(chart)
