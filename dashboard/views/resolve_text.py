"""The Resolve text page."""

import streamlit as st

import harness
from corefio import Document
from dashboard import reading, show
from harness.tables import Table
from harness.web.chains import Column, numbered

EXAMPLE = (
    "Marta found an old map in the attic. She showed it to her brother, and he said that it led to the mill. "
    "The two of them set out at dawn."
)


def draw() -> None:
    with st.form("resolve", border=False):
        text = st.text_area("English text", EXAMPLE, height=170)
        if st.form_submit_button("Resolve", type="primary"):
            st.session_state.pop("resolved", None)
            with st.spinner("Resolving…"):
                st.session_state["resolved"] = harness.resolve(text)
    document: Document | None = st.session_state.get("resolved")
    if document is None:
        return
    if not document.entities:
        show.notice("No two mentions in this text were found to corefer.")
        return
    chains = numbered(document.entities)
    reading.draw(document, [Column("Chains", chains)])
    rows = [
        (number, len(chain), " | ".join(document.quote(*mention.span) for mention in chain))
        for number, chain in chains.items()
    ]
    show.table(Table(["Chain", "Mentions", "Text"], rows), "chains")
