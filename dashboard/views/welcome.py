"""What stands in for a page while there are no runs."""

import subprocess
import sys

import streamlit as st

from harness.dashboard import show
from harness.storage.folders import home

# -P keeps the current folder, which may have a `systems` or `scorers` of its own, off the import path.
EVALUATE = (sys.executable, "-P", "-c", "from harness.cli import main; main()", "evaluate")


def draw() -> None:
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
