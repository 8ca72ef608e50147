"""The workers that run tasks in this process, and those that run them on this machine's cores."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from harness.execution.processes import Listener, Processes, Report, Task

LOST = "lost"
"""This is the result of a live task whose worker left the cluster."""
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class Workers:
    """Something that runs tasks. This one runs them in turn, in this process unless they are isolated."""

    count = 1
    """How many tasks can run at once."""
    remote = False
    """Whether the tasks may run on machines that do not share this one's disk."""
    has_spread = False
    """Whether tasks have spread over the cores unasked, so that later ones can do so at no cost."""

    def run(self, tasks: Sequence[Task], listener: Listener) -> Iterator[tuple[int, Any]]:
        """Yield each task's index and result as it ends. The result is None if its process died.

        The listener hears all that a task reports, in order, before that task's result is yielded.
        """
        for index, task in enumerate(tasks):
            yield index, run_alone(task, partial(listener, index))

    def close(self) -> None:
        """End any processes that were started for the tasks."""


class Cores(Workers):
    """Several child processes, any of which may run any task."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._processes = Processes(count, environment_for(count))

    def run(self, tasks: Sequence[Task], listener: Listener) -> Iterator[tuple[int, Any]]:
        """Run tasks as `Workers.run` does. The processes stay for the next call, with their imports done."""
        return self._processes.run(tasks, listener)

    def close(self) -> None:
        self._processes.close()


def run_alone(task: Task, report: Report) -> Any:
    """Run a task and return its result. It runs in this process unless it is isolated."""
    return Processes().run_one(task, report) if task.isolated else task.work(report)


def core_count() -> int:
    """Return the number of cores that this process may use, within any container's limits."""
    from joblib import cpu_count  # it is slow to import

    count: int = cpu_count()
    return count


def environment_for(processes: int) -> dict[str, str]:
    """Return the environment in which so many processes divide the cores among their numerical libraries."""
    return dict.fromkeys(_THREAD_LIMITS, str(max(1, core_count() // processes))) | dict(os.environ)
