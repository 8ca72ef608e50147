"""The Welcome page stands in for every page that shows a run, for as long as there are no runs."""

import subprocess
import sys
from concurrent.futures import Future

import streamlit as st

from harness.dashboard import desk, show
from harness.storage.home import home

# Unlike the command, the function reads no pyproject.toml, which may name another corpus or a baseline.
# -P keeps the current folder off the import path, so that a file there called harness.py is never run.
EVALUATE = (sys.executable, "-P", "-c", "import harness; harness.evaluate(corpus='sample')")

_evaluations: list[Future[str]] = []
"""The evaluations that were started, in any browser. Only the last can still be running."""


def draw() -> None:
    """Draw a button that evaluates the built-in systems on the sample corpus, or wait until that is done."""
    show.notice(
        f"There are no runs in {home().resolve()} yet.\n"
        "Evaluate the built-in systems on the sample corpus, which needs no download. "
        "Or upload a key and responses under Score files."
    )
    running = _is_running()
    label = "Evaluate the sample corpus"
    clicked = st.button(
        label, type="primary", icon=":material/play_arrow:", on_click=_start, disabled=running
    )
    show.terms("sample corpus")
    if running or clicked:
        with st.spinner("Training and scoring… This goes on if you leave the page.", show_time=True):
            _evaluations[-1].result()
        st.rerun()
    if _evaluations and (error := _evaluations[-1].result()):
        show.notice(f"The evaluation failed.\n{error}", "error")


def _is_running() -> bool:
    return bool(_evaluations) and not _evaluations[-1].done()


def _start() -> None:
    if not _is_running():
        _evaluations.append(desk.in_background(_evaluate))


def _evaluate() -> str:
    """Evaluate in a process of its own, and return what it printed if it failed."""
    done = subprocess.run(EVALUATE, capture_output=True, encoding="utf-8", errors="replace", check=False)
    return (done.stderr.strip() or f"It ended with code {done.returncode}.") if done.returncode else ""
