"""Running tasks on a Dask cluster.

A task carries all that it needs, so any worker can run it, or run it again unless it is live. A worker hands
it to a child process, just as --jobs does, so a system that crashes does not take the worker with it.
"""

import pickle
import threading
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import Any

import cloudpickle

from corefio import InputError
from harness.execution.processes import Listener, Processes, Report, Task
from harness.execution.workers import LOST, Workers
from harness.storage.addresses import without_login
from harness.storage.source_files import source_digest

try:
    from distributed import Client, KilledWorker, get_client

    from harness.execution.cluster_line import Line
except ImportError as error:
    raise InputError(
        "--scheduler needs Dask", "install the extra `cluster`, or: pip install distributed"
    ) from error

CONNECT_SECONDS = 5
POLL_SECONDS = 0.1
LIVE_POLL_SECONDS = 0.01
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
    """Provide the cluster whose scheduler has this address, for the length of a block."""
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
    """The workers of a Dask scheduler."""

    remote = True

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self.count = self._await_workers()

    def run(self, tasks: Sequence[Task], listener: Listener) -> Iterator[tuple[int, Any]]:
        """Run tasks as `Workers.run` does. Unless a task is live, its reports arrive with its result."""
        line = Line(self._client)
        waiting = {self._submit(task, line, index): index for index, task in enumerate(tasks)}
        is_live = any(task.live for task in tasks)
        try:
            while waiting:
                # A live task ends only after its last report has been heard, so none is left behind here.
                ended = [future for future in waiting if future.done()]
                if not (is_live and self._hear(line, listener)):
                    time.sleep(LIVE_POLL_SECONDS if is_live else POLL_SECONDS)
                    self._await_workers()
                for future in ended:
                    try:
                        reports, result = self._reports_and_result(future)
                    except TimeoutError:  # its worker has just died, and it will run again
                        continue
                    index = waiting.pop(future)
                    for item in reports:
                        listener(index, item)
                    yield index, result
        finally:
            with suppress(OSError, AttributeError):
                line.close(len(tasks))

    def _submit(self, task: Task, line: Line, index: int) -> Any:
        # The scheduler keeps a task's arguments. Scattered data would be lost with its worker.
        sent = task._replace(work=partial(_unpickle_and_run, cloudpickle.dumps(task.work)))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(
                _run_on_worker, pickle.dumps(sent), line.name, index, _code_digest(), pure=False
            )

    def _hear(self, line: Line, listener: Listener) -> bool:
        try:
            return line.hear(listener)
        except (OSError, AttributeError) as error:  # a closed client has no scheduler to ask
            raise self._lost() from error

    def _reports_and_result(self, future: Any) -> Any:
        if future.cancelled():
            raise self._lost()
        try:
            return pickle.loads(future.result(timeout=1))
        except KilledWorker:
            return [], None

    def _await_workers(self) -> int:
        """Return the number of workers, once there are any."""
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
        fix = "start it again, and add --resume; the finished models and answers are kept"
        return InputError("the scheduler stopped answering", fix, self._address)


def _run_on_worker(pickled: bytes, line_name: str, index: int, code_digest: str) -> bytes:
    """Run a task in a child of this worker, and return the reports still to be heard and its result."""
    if code_digest != _code_digest():
        raise InputError(
            "a worker has another version of harness", "install this one on every worker, and restart them"
        )
    task = pickle.loads(pickled)
    reports: list[Any] = []
    report: Report = reports.append
    if task.live:
        line = Line(get_client(), line_name)
        if not line.claim(index):
            return pickle.dumps(([], LOST))
        report = partial(line.tell, index)
    result = _processes_of(threading.get_ident()).run_one(task, report)
    return pickle.dumps((reports, result))


def _unpickle_and_run(work: bytes, report: Report) -> Any:
    return pickle.loads(work)(report)


@cache
def _processes_of(thread: int) -> Processes:
    """Return the pool of one of a worker's threads. Its child stays until the worker ends."""
    return Processes()


@cache
def _code_digest() -> str:
    return source_digest(*_RUN_BY_WORKERS)
