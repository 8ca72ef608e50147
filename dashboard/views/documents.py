"""The Documents page shows a system's chains in one document, beside the key's or another system's."""

import re

import streamlit as st

from harness.dashboard import address, reading, show
from harness.reports.panels import documents
from harness.reports.panels.documents import Trail
from harness.reports.panels.selection import Selection

KEY = ""
PLACE = ("pin", "step", "part", "word")
"""These parameters say where the reader is in one document."""
_NUMBER = re.compile("[0-9]{1,9}")


def draw(selection: Selection) -> None:
    """Draw the choice of systems and document, what happened in that document, and its chains."""
    opened = selection.opened
    controls = st.container(horizontal=True)
    cleared = ["pin", "step"]
    with controls, st.container(width=200):
        system = address.choose("system", "System", opened.ranked, pinned=True, resets=cleared)
    with controls, st.container(width=200):
        others = [KEY, *(name for name in opened.ranked if name != system)]
        against = address.choose("against", "Compare with", others, _side_title, resets=cleared) or None
    table = documents.ranking(selection, system, against)
    if not table.rows:
        show.notice("No document passes these filters.")
        return
    # Each document is offered with the figure that ranks it, which is in the last column.
    titles = {
        str(row[0]): f"{row[0]} · {texts[-1]}" for row, texts in zip(table.rows, table.texts[1:], strict=True)
    }
    names = list(titles)
    with controls, st.container(width=400):
        label = "Document, worst first" if against is None else "Document, furthest behind first"
        name = address.choose("document", label, names, titles.__getitem__, pinned=True, resets=PLACE)
    if name == names[0]:
        # A reader who is at one system's worst document goes on to the next system's worst.
        cleared += ["document", "part", "word"]

    sides = documents.side_by_side(opened, name, system, against)
    verdict = documents.verdict(selection, table, name, system, against)
    show.answer(verdict, sides.summary, warnings=sides.warnings)
    show.note(sides.legend)
    focus, pinned = _follow(sides.trails, _linked_word(name))
    reading.draw(opened.key[name], sides.columns, focus, pinned)
    metric = documents.shared_metric(opened, system, against)
    show.terms("document score", metric, "key", "entity", "singleton", "missed link", "wrong link")
    with st.expander("Scores of all documents"):
        show.table(table, "documents")


def _side_title(system: str) -> str:
    return system or "The key"


def _follow(trails: dict[str, Trail], word: int) -> tuple[int, int | None]:
    """Draw the choice of what to step through. Return the word to show, and the pinned chain's number."""
    titles = {"": "Nothing"} | {name: trail.title for name, trail in trails.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=400):
            label = "Pin and step through"
            name = address.choose("pin", label, list(titles), titles.__getitem__, resets=PLACE[1:])
        if not name:
            return word, None
        words = trails[name].words
        asked = [int(step) for step in address.wanted("step") if _NUMBER.fullmatch(step)]
        step = asked[0] if asked and 1 <= asked[0] <= len(words) else 1
        address.put("step", str(step))
        st.button("Previous", on_click=_go_to, args=(step - 1 or len(words),))
        st.button("Next", on_click=_go_to, args=(step % len(words) + 1,))
        st.text(f"{step:,} of {len(words):,}")
    return words[step - 1], trails[name].chain


def _go_to(step: int) -> None:
    address.put("step", str(step))
    address.put("part")


def _linked_word(document: str) -> int:
    """Return the word that a link from the Errors page points at, or -1 once another document is chosen."""
    for word in filter(_NUMBER.fullmatch, address.wanted("word")):
        if st.session_state.setdefault(f"word {word}", document) == document:
            address.put("word", word)
            return int(word)
    address.put("word")
    return -1
