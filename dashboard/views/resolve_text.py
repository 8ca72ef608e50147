"""The Resolve text page finds the coreference chains in English text that the user pastes."""

from typing import TYPE_CHECKING

import streamlit as st

import harness
from harness.dashboard import reading, show
from harness.reports.html.chains import Column
from harness.reports.table import Table

if TYPE_CHECKING:
    from harness.text.resolver import ResolvedText

EXAMPLE = (
    "Marta found an old map in the attic. She showed it to her brother, and he said that it led to the mill. "
    "The two of them set out at dawn."
)


def draw() -> None:
    """Draw the box for the text and, once it is resolved, its chains."""
    # Streamlit empties the box on a change of page, and the chains below it would be another text's.
    earlier: ResolvedText | None = st.session_state.get("resolved")
    st.session_state.setdefault("text", earlier.text if earlier else EXAMPLE)
    with st.form("resolve", border=False):
        text = st.text_area("English text", key="text", height=170)
        if st.form_submit_button("Resolve", type="primary"):
            st.session_state.pop("resolved", None)
            with st.spinner("Resolving…"):
                st.session_state["resolved"] = harness.resolve(text)
    document: ResolvedText | None = st.session_state.get("resolved")
    if document is None:
        return
    if not document.entities:
        show.notice("No two mentions in this text were found to corefer.")
        return
    reading.draw(document, [Column("Chains", dict(enumerate(document.entities, 1)))])
    rows = [(number, len(chain), " | ".join(chain)) for number, chain in enumerate(document.chains, 1)]
    show.table(Table(["Chain", "Mentions", "Text"], rows), "chains")
