import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from harness.cli import main

SHARED = Path(__file__).resolve().parents[2] / "shared"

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


@pytest.fixture
def cli():
    """Run the command line in this process; the result has exit_code, stdout and stderr."""
    return lambda *args, **options: CliRunner().invoke(
        main, list(map(str, args)), catch_exceptions=False, **options
    )
