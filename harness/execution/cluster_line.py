"""How a live task on a Dask cluster reports to the client while it runs, through the scheduler."""

import pickle
from typing import Any
from uuid import uuid4

from distributed import Event, Queue, get_worker

from harness.execution.processes import Listener

CHECK_SECONDS = 0.5


class Line:
    """The reports of one batch of tasks. The client opens a line, and workers join it by its name."""

    def __init__(self, client: Any, name: str | None = None) -> None:
        self.name = name or f"harness-{uuid4().hex}"
        self._client = client
        self._reports = Queue(self.name, client)

    def hear(self, listener: Listener) -> bool:
        """Pass on the waiting reports, let their tasks continue, and return whether there were any."""
        batch = self._reports.get(batch=True)
        for pickled in batch:
            index, item = pickle.loads(pickled)
            listener(index, item)
            self._event("heard", index).set()
        return bool(batch)

    def close(self, task_count: int) -> None:
        """Have the scheduler forget the line."""
        for index in range(task_count):
            self._event("claimed", index).clear()
        self._reports.close()

    def claim(self, index: int) -> bool:
        """Return whether this is the task's first start. Dask starts it again if its worker is lost."""
        claimed = self._event("claimed", index)
        if claimed.is_set():
            return False
        claimed.set()
        return True

    def tell(self, index: int, item: Any) -> None:
        """Report, and wait to be heard. Raise an error if the client has gone, so that the task stops."""
        self._reports.put(pickle.dumps((index, item)))
        heard, worker = self._event("heard", index), get_worker()
        while not heard.wait(CHECK_SECONDS):
            if worker.state.tasks[worker.get_current_task()].state == "cancelled":
                raise ConnectionError("the client no longer waits for this task")
        heard.clear()

    def _event(self, kind: str, index: int) -> Any:
        return Event(f"{self.name}-{kind}-{index}", self._client)
