"""The Documents page shows a system's chains in one document, beside the key's or another system's."""

import re

import streamlit as st

from harness.dashboard import address, reading, show
from harness.reports.panels.documents import columns, ranking
from harness.reports.panels.selection import Selection

KEY = ""
_WORD_NUMBER = re.compile("[0-9]{1,9}")
LEGEND = (
    "A chain has one colour and number on both sides; point at a mention to light up its chain. "
    "Singletons are dotted."
)
MARKS = "✕ marks what a response got wrong or, in the key, missed; its tooltip says how."


def draw(selection: Selection) -> None:
    """Draw the choice of systems and document, and then that document's chains."""
    opened = selection.opened
    left, middle, right = st.columns([1, 1, 2])
    with middle:
        system = address.choose("system", "System", opened.ranked, pinned=True)
    with left:
        others = [KEY, *(name for name in opened.ranked if name != system)]
        against = address.choose("against", "Compare with", others, lambda name: name or "The key") or None
    table = ranking(selection, system, against)
    # Each document is offered with the figure that ranks it, which is in the last column.
    figures = {str(row[0]): texts[-1] for row, texts in zip(table.rows, table.texts[1:], strict=True)}
    with right:
        label = "Document, worst first" if against is None else "Document, furthest behind first"
        name = address.choose(
            "document", label, list(figures), lambda id: f"{id} · {figures[id]}", pinned=True
        )
    with st.expander("Scores of all documents"):
        show.table(table, "documents")
    show.note(f"{LEGEND} {MARKS}" if selection.run.settings.protocol.has_chains else LEGEND)
    reading.draw(opened.key[name], columns(opened, name, system, against), _focus(name))


def _focus(document: str) -> int:
    """Return the word that a link from the Errors page points at, or -1 once another document is chosen."""
    for word in filter(_WORD_NUMBER.fullmatch, address.wanted("word")):
        if st.session_state.setdefault(f"word {word}", document) == document:
            address.put("word", word)
            return int(word)
    address.put("word")
    return -1
