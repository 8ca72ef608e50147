"""Choosing where tasks run: in this process, on this machine's cores, or on a cluster."""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing
from functools import partial
from typing import Any

from corefio import InputError
from harness.execution.processes import Listener, Processes, Task

ALL_CORES = -1
MOST_SPARE_CORES = 4
"""No more processes than this start unasked, since each takes its own memory."""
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
            report = partial(listener, index)
            result = Processes().run_one(task, report) if task.isolated else task.work(report)
            yield index, result

    def close(self) -> None:
        """End any processes that were started for the tasks."""


class Cores(Workers):
    """Several processes, which divide the cores among their numerical libraries."""

    def __init__(self, count: int) -> None:
        self.count = count
        threads = dict.fromkeys(_THREAD_LIMITS, str(max(1, _core_count() // count)))
        self._processes = Processes(count, threads | dict(os.environ))

    def run(self, tasks: Sequence[Task], listener: Listener) -> Iterator[tuple[int, Any]]:
        """Run tasks as `Workers.run` does. The processes stay for the next call, with their imports done."""
        return self._processes.run(tasks, listener)

    def close(self) -> None:
        self._processes.close()


class SpareCores(Workers):
    """The default: the tasks that spread share the cores, and then the others run in turn."""

    def __init__(self) -> None:
        self._cores = Workers()

    def run(self, tasks: Sequence[Task], listener: Listener) -> Iterator[tuple[int, Any]]:
        """Run tasks as `Workers.run` does."""
        spreading = [index for index, task in enumerate(tasks) if task.spreads]
        if len(spreading) < 2:
            yield from super().run(tasks, listener)
            return
        if not self.has_spread:
            self._cores, self.has_spread = _local(min(_core_count(), MOST_SPARE_CORES)), True
        yield from _run_some(self._cores, tasks, spreading, listener)
        others = [index for index, task in enumerate(tasks) if not task.spreads]
        yield from _run_some(Workers(), tasks, others, listener)

    def close(self) -> None:
        self._cores.close()


def _run_some(
    workers: Workers, tasks: Sequence[Task], chosen: Sequence[int], listener: Listener
) -> Iterator[tuple[int, Any]]:
    """Run the tasks at some indices, and tell of each by its index among all the tasks."""
    some = [tasks[index] for index in chosen]
    for place, result in workers.run(some, lambda place, item: listener(chosen[place], item)):
        yield chosen[place], result


def workers_for(jobs: int | None, scheduler: str | None) -> AbstractContextManager[Workers]:
    """Provide, for the length of a block, the workers that --jobs and --scheduler ask for."""
    if jobs is not None and jobs < 1 and jobs != ALL_CORES:
        raise InputError(f"there cannot be {jobs} jobs", "give a number from 1, or -1 for all cores")
    if scheduler:
        from harness.execution.cluster import connected

        return connected(scheduler)
    if jobs is None:
        return closing(SpareCores())
    return closing(_local(_core_count() if jobs == ALL_CORES else jobs))


def _local(count: int) -> Workers:
    return Cores(count) if count > 1 else Workers()


def _core_count() -> int:
    from joblib import cpu_count  # it allows for a container's limits, but is slow to import

    count: int = cpu_count()
    return count
