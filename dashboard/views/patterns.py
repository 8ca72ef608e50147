"""The Patterns page explains a pronoun resolver's choices, and shows what CANDEL learned."""

from typing import cast

import streamlit as st

from corefio import Mention, Text
from corefio.english.pronouns import PronounType
from harness.dashboard import address, show
from harness.findings.error_cases import pronoun_corrections
from harness.reports.charts.patterns import tree_chart
from harness.reports.descriptions import version_spaces
from harness.reports.html.chains import in_sentence
from harness.reports.html.markup import cards
from harness.reports.panels.patterns import (
    candidate_table,
    explanations_by,
    learned_panel,
    pattern_table,
    tree_frame,
)
from harness.reports.panels.selection import Selection
from harness.systems.pronouns.decisions import Decision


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
    left, middle, right = st.columns([1, 1.4, 2])
    with left:
        system = address.choose("system", "System", systems, pinned=True)
    explanations = explanations_by(opened, system)
    if documents := [name for name in selection.documents if name in explanations]:
        with middle:
            text = opened.key[address.choose("document", "Document", documents, pinned=True)]
        explanation = explanations[text.id]
        wrong = pronoun_corrections(text, opened.predictions(system), selection.run.settings.protocol)
        decisions = {str(one["pronoun"]): one for one in explanation["decisions"] if one["candidates"]}
        with right:
            word = address.choose(
                "pronoun", "Pronoun", list(decisions), lambda word: _title(text, int(word), wrong)
            )
        decision = decisions[word]
        _choice(text, decision, explanation["trees"][str(decision["sentence"])], wrong.get(int(word)))
    else:
        show.notice("In these documents, no pronoun has a candidate in its own sentence.")
    _learned(selection, system)


def _title(text: Text, word: int, wrong: dict[int, str]) -> str:
    """Return a pronoun's entry in the select box: a tick or a cross, and the words before it."""
    mark = "✕" if word in wrong else "✓"
    return f"{mark} {text.quote(max(word - 3, 0), word - 1)} [{text.words[word]}] · word {word + 1}"


def _choice(text: Text, decision: Decision, tree: str, mistake: str | None) -> None:
    """Draw one decision: the pronoun in its sentence, the path to a candidate, and all candidates' scores."""
    pronoun, candidates = decision["pronoun"], decision["candidates"]
    show.heading("Why this antecedent")
    st.html(in_sentence(text, Mention(pronoun, pronoun), context=60))
    chosen = text.quote(*decision["antecedent"]) if decision["antecedent"] else None
    outcome = f"“{text.words[pronoun]}” → " + (f"“{chosen}”." if chosen else "no antecedent.")
    show.notice(f"{outcome} {mistake or 'The key agrees.'}", "warning" if mistake else "good")
    left, right = st.columns(2, vertical_alignment="bottom")
    rank = left.selectbox(
        "Path to the candidate",
        range(len(candidates)),
        format_func=lambda rank: f"{rank + 1}. {text.quote(*candidates[rank]['span'])}",
    )
    whole = right.toggle("Unfold the whole tree")
    show.chart(tree_chart(tree_frame(tree, decision["position"], candidates[rank]["position"], whole=whole)))
    show.table(candidate_table(text, decision), "candidates")
    if patterns := candidates[rank]["patterns"]:
        with st.expander("The patterns that weigh most on this path"):
            show.table(pattern_table(patterns), "matching patterns")


def _learned(selection: Selection, system: str) -> None:
    by_type = version_spaces(selection.run, system)
    if not by_type:
        show.notice(f"{system} learns no patterns.")
        return
    st.divider()
    with st.columns(3)[0]:
        pronoun_type = address.choose("pronouns", "Patterns for pronouns that are", list(by_type))
    learned = by_type[cast(PronounType, pronoun_type)]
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
    show.panel(learned_panel(learned), folded=True)
