"""Choosing where tasks run: in this process, on this machine's cores, or on a cluster."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from corefio import InputError
from harness.execution.processes import Listener, Processes, Task

ALL_CORES = -1
LOST = "lost"
"""This is the result of a live task whose worker left the cluster."""
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class Workers:
    """Something that runs tasks. This one runs them in turn, in this process unless they are isolated."""

    count = 1
    """How many tasks can run at once."""
    remote = False
    """Whether the tasks may run on machines that do not share this one's disk."""

    def run(self, tasks: Sequence[Task], listener: Listener) -> Iterator[tuple[int, Any]]:
        """Yield each task's index and result as it ends. The result is None if its process died.

        The listener hears all that a task reports, in order, before that task's result is yielded.
        """
        for index, task in enumerate(tasks):
            report = partial(listener, index)
            result = Processes().run_one(task, report) if task.isolated else task.work(report)
            yield index, result


class Cores(Workers):
    """Several processes, which divide the cores among their numerical libraries."""

    def __init__(self, count: int, cores: int) -> None:
        self.count = count
        threads = dict.fromkeys(_THREAD_LIMITS, str(max(1, cores // count)))
        self._processes = Processes(count, threads | dict(os.environ))

    def run(self, tasks: Sequence[Task], listener: Listener) -> Iterator[tuple[int, Any]]:
        """Run tasks as `Workers.run` does. The processes stay for the next call, with their imports done."""
        return self._processes.run(tasks, listener)

    def close(self) -> None:
        """End the processes."""
        self._processes.close()


@contextmanager
def workers_for(jobs: int, scheduler: str | None) -> Iterator[Workers]:
    """Provide, for the length of a block, the workers that --jobs and --scheduler ask for."""
    if jobs < 1 and jobs != ALL_CORES:
        raise InputError(f"there cannot be {jobs} jobs", "give a number from 1, or -1 for all cores")
    if scheduler:
        from harness.execution.cluster import connected

        with connected(scheduler) as cluster:
            yield cluster
        return
    if jobs != 1:
        from joblib import cpu_count

        count = cpu_count() if jobs == ALL_CORES else jobs
        if count > 1:
            with closing(Cores(count, cpu_count())) as cores:
                yield cores
            return
    yield Workers()
