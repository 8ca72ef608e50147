"""The docs' workflow for GitHub Actions keeps one comment up to date. A stand-in plays the part of `gh`."""

import os
import re
import subprocess
import textwrap
from pathlib import Path

GATE = Path(__file__).resolve().parents[3] / "docs" / "gate.md"
GH = """#!/bin/sh
case "$*" in
  *--jq*) ls comments ;;
  *"POST repos/o/r/issues/7/comments"*) cp comment.md "comments/$$" ;;
  *PATCH*) cp comment.md "comments/${5#repos/o/r/issues/comments/}" ;;
  *) exit 1 ;;
esac
"""


def script(step):
    found = re.search(rf"- name: {step}\n.*?run: \|\n((?: {{10}}[^\n]*\n)+)", GATE.read_text(), re.DOTALL)
    return textwrap.dedent(found[1])


def test_each_run_rewrites_the_one_comment(tmp_path):
    (tmp_path / "comments").mkdir()
    (tmp_path / "gh").write_text(GH)
    (tmp_path / "gh").chmod(0o755)
    environment = {
        "PATH": f"{tmp_path}{os.pathsep}{os.defpath}",
        "ISSUES": "repos/o/r/issues",
        "NUMBER": "7",
        "GITHUB_STEP_SUMMARY": "summary.md",
    }
    for report in ("## Failed", "## Passed", None):
        (tmp_path / "gate.md").unlink(missing_ok=True)
        if report:
            (tmp_path / "gate.md").write_text(report)
        for step in ("Summary", "Comment"):
            subprocess.run(["bash", "-e", "-c", script(step)], cwd=tmp_path, env=environment, check=True)
        [comment] = (tmp_path / "comments").iterdir()
        assert comment.read_text().startswith(f"<!-- harness gate -->\n{report or '## No verdict'}")
