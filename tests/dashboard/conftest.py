import shutil

import pytest

from harness.dashboard import runs


@pytest.fixture(autouse=True)
def no_uploads_left_behind():
    """Scored uploads last as long as the process, and would be among the runs that a later test sees."""
    yield
    shutil.rmtree(runs.uploads().root / "runs", ignore_errors=True)
