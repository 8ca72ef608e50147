"""The view of a document's text with its chains coloured. A long document is shown a part at a time."""

from collections.abc import Sequence

import streamlit as st

from corefio import Text
from harness.dashboard import show
from harness.reports.html.chains import Column, chains_html, parts_of, rows_of


def draw(text: Text, columns: Sequence[Column], focus: int = -1) -> None:
    """Draw the text once for each column of chains. If `focus` is a word's number, open at that word."""
    if not any(text.words):
        show.notice("This document's file holds no words, so there is no text to show.")
        return
    parts = {
        f"{number}: from sentence {text.sentence_of(rows[0].start) + 1:,}": rows
        for number, rows in enumerate(parts_of(rows_of(text)), 1)
    }
    names = list(parts)
    name = next((name for name, rows in parts.items() if focus < rows[-1].stop), names[0])
    if len(parts) > 1:
        with st.columns(3)[0]:
            name = st.selectbox(
                f"Part, of {len(parts)}", names, names.index(name), key=f"part {hash(text.id)} {focus}"
            )
    st.html(chains_html(text, columns, parts[name], focus))
    if focus >= 0:
        show.scroll_to(".chains .focus", "center")
