"""The benchmarks measure a command by the elapsed time and the peak memory of its whole process."""

import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Cost(NamedTuple):
    """The elapsed time and the peak resident memory of one process."""

    seconds: float
    megabytes: float


def cost(command: Sequence[object], environment: Mapping[str, str] | None = None) -> Cost:
    """Run the command once, with these extra environment variables, and return its cost. Exit if it fails."""
    quiet = subprocess.DEVNULL
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), env={**os.environ, **(environment or {})}, stdout=quiet, stderr=quiet
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def best_cost(
    command: Sequence[object], environment: Mapping[str, str] | None = None, seconds: float = 8
) -> Cost:
    """Return the cost of the quickest of up to 9 runs. No further run starts after `seconds` in all."""
    costs = [cost(command, environment)]
    while len(costs) < 9 and sum(one.seconds for one in costs) < seconds:
        costs.append(cost(command, environment))
    return min(costs)
