"""Where tasks run: in this process, on this machine's cores, or on a cluster."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from corefio import InputError
from harness.execution.processes import Task, run_in_processes
from harness.execution.progress import Advance

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class Workers:
    """One task at a time, in this process unless it must run apart."""

    count = 1
    """How many tasks can run at once."""
    remote = False

    def run(self, tasks: Sequence[Task], advance: Advance) -> Iterator[tuple[int, Any]]:
        """Yield each task's place and result, as it ends. The result is None if its process died."""
        tick = partial(advance, 1)
        for place, task in enumerate(tasks):
            if task.apart:
                [(_, result)] = run_in_processes([task], 1, tick)
            else:
                result = task.work(tick=tick)
            yield place, result


class Cores(Workers):
    """Several processes, which divide the cores among their numerical libraries."""

    def __init__(self, count: int, cores: int) -> None:
        self.count = count
        self._environment = dict.fromkeys(_THREAD_LIMITS, str(max(1, cores // count))) | dict(os.environ)

    def run(self, tasks: Sequence[Task], advance: Advance) -> Iterator[tuple[int, Any]]:
        return run_in_processes(tasks, self.count, partial(advance, 1), self._environment)


@contextmanager
def workers_for(jobs: int, scheduler: str | None) -> Iterator[Workers]:
    if jobs < 1 and jobs != -1:
        raise InputError(f"there cannot be {jobs} jobs", "give a number from 1, or -1 for all cores")
    if scheduler:
        from harness.execution.cluster import connected

        with connected(scheduler) as cluster:
            yield cluster
    elif jobs == 1:
        yield Workers()
    else:
        from joblib import cpu_count

        count = cpu_count() if jobs == -1 else jobs
        yield Cores(count, cpu_count()) if count > 1 else Workers()
