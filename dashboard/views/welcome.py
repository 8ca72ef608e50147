"""The Welcome page stands in for every page that shows a run, for as long as there are no runs."""

import subprocess
import sys

import streamlit as st

from harness.dashboard import show
from harness.storage.home import home

# -P keeps the current folder off the import path, so that a file there called harness.py is never run.
EVALUATE = (sys.executable, "-P", "-m", "harness", "evaluate")


def draw() -> None:
    """Draw a button that evaluates the built-in systems on the sample corpus, in a process of its own."""
    show.notice(
        f"There are no runs in {home().resolve()} yet.\n"
        "Evaluate the built-in systems on the sample corpus, which needs no download. "
        "Or upload a key and responses under Score files."
    )
    if st.button("Evaluate the sample corpus", type="primary", icon=":material/play_arrow:"):
        with st.spinner("Training and scoring…", show_time=True):
            done = subprocess.run(
                EVALUATE, capture_output=True, encoding="utf-8", errors="replace", check=False
            )
        if done.returncode == 0:
            st.rerun()
        show.notice(done.stderr.strip(), "error")
