"""The view of a document's text with its chains coloured. A long document is shown a part at a time."""

from collections.abc import Sequence

import streamlit as st

from corefio import Text
from harness.dashboard import address, show
from harness.reports.html.chains import AnnotatedColumn, chains_html, parts_of, rows_of


def draw(text: Text, columns: Sequence[AnnotatedColumn], focus: int = -1, pinned: int | None = None) -> None:
    """Draw the text once for each column of chains. If `focus` is a word's number, open at that word.

    The chain whose number is `pinned` stands out from the others.
    """
    if not any(text.words):
        show.notice("This document's file holds no words, so there is no text to show.")
        return
    # A part is named with its document, so that the choice does not pass to the next document.
    parts = {f"{text.id}:{number}": rows for number, rows in enumerate(parts_of(rows_of(text)), 1)}
    titles = {
        name: f"{number}: from sentence {text.sentence_of(rows[0].start) + 1:,}"
        for number, (name, rows) in enumerate(parts.items(), 1)
    }
    names = list(parts)
    name = next((name for name, rows in parts.items() if focus < rows[-1].stop), names[0])
    if len(parts) > 1:
        with st.container(width=280):
            name = address.choose("part", f"Part, of {len(parts)}", names, titles.__getitem__, default=name)
    st.html(chains_html(text, columns, parts[name], focus, pinned))
    if focus >= 0:
        show.scroll_to(".chains .focus", "center", occasion=focus)
        show.scroll_to(".chains", "nearest", occasion=focus)
