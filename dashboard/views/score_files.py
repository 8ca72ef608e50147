"""The Score files page scores uploaded responses against an uploaded key."""

import secrets
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import Any, get_args

import streamlit as st

from corefio import InputError
from corefio.formats import FORMATS
from harness.dashboard import address, desk, runs, show, upload_box
from harness.dashboard.upload_box import Box
from harness.dashboard.uploads import REPAIR, Scored, score_uploads
from harness.findings.comparison import rank
from harness.findings.comparison_verdict import verdict_on
from harness.reports.caveats import caveats
from harness.reports.glossary import MEANINGS
from harness.reports.panels.overview import leaderboard_panel, ranking_metrics
from harness.reports.panels.selection import Selection
from harness.reports.scores import score_tables
from harness.scorers.notices import UNANSWERED
from harness.scorers.protocol import Match, ProtocolName, SingletonRule

RULES = {
    "protocol": (get_args(ProtocolName), ["protocol"]),
    "singletons": (get_args(SingletonRule), ["singleton"]),
    "match": (get_args(Match), ["exact match", "head match", "partial match"]),
}
"""These are the scoring options, each with its values and the terms that explain it."""
FURTHER_PAGES = ("Overview", "Pronouns", "Errors", "Documents")


@dataclass
class ScoringWork:
    """A browser's uploads and options, and the scoring of them, which may still be running."""

    id: str = field(default_factory=lambda: secrets.token_hex(3))
    key: Box = field(default_factory=lambda: Box("Key", keeps_namesakes=False))
    responses: Box = field(default_factory=lambda: Box("Responses", keeps_namesakes=True))
    options: dict[str, Any] = field(default_factory=dict)
    request: object = None
    scoring: Future[Scored] | None = None
    chosen_run: str | None = None


def draw() -> None:
    """Draw the upload boxes and the scoring options and, once both sides have files, the scores."""
    work = desk.kept("uploads", ScoringWork)
    has_files = bool(work.key.files or work.responses.files)
    if not has_files and address.wanted("uploads") not in ([], [work.id]):
        show.notice("The uploads are gone: the dashboard was restarted, or they were another browser's.")
    address.put("uploads", *([work.id] if has_files else []))
    results = st.container()
    folders = st.toggle("Choose whole folders")
    for column, box, term in zip(st.columns(2), (work.key, work.responses), ("key", "response"), strict=True):
        with column:
            upload_box.draw(box, folders=folders, help=MEANINGS[term])
    _options(work.options)
    show.note(
        "Any format that harness score reads, as files, folders or zips. A folder or a zip is one system, "
        "and so are files that answer different documents. Uploads stay on this machine, and are deleted "
        "when the dashboard stops."
    )
    if not (work.key.files and work.responses.files):
        return
    with results:
        scored = _scored(work)
        if scored is None or scored.run is None:
            return
        selection = Selection(runs.available().open(scored.run))
        _answer(selection, scored)
    _tables(selection, scored)


def _options(options: dict[str, Any]) -> None:
    """Draw the scoring options, and keep in `options` what the user chooses."""

    def kept(name: str, default: object = None) -> dict[str, Any]:
        key = f"option {name}"
        st.session_state[key] = options.get(name, default)
        return {"key": key, "on_change": lambda: options.update({name: st.session_state[key]})}

    with st.expander("Options", expanded=True):
        for column, (name, (values, terms)) in zip(st.columns(3), RULES.items(), strict=True):
            help = "\n\n".join(f"**{term}**: {MEANINGS[term]}" for term in terms)
            column.selectbox(name.capitalize(), values, None, placeholder="Default", help=help, **kept(name))
        for column, side in zip(st.columns(2), ("key", "response"), strict=True):
            label = f"{side.capitalize()} format"
            column.selectbox(label, list(FORMATS), None, placeholder="Detect", **kept(f"{side}_format"))
        help = "Score a response whose words differ from the key's, as a language model's often do."
        st.toggle(REPAIR, help=help, **kept("repair", False))


def _scored(work: ScoringWork) -> Scored | None:
    """Score the uploads unless that is done already, and show the errors. A bad key gives None."""
    request = (work.key.changes, work.responses.changes, dict(work.options))
    if work.scoring is None or work.request != request:
        files = list(work.key.files), list(work.responses.files)
        work.request = request
        work.scoring = desk.in_background(partial(score_uploads, *files, runs.uploads(), **work.options))
    try:
        with st.spinner("Scoring…"):
            scored = work.scoring.result()
    except InputError as error:
        show.notice(f"The key cannot be used.\n{error}", "error")
        return None
    for name, fault in scored.faults.items():
        show.notice(f"The response {name} is not scored.\n{fault}", "error")
    faulty = (file for name in scored.faults for file in scored.files.get(name, [name]))
    work.responses.faulty = {file.partition("/")[0] for file in faulty}
    if scored.run and scored.run != work.chosen_run:
        work.chosen_run = scored.run
        address.put("run", scored.run)
    return scored


def _answer(selection: Selection, scored: Scored) -> None:
    warnings = [
        f"{name}: {warning}"
        for name, found in scored.warnings.items()
        for warning in found
        if not warning.startswith(UNANSWERED)  # `caveats` says this
    ]
    doubts = [*caveats(selection.run, selection.documents), *warnings]
    metric = ranking_metrics(selection)[0]
    [ranking] = rank(selection.all_scores(metric), [metric]).values()
    show.answer(verdict_on(ranking).sentence, warnings=doubts)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("The tables are below. See more of these files under", width="content")
        for title in FURTHER_PAGES:
            parameters = address.filters() | {"run": [selection.run.id]}
            st.page_link(st.session_state["pages"][title], query_params=parameters)


def _tables(selection: Selection, scored: Scored) -> None:
    show.source(selection)
    show.panel(leaderboard_panel(selection, ranking_metrics(selection)[0]), selection.opened.colours)
    for place, name in enumerate(selection.run.systems, 1):
        files = scored.files[name]
        show.heading(name, f"One system in {len(files):,} files." if len(files) > 1 else "")
        for warning in scored.warnings[name]:
            if warning.startswith(UNANSWERED):  # This names the documents.
                show.notice(warning, "warning")
        show.tables(score_tables(selection.run.scores(name)), f"response-{place}")
