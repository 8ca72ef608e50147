"""The benchmarks measure a command by the time and the peak memory of its whole process."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

HARNESS = Path(sys.executable).with_name("harness")


class Cost(NamedTuple):
    """The elapsed time and the peak resident memory of one process, with what it printed."""

    seconds: float
    megabytes: float
    output: str
    cpu_seconds: float
    """This is the user and system time of the process, and of the children that it waited for."""


def cost(
    command: Sequence[object],
    environment: Mapping[str, str] | None = None,
    exit_code: int = 0,
    keeps_output: bool = True,
) -> Cost:
    """Run the command once, with these extra environment variables. Exit unless it ends with `exit_code`.

    A child's peak memory is at least its parent's, so the caller must stay small.
    """
    words, variables = list(map(str, command)), {**os.environ, **(environment or {})}
    with TemporaryFile("w+", encoding="utf-8", errors="replace") as output:
        start = time.perf_counter()
        process = subprocess.Popen(words, env=variables, stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if os.waitstatus_to_exitcode(status) != exit_code:
            raise SystemExit(f"This failed: {' '.join(words)}")
        output.seek(0)
        printed = output.read() if keeps_output else ""
        return Cost(seconds, usage.ru_maxrss / 1024, printed, usage.ru_utime + usage.ru_stime)


def best_cost(
    command: Sequence[object], environment: Mapping[str, str] | None = None, seconds: float = 8
) -> Cost:
    """Return the cost of the quickest of up to 9 runs. No further run starts after `seconds` in all."""
    costs = [cost(command, environment)]
    while len(costs) < 9 and sum(one.seconds for one in costs) < seconds:
        costs.append(cost(command, environment))
    return min(costs)
