"""The Resolve text page finds the coreference chains in English text that the user pastes."""

import json
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

import harness
from corefio.formats.common.losses import WHOLE_MENTIONS
from corefio.writing import WRITERS, write
from harness.converting import with_tree_heads
from harness.dashboard import desk, reading, show
from harness.reports.html.chains import AnnotatedColumn
from harness.reports.resolved_text import as_data, bracketed
from harness.reports.table import Table
from harness.systems.registry import SYSTEMS
from harness.text.resolver import ResolvedText

EXAMPLE = (
    "Marta found an old map in the attic. She showed it to her brother, and he said that it led to the mill. "
    "The two of them set out at dawn."
)
OFFERED = ("ranker", "encoder")


@dataclass
class ResolvingWork:
    """A browser's text and system, and the resolving that was last started, which may still be running."""

    text: str = EXAMPLE
    system: str = OFFERED[0]
    resolving: Future[ResolvedText] | None = None
    resolved_by: str = ""

    def take_input(self) -> None:
        """Keep what is in the box, and the chosen system."""
        self.text, self.system = st.session_state["text"], st.session_state["resolver"]

    def start(self) -> None:
        """Start to resolve what is in the box."""
        self.take_input()
        self.resolving = desk.in_background(partial(harness.resolve, self.text, system=self.system))
        self.resolved_by = self.system


def draw() -> None:
    """Draw the box for the text and, once it is resolved, its chains."""
    work = desk.kept("text", ResolvingWork)
    _draw_input(work)
    if work.resolving is None:
        return
    with st.spinner("Resolving… This goes on if you leave the page."):
        document = replace(work.resolving.result(), id="text")
    is_outdated = document.text != work.text
    warnings = ["The text has changed. Press Resolve to see its chains."] if is_outdated else []
    if work.resolved_by != work.system:
        warnings.append(f"These chains are {work.resolved_by}'s. Press Resolve to see {work.system}'s.")
    if not document.entities:
        show.answer("No two mentions in this text were found to corefer.", warnings=warnings)
        return
    mentions, chains = sum(map(len, document.entities)), len(document.entities)
    found = f"{mentions:,} mentions refer to {chains:,} {'entity' if chains == 1 else 'entities'}."
    show.answer(found, "The mentions of one entity have one colour and number.", warnings=warnings)
    show.terms("mention", "entity")
    reading.draw(document, [AnnotatedColumn("Chains", dict(enumerate(document.entities, 1)))])
    _downloads(document)
    rows = [(number, len(chain), " | ".join(chain)) for number, chain in enumerate(document.chains, 1)]
    show.table(Table(["Chain", "Size", "Text"], rows), "chains")


def _draw_input(work: ResolvingWork) -> None:
    st.session_state["text"], st.session_state["resolver"] = work.text, work.system
    st.text_area("English text", key="text", height=170, on_change=work.take_input)
    st.radio("System", OFFERED, key="resolver", horizontal=True, on_change=work.take_input)
    if megabytes := SYSTEMS[work.system].download_megabytes:
        show.notice(
            f"The first use of {work.system} downloads about {megabytes} MB. Your text stays on this machine."
        )
    st.button("Resolve", type="primary", on_click=work.start)


def _downloads(document: ResolvedText) -> None:
    """Draw a button for each form that `harness resolve` prints or writes."""
    files = {
        "JSON": ("chains.json", lambda: json.dumps(as_data(document), indent=2, ensure_ascii=False) + "\n"),
        "marked text": ("chains.txt", lambda: bracketed(document, coloured=False).rstrip() + "\n"),
    }
    with st.container(horizontal=True):
        for title, (name, content) in files.items():
            st.download_button(f"Download {title}", content, name, on_click="ignore")
        for format, writer in WRITERS.items():
            name = f"text{writer.suffixes[0]}"
            st.download_button(
                f"Download {format}", partial(_written, document, format), name, on_click="ignore"
            )


def _written(document: ResolvedText, format: str) -> bytes:
    with TemporaryDirectory() as folder:
        path = Path(folder, "text")
        write([with_tree_heads(document)], path, format, report=WHOLE_MENTIONS)
        return path.read_bytes()
