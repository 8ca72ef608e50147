"""A machine on which LightGBM cannot load, as a fresh Mac is."""

import json
import os
import subprocess
import sys

import pytest

from harness.cli.dashboard import SCRIPT
from harness.systems.registry import SYSTEMS
from tests.support.evaluation import put, refusal, systems


@pytest.fixture(autouse=True)
def without_openmp(tmp_path, monkeypatch):
    put(tmp_path / "site/lightgbm.py", "raise OSError('Library not loaded: @rpath/libomp.dylib')")
    monkeypatch.syspath_prepend(tmp_path / "site")
    users = (
        "lightgbm",
        "harness.systems.learning.boosting",
        "harness.systems.ranker",
        "harness.systems.detector",
        "harness.evaluation.detection",
    )
    for name in [name for name in sys.modules if name.startswith(users)]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setattr(
        "harness.evaluation.plan.SYSTEMS", {name: SYSTEMS[name] for name in ("hobbs", "ranker")}
    )


def test_the_other_systems_run_and_a_gate_misses_the_one_left_out(cli, tmp_path):
    result = cli("evaluate", "--json")
    assert result.exit_code == 0 and "ranker is left out" in result.stderr and "libomp" in result.stderr
    assert list(json.loads(result.stdout)["systems"]) == ["hobbs"]
    baseline = tmp_path / "baseline.json"
    assert cli("evaluate", *systems("hobbs", "ranker=nearest"), "--out", baseline).exit_code == 0
    assert cli("evaluate", "--baseline", baseline).exit_code == 1


@pytest.mark.parametrize("arguments", [systems("ranker"), ["--mentions", "predicted", *systems("hobbs")]])
def test_asking_for_what_needs_it_gives_one_message(cli, arguments):
    message = refusal(cli, *arguments)
    assert message.count("brew install libomp") == 1 and "Traceback" not in message


def test_the_dashboard_opens(tmp_path):
    script = f"""
from streamlit.testing.v1 import AppTest
app = AppTest.from_file({str(SCRIPT)!r}, default_timeout=120).run()
assert app.button and not app.exception, app.exception
"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
