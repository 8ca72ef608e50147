"""One evaluation of the sample corpus, which the tests of reports and pages share."""

import pytest

import harness
from harness.runs.store import Store

SYSTEMS = ["candel", "hobbs", "nearest", "head-match", "link-first", "greedy", "exact"]


@pytest.fixture(scope="session")
def evaluated(tmp_path_factory):
    """A store with a run on the sample corpus, and that run. Only link-first tunes its cost ratio."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HARNESS_HOME", str(home))
        fixed = {name: {"cost_ratio": 2} for name in ("greedy", "exact")}
        return Store(home), harness.evaluate(SYSTEMS, settings=fixed, label="sample", save=True)
