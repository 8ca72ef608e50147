"""Choosing where tasks run: in this process, on this machine's cores, or on a cluster."""

from contextlib import AbstractContextManager, closing

from corefio import InputError
from harness.execution.spare_cores import SpareCores
from harness.execution.workers import Cores, Workers, core_count

ALL_CORES = -1


def workers_for(jobs: int | None, scheduler: str | None) -> AbstractContextManager[Workers]:
    """Provide, for the length of a block, the workers that --jobs and --scheduler ask for."""
    if jobs is not None and jobs < 1 and jobs != ALL_CORES:
        raise InputError(f"there cannot be {jobs} jobs", "give a number from 1, or -1 for all cores")
    if scheduler:
        from harness.execution.cluster import connected

        return connected(scheduler)
    if jobs is None:
        return closing(SpareCores())
    count = core_count() if jobs == ALL_CORES else jobs
    return closing(Cores(count) if count > 1 else Workers())
