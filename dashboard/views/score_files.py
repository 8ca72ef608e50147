"""The Score files page scores uploaded responses against an uploaded key."""

from collections.abc import Sequence
from typing import Any, get_args

import streamlit as st
from streamlit.typing import UploadedFile

from harness.dashboard import address, runs, show
from harness.dashboard.uploads import Scored, score_uploads
from harness.reports.panels.overview import leaderboard_panel, ranking_metrics
from harness.reports.panels.selection import Selection
from harness.reports.scores import score_tables
from harness.scorers.protocol import Match, ProtocolName, SingletonRule

OPTIONS = {"protocol": ProtocolName, "singletons": SingletonRule, "match": Match}
FURTHER_PAGES = ("Overview", "Pronouns", "Errors", "Documents")


def draw() -> None:
    """Draw the upload boxes and the scoring options and, once both sides have files, the scores."""
    left, right = st.columns(2)
    key = left.file_uploader("Key", accept_multiple_files=True, key="key-files")
    responses = right.file_uploader("Responses", accept_multiple_files=True, key="response-files")
    *columns, last = st.columns(len(OPTIONS) + 1, vertical_alignment="bottom")
    options = {
        name: column.selectbox(name.capitalize(), get_args(values), None, placeholder="As the key's scorer")
        for column, (name, values) in zip(columns, OPTIONS.items(), strict=True)
    }
    together = last.toggle("One response in several files")
    if not key or not responses:
        show.note(
            "Any format that harness score reads, gzipped or not. Several key files are read as one folder. "
            "Each response file is a system of its own, and goes with its companion, such as the .txt of an "
            ".ann. Uploads stay on this machine, and are deleted when the dashboard stops."
        )
        return
    scored = _scored(key, responses, together, options)
    address.put("run", scored.run)
    _results(Selection(runs.available().open(scored.run)), scored.warnings)


def _scored(
    key: Sequence[UploadedFile], responses: Sequence[UploadedFile], together: bool, options: dict[str, Any]
) -> Scored:
    """Score the uploads, unless this session has scored the same ones under the same options already."""
    request = repr(([file.file_id for file in (*key, *responses)], together, options))
    scored: dict[str, Scored] = st.session_state.setdefault("scored", {})
    if request not in scored:
        with st.spinner("Scoring…"):
            key_files = [(file.name, file.getvalue()) for file in key]
            response_files = [(file.name, file.getvalue()) for file in responses]
            scored[request] = score_uploads(key_files, response_files, runs.uploads(), together, **options)
    return scored[request]


def _results(selection: Selection, warnings: dict[str, list[str]]) -> None:
    run = selection.run
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Scored. These files are now the chosen run on the other pages:", width="content")
        for title in FURTHER_PAGES:
            st.page_link(st.session_state["pages"][title], query_params={"run": run.id})
    show.panel(leaderboard_panel(selection, ranking_metrics(selection)[0]), selection.opened.colours)
    for place, name in enumerate(run.systems):
        show.heading(name)
        for warning in warnings[name]:
            show.notice(f"Warning: {warning}", "warning")
        show.tables(score_tables(run.scores(name)), f"response-{place + 1}")
