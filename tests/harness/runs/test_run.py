import json
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import harness
from harness.runs.readable_json import readable_json
from harness.runs.system_names import current_names
from tests.support.conll_files import write_files

SCALARS = st.none() | st.booleans() | st.integers(-9, 9) | st.floats(-9, 9) | st.text(max_size=4)
JSON = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=3), inner))


@given(JSON)
def test_readable_json_reads_back_the_same(content):
    assert json.loads(readable_json(content)) == content


def test_a_figure_has_its_own_line_and_a_matrix_has_one():
    lines = readable_json({"muc": {"f1": 50.0}, "counts": [[1, 2], [3, 4.5]]}).splitlines()
    assert lines == ["{", ' "muc": {', '  "f1": 50.0', " },", ' "counts": [[1,2],[3,4.5]]', "}"]


@pytest.fixture
def new_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files()
    return lambda **options: harness.run_from_files("key", {"mine": "good"}, **options).run


def test_a_label_that_looks_like_json_is_kept(new_run):
    harness.accept("run.json", new_run(label='f1": NaN'))
    assert harness.Store().find("run.json").label == 'f1": NaN'


def git(*arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    return subprocess.check_output(["git", *identity, *arguments], text=True).strip()


def test_a_run_records_its_commit_and_whether_a_tracked_file_changed(new_run):
    git("init", "--quiet")
    assert (new_run().commit, new_run().short_commit) == (None, "")
    git("add", "bad")
    git("commit", "--quiet", "--message", "Add a response")
    commit = git("rev-parse", "HEAD")
    assert (new_run().commit, new_run().short_commit) == (commit, commit[:8])
    Path("bad").write_text("")
    assert (new_run().commit, new_run().short_commit) == (f"{commit}-dirty", f"{commit[:8]}-dirty")


def test_a_baseline_may_name_a_built_in_system_by_its_former_module():
    run = ["harness.systems.pronouns.hobbs:Hobbs", "harness.systems.floors:HeadMatch"]
    names = current_names(["systems.hobbs:Hobbs", "systems.mine:Mine"], run)
    assert names == {"systems.hobbs:Hobbs": run[0], "systems.mine:Mine": "systems.mine:Mine"}
