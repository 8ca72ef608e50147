"""Signals, and standard streams that cannot be written."""

import os
import signal
import subprocess
import sys

import pytest

from harness.runs.store import Store
from tests.support.evaluation import put

HARNESS = [sys.executable, "-P", "-c", "from harness.cli import main; main()"]
STUCK = """
    import time

    class Stuck:
        def resolve(self, view):
            print("stuck", flush=True)
            time.sleep(600)
"""


@pytest.mark.parametrize(
    ("send", "number", "jobs", "code", "message"),
    [
        (os.killpg, signal.SIGINT, 1, 130, "Error: interrupted\n"),
        (os.killpg, signal.SIGINT, 2, 130, "Error: interrupted\n"),
        (os.kill, signal.SIGTERM, 1, 143, "Error: stopped by SIGTERM\n"),
        (os.kill, signal.SIGKILL, 1, -9, ""),
    ],
)
def test_a_signal_leaves_no_process_and_no_partial_run(tmp_path, send, number, jobs, code, message):
    system = f"{put(tmp_path / 'stuck.py', STUCK)}:Stuck"
    with subprocess.Popen(
        [*HARNESS, "evaluate", "--jobs", str(jobs), "--system", system],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        assert "stuck\n" in process.stderr
        send(process.pid, number)
        # The pipe closes only when every child has ended too.
        assert (process.communicate(timeout=60)[1], process.returncode) == (message, code)
    assert [path.name for path in (Store().root / "runs").iterdir()] == [".gitignore"]


@pytest.mark.parametrize(
    ("line", "code"),
    [("check absent.json absent.json 2>/dev/full", 2), ("--help >/dev/full", 2), ("runs >&-", 0)],
)
def test_a_stream_that_fails_is_never_taken_for_a_regression(require, line, code):
    require(os.path.exists("/dev/full"), "needs /dev/full")
    result = subprocess.run(["sh", "-c", f'"$@" {line}', "sh", *HARNESS], capture_output=True, text=True)
    assert result.returncode == code and "Traceback" not in result.stderr


FORKING = """
    import os, time

    class Forking:
        def resolve(self, view):
            if not os.fork():
                time.sleep(600)
            os.kill(os.getpid(), 9)

    if __name__ == "__main__":
        Forking().resolve(None)
"""


@pytest.mark.parametrize(("form", "jobs"), [("{}:Forking", 1), ("{}:Forking", 2), ("command:{1} {0}", 1)])
def test_workers_do_not_outlive_their_system(tmp_path, form, jobs):
    system = form.format(put(tmp_path / "forking.py", FORKING), sys.executable)
    command = [*HARNESS, "evaluate", "--jobs", str(jobs), "--system", system, "--system", "singletons"]
    # The pipes close only when every worker has ended too.
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode == 3 and "singletons" in result.stdout


def test_a_command_does_not_outlive_a_harness_that_is_killed():
    system = "command:sh -c 'sleep 600 & echo stuck >&2; wait'"
    with subprocess.Popen([*HARNESS, "evaluate", "--system", system], stderr=subprocess.PIPE) as process:
        assert b"stuck\n" in process.stderr
        process.kill()
        assert process.communicate(timeout=60)[1] == b""
