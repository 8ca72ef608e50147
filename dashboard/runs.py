"""The runs on offer, and the sidebar that chooses and filters one."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import streamlit as st

from corefio import InputError
from harness.dashboard import address
from harness.reports.html.markup import facts
from harness.reports.panels.cache import listing, open_run
from harness.reports.panels.history import moment
from harness.reports.panels.selection import OpenRun, Selection
from harness.runs.from_files import distinct
from harness.runs.run import RunSummary
from harness.runs.store import Store

ALL_TYPES = ""


class Shelf(NamedTuple):
    """The runs that open, newest first, and what is wrong with the others."""

    stored: list[RunSummary]
    uploaded: list[RunSummary]
    damaged: list[InputError]

    @property
    def titles(self) -> dict[str, str]:
        """Short enough for the sidebar. Of two that would be equal, the later is numbered."""
        runs = [*self.stored, *self.uploaded][::-1]
        titles = distinct(f"{run.label or run.corpus.title} · {moment(run)}" for run in runs)
        return {run.id: title for run, title in reversed(list(zip(runs, titles, strict=True)))}

    def open(self, run_id: str) -> OpenRun:
        store = uploads() if any(run.id == run_id for run in self.uploaded) else Store()
        return open_run(store, run_id)


@st.cache_resource(show_spinner=False)
def _scratch() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="harness-uploads-")


def uploads() -> Store:
    """Scored uploads are kept apart from the user's runs, until the server stops."""
    return Store(Path(_scratch().name))


def shelf() -> Shelf:
    (stored, damaged), (uploaded, _) = listing(Store()), listing(uploads())
    return Shelf(stored, uploaded, damaged)


def choose_run(runs: Shelf, *, genres: bool, entity_types: bool) -> Selection:
    """The sidebar. The keywords say which filters the page obeys."""
    titles = runs.titles
    with st.sidebar:
        run_id = address.choose("run", "Run", list(titles), titles.__getitem__, pinned=True)
    opened = runs.open(run_id)
    chosen_genres, entity_type = list[str](), ALL_TYPES
    with st.sidebar:
        if genres and len(known := sorted(set(opened.run.genres))) > 1:
            chosen_genres = address.choose_several("genre", "Genre", known, "All genres")
        if entity_types and opened.entity_types:
            options = [ALL_TYPES, *opened.entity_types]
            entity_type = address.choose("type", "Entity type", options, lambda name: name or "All types")
    selection = Selection(opened, chosen_genres, entity_type or None)
    st.html(facts(selection.facts))
    return selection
