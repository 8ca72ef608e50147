"""Tasks on a Dask cluster. Each carries all that it needs, so any worker can run it, or run it again."""

import pickle
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import Any

import cloudpickle

from corefio import InputError
from harness.evaluation.model_cache import digest_of
from harness.execution.processes import Task, run_in_subprocess
from harness.execution.progress import Advance
from harness.execution.workers import Workers
from harness.loading.source_files import our_source_files
from harness.runs.credentials import without_login

try:
    from distributed import Client, KilledWorker
except ImportError as error:
    raise InputError(
        "--scheduler needs Dask", "install the extra `cluster`, or: pip install distributed"
    ) from error

CONNECT_SECONDS = 5
POLL_SECONDS = 0.1
WORKERLESS_SECONDS = 60
"""How long a cluster may have no workers, as while it starts or replaces them."""
_RUN_BY_WORKERS = (
    "corefio",
    "harness.scorers",
    "harness.systems",
    "harness.loading",
    "harness.evaluation",
    "harness.execution",
)


@contextmanager
def connected(address: str) -> Iterator[Workers]:
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        fix = "check the address, such as tcp://HOST:8786, and that `dask scheduler` runs there"
        raise InputError("no Dask scheduler answers here", fix, without_login(address)) from error
    try:
        yield Cluster(client, without_login(address))
    finally:
        with suppress(OSError):
            client.close()


class Cluster(Workers):
    remote = True

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self.count = self._await_workers()

    def run(self, tasks: Sequence[Task], advance: Advance) -> Iterator[tuple[int, Any]]:
        # The scheduler keeps a task's arguments. Scattered data would be lost with its worker.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            waiting = {
                self._client.submit(_call, _packed(task), _code(), pure=False): place
                for place, task in enumerate(tasks)
            }
        while waiting:
            time.sleep(POLL_SECONDS)
            self._await_workers()
            for future in [future for future in waiting if future.done()]:
                with suppress(TimeoutError):  # its worker has just died, and it will run again
                    result = self._result(future)
                    advance(tasks[waiting[future]].steps)
                    yield waiting.pop(future), result

    def _result(self, future: Any) -> Any:
        if future.cancelled():
            raise self._lost()
        try:
            return pickle.loads(future.result(timeout=1))
        except KilledWorker:
            return None

    def _await_workers(self) -> int:
        deadline = time.monotonic() + WORKERLESS_SECONDS
        try:
            while not (workers := len(self._client.nthreads())):
                if time.monotonic() > deadline:
                    cause = f"this cluster has had no workers for {WORKERLESS_SECONDS} s"
                    raise InputError(cause, "start some with `dask worker`", self._address)
                time.sleep(POLL_SECONDS)
        except (OSError, AttributeError) as error:  # a closed client has no scheduler to ask
            raise self._lost() from error
        return workers

    def _lost(self) -> InputError:
        fix = "start it again; the models that were finished are cached"
        return InputError("the scheduler stopped answering", fix, self._address)


def _packed(task: Task) -> bytes:
    """A worker's own threads draw from `random`, so a user's system repeats only in a process of its own."""
    return bytes(cloudpickle.dumps(partial(run_in_subprocess, task.work) if task.apart else task.work))


def _call(task: bytes, code: str) -> bytes:
    if code != _code():
        raise InputError(
            "a worker has another version of harness", "install this one on every worker, and restart them"
        )
    return pickle.dumps(pickle.loads(task)())


@cache
def _code() -> str:
    files = our_source_files(*_RUN_BY_WORKERS)
    return digest_of(file.read_text(encoding="utf-8").encode() for file in files)
