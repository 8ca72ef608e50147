"""The functions with which pages draw text, tables and charts.

Streamlit reads most strings as Markdown, so whatever may hold users' text goes through here as escaped HTML.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

import streamlit as st

from corefio import InputError
from harness.reports.charts.colours import Colours
from harness.reports.charts.scores import Chart
from harness.reports.html import markup
from harness.reports.html.terms import meaning_of
from harness.reports.panels.panel import Answer, Panel
from harness.reports.panels.selection import Selection
from harness.reports.table import Table

LONGEST_FILE_NAME = 200


def heading(title: str, note: str = "") -> None:
    """Draw a section's heading, with a note below it."""
    st.html(markup.heading(title, note))


def note(text: str) -> None:
    """Draw a paragraph of explanation."""
    st.html(markup.note(text))


def notice(text: str, tone: markup.Tone = "info") -> None:
    """Draw a message in a box whose colour shows its tone."""
    st.html(markup.notice(text, tone))


def answer(
    sentence: str, detail: str = "", *, warnings: Sequence[str] = (), tone: markup.Tone = "info"
) -> None:
    """Draw the answer to the page's question, below any warnings that undermine it.

    The warnings about the run as a whole are on the page already.
    """
    if warnings:
        notice("\n".join(warnings), "warning")
    st.html(markup.answer(sentence, detail, tone))


def finding(found: Answer) -> None:
    """Draw an answer that `harness.reports.panels` has worded."""
    answer(found.sentence, "\n".join(found.details), warnings=found.warnings)


def terms(*names: str) -> None:
    """Draw the glossary's line for each of these terms, unless the page has shown it already."""
    shown: set[str] = st.session_state.setdefault("explained", set())
    new = [name for name in names if meaning_of(name) and meaning_of(name) not in shown]
    shown.update(map(meaning_of, new))
    if new:
        st.html(markup.definitions(new))


def start_page(title: str, question: str) -> None:
    """Draw a page's title and the question that it answers, and forget what the last page showed."""
    st.session_state.update(explained=set(), source=None)
    st.html(markup.tag("h1", title, css="title") + markup.note(question))


def source(selection: Selection) -> None:
    """Say which run and filters the rest of the page shows, on the page and in its downloads."""
    st.session_state["source"] = selection
    st.html(markup.facts(selection.facts))


@contextmanager
def input_errors() -> Iterator[None]:
    """Show an InputError from the block as the command line words it, and go on after the block."""
    try:
        yield
    except InputError as error:
        notice(f"Error: {error}", "error")


def scroll_to(selector: str, block: Literal["center", "nearest"], occasion: int = 0) -> None:
    """Scroll to the element that a CSS selector finds. To scroll there again, give another `occasion`.

    This takes a script, because the browser would look for a #fragment of the URL before the page is drawn.
    """
    scroll = f"document.querySelector({selector!r})?.scrollIntoView({{block: {block!r}}})"
    st.html(f"<script>setTimeout(() => {scroll}, 300) // {occasion}</script>", unsafe_allow_javascript=True)


def chart(drawn: Chart) -> None:
    """Draw a chart across the full width."""
    st.altair_chart(drawn, width="stretch")


def download(content: Table, name: str) -> None:
    """Draw a button that downloads the table as CSV. `name` must be unique on the page.

    The file is named after it, and after the run and the filters.
    """
    selection: Selection | None = st.session_state.get("source")
    parts = [name.lower(), selection.run.id, *selection.filters.values()] if selection else [name.lower()]
    stem = "_".join(re.sub(r"[^\w.]+", "-", part) for part in parts)[:LONGEST_FILE_NAME]
    st.download_button(
        "Download CSV",
        lambda: _csv(content, selection),
        f"{stem}.csv",
        "text/csv",
        key=f"download {name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def _csv(content: Table, selection: Selection | None) -> str:
    """Return the table as CSV. A filtered one gains two columns, so that it is not taken for the whole."""
    if selection and selection.filters:
        filters = " ".join(f"{name}:{value}" for name, value in selection.filters.items())
        rows = [[*row, selection.run.id, filters] for row in content.rows]
        content = content._replace(header=[*content.header, "Run", "Filters"], rows=rows)
    return f"{content.render('csv')}\n"


def table(content: Table, name: str, colours: Colours | None = None) -> None:
    """Draw a table, its download button and help for its terms. `colours` mark the systems' rows."""
    with st.container(gap="xxsmall"):
        st.html(markup.table_html(content, colours))
        download(content, name)
        terms(*markup.table_terms(content))


def tables(contents: Iterable[Table], name: str, colours: Colours | None = None) -> None:
    """Draw several tables, each under its title. Their files are numbered after `name`."""
    for number, content in enumerate(contents, 1):
        if content.title:
            st.html(markup.tag("b", content.title))
        table(content, f"{name}-{number}", colours)


def panel(content: Panel, colours: Colours | None = None) -> None:
    """Draw a panel's heading, charts and table. A folded table opens on a click."""
    heading(content.title, content.note)
    if content.charts:
        for column, drawn in zip(st.columns(len(content.charts)), content.charts, strict=True):
            with column:
                chart(drawn)
    if content.folded:
        terms(*content.terms, *markup.table_terms(content.table))
    with st.expander("Table") if content.folded else st.container():
        table(content.table, content.title, colours)
    terms(*content.terms)
