"""Running another program as a task, which reports each line that the program prints.

The task must be isolated. When its process ends, so do the program and its children.
"""

import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from math import inf
from queue import Empty, SimpleQueue
from tempfile import TemporaryFile
from threading import Thread
from time import monotonic
from typing import Literal

from harness.execution.processes import Report

Ending = int | Literal["out of time", "silent"]
"""The program's exit status, or the limit that it passed."""

POLL_SECONDS = 0.05
DRAIN_SECONDS = 1
"""How long to wait for a further line once the program has exited. A worker of its may hold the pipe open."""


def run_program(
    arguments: Sequence[str], given: bytes, seconds: float, seconds_per_line: float | None, report: Report
) -> Ending:
    """Run a program, within a limit on its whole time and one on the wait for each line.

    Its input is a file, so it may read all of that before it prints anything.
    """
    with TemporaryFile() as source:
        source.write(given)
        source.seek(0)
        # Python would hold back what it prints to a pipe, and lose it when it is killed.
        environment = {"PYTHONUNBUFFERED": "1"} | dict(os.environ)
        program = subprocess.Popen(arguments, stdin=source, stdout=subprocess.PIPE, env=environment)
    lines: SimpleQueue[bytes] = SimpleQueue()

    def read() -> None:
        for line in program.stdout or ():
            lines.put(line)
        lines.put(b"")

    Thread(target=read, daemon=True).start()
    started = last_line = monotonic()
    is_open = True
    while program.poll() is None:
        if monotonic() - started > seconds:
            return "out of time"
        try:
            line = lines.get(timeout=POLL_SECONDS)
        except Empty:
            if monotonic() - last_line > (seconds_per_line or inf):
                return "silent"
            continue
        is_open = bool(line)
        if line.strip():
            report(line)
            last_line = monotonic()
    with suppress(Empty):
        while is_open and (line := lines.get(timeout=DRAIN_SECONDS)):
            report(line)
    return program.returncode
