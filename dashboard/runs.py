"""The runs that the dashboard offers, and the sidebar that chooses and filters one of them."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import streamlit as st

from corefio import InputError
from harness.dashboard import address, show
from harness.reports.caveats import caveats, scoring_warnings
from harness.reports.names import short_names
from harness.reports.panels.cache import listing, open_run
from harness.reports.panels.history import moment
from harness.reports.panels.selection import OpenRun, Selection
from harness.runs.attempts import LATEST
from harness.runs.run import RunSummary
from harness.runs.store import Store
from harness.runs.system_names import distinct

ALL_TYPES = ""
SIDEBAR_WIDTH = 34
"""This many characters fit in the choice of a run."""


class RunList(NamedTuple):
    """The stored and the uploaded runs, each newest first, and an error for each run that does not open."""

    stored: list[RunSummary]
    uploaded: list[RunSummary]
    damaged: list[InputError]

    @property
    def titles(self) -> dict[str, str]:
        """A short title for each run, by its id. Of two equal titles, the later run's is numbered."""
        runs = [*self.stored, *self.uploaded]
        oldest_first = distinct(map(_title, reversed(runs)))
        return {run.id: title for run, title in zip(runs, reversed(list(oldest_first)), strict=True)}

    def find(self, reference: str) -> RunSummary | None:
        """Return the run that an id, a label or "latest" means. Stored runs come before uploaded ones."""
        runs = [*self.stored, *self.uploaded]
        return next((run for run in runs if reference in (run.id, run.label, LATEST)), None)

    def open(self, run_id: str) -> OpenRun:
        """Open the run with this id, from whichever store has it."""
        store = uploads() if any(run.id == run_id for run in self.uploaded) else Store()
        return open_run(store, run_id)


def _title(run: RunSummary) -> str:
    name = run.label or run.corpus.title
    return f"{name}{' (partial)' if run.partial else ''} · {moment(run)}"


@st.cache_resource(show_spinner=False)
def _scratch() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="harness-uploads-")


def uploads() -> Store:
    """Return the temporary store of scored uploads, which lasts until the server stops."""
    return Store(Path(_scratch().name))


def available() -> RunList:
    """Return the runs that there are now."""
    stored, damaged = listing(Store())
    uploaded, _ = listing(uploads())
    return RunList(stored, uploaded, damaged)


def choose_run(runs: RunList, *, genres: bool, entity_types: bool) -> Selection:
    """Draw the sidebar, with the filters that the keywords ask for, and return what is chosen there."""
    opened = runs.open(_run_id(runs))
    datasets: list[str] = []
    chosen_genres: list[str] = []
    entity_type = ALL_TYPES
    with st.sidebar:
        if genres and opened.datasets:
            datasets = address.choose_several("dataset", "Dataset", opened.datasets, "All datasets")
        known_genres = sorted({opened.run.genres[row] for row in Selection(opened, datasets=datasets).rows})
        if genres and len(known_genres) > 1:
            chosen_genres = address.choose_several("genre", "Genre", known_genres, "All genres")
        if entity_types and opened.entity_types:
            options = [ALL_TYPES, *opened.entity_types]
            entity_type = address.choose("type", "Entity type", options, lambda name: name or "All types")
    return Selection(opened, chosen_genres, entity_type or None, datasets)


def _run_id(runs: RunList) -> str:
    """Draw the choice of a run, which follows the newest until the user chooses, and return its id."""
    titles = runs.titles
    followed = []
    for reference in [LATEST, *address.wanted("run")]:
        if reference not in titles and (run := runs.find(reference)):
            followed.append(reference)
            titles[reference] = f"{'Newest' if reference == LATEST else 'By label'}: {titles[run.id]}"
    labels = short_names(titles.values(), SIDEBAR_WIDTH)
    with st.sidebar:
        options = list(dict.fromkeys([*followed, *titles]))
        reference = address.choose("run", "Run", options, lambda option: labels[titles[option]])
    chosen, newest = runs.find(reference), runs.find(LATEST)
    assert chosen and newest
    if newest.created > chosen.created:
        with st.container(horizontal=True, vertical_alignment="center"):
            show.notice(f"A newer run exists: {titles[newest.id]}.")
            st.button("Follow the newest run", on_click=address.put, args=("run", LATEST))
    return chosen.id


def introduce(selection: Selection) -> None:
    """Draw what was scored, and every reason to doubt it. This goes above a page's answer."""
    show.source(selection)
    warnings = [*caveats(selection.run, selection.documents), *scoring_warnings(selection.run)]
    if warnings:
        show.notice("\n".join(warnings), "warning")
