import os
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from harness.cli import main

pytest_plugins = ["tests.support.sample_run"]

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def require():
    """Skip a test whose resource is missing, except in CI, where that is a failure."""

    def check(present, reason):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    return check


@pytest.fixture(scope="session")
def shared(require):
    require(SHARED.is_dir(), "needs the golden cases and corpora in ../shared")
    return SHARED


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_HOME", str(tmp_path / "harness-home"))
    monkeypatch.setenv("HARNESS_DATA", str(tmp_path / "harness-data"))


@pytest.fixture(autouse=True)
def installed_names_only(monkeypatch):
    """The checkout is on the path for `tests.support`. While a test runs, it must not supply `systems`."""
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if Path(entry).resolve() != ROOT])


@pytest.fixture(autouse=True)
def no_terminal_width(monkeypatch):
    """Examples wrap to COLUMNS, which pytest's workers inherit from readline."""
    monkeypatch.delenv("COLUMNS", raising=False)


@pytest.fixture
def cli():
    """Run the command line in this process; the result has exit_code, stdout and stderr."""
    return lambda *args, **options: CliRunner().invoke(
        main, list(map(str, args)), catch_exceptions=False, **options
    )
