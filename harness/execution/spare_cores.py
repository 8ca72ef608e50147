"""The default workers: this process, helped by a few children with the tasks that may spread.

This process takes its share of those tasks, since it has made its imports and a child has not. While it is
at work, a thread keeps the children supplied. Both draw the tasks' indices from one iterator.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from queue import SimpleQueue
from threading import Thread
from typing import Any

from harness.execution.child import Message
from harness.execution.processes import Listener, Processes, Task
from harness.execution.workers import Workers, core_count, environment_for, run_alone

MOST_CORES = 4
"""No more cores than this are used unasked, since each process takes its own memory."""
POLL_SECONDS = 0.05

_News = SimpleQueue[tuple[int, Message]]


class SpareCores(Workers):
    """The tasks that spread share the cores. The others then run in turn, each with the whole machine."""

    def __init__(self) -> None:
        self._children = Processes(0)

    def run(self, tasks: Sequence[Task], listener: Listener) -> Iterator[tuple[int, Any]]:
        """Run tasks as `Workers.run` does. The children are heard whenever this process is between tasks."""
        spreading = [index for index, task in enumerate(tasks) if task.spreads]
        if len(spreading) < 2:
            yield from super().run(tasks, listener)
            return
        if not self.has_spread:
            cores = min(core_count(), MOST_CORES)
            self._children, self.has_spread = Processes(cores - 1, environment_for(cores)), True
        yield from self._side_by_side(tasks, spreading, listener)
        for index, task in enumerate(tasks):
            if not task.spreads:
                yield index, run_alone(task, partial(listener, index))

    def close(self) -> None:
        self._children.kill_idle()  # an orderly exit would keep the user waiting

    def _side_by_side(
        self, tasks: Sequence[Task], chosen: Sequence[int], listener: Listener
    ) -> Iterator[tuple[int, Any]]:
        waiting, unfinished, news = iter(chosen), len(chosen), _News()
        for_here = chain([next(waiting)], waiting)
        supplier = Thread(target=self._supply, args=[tasks, waiting, news], daemon=True)
        supplier.start()
        try:
            while unfinished:
                if news.empty() and (index := next(for_here, None)) is not None:
                    message = Message("result", run_alone(tasks[index], partial(listener, index)))
                else:
                    index, message = news.get()
                if message.kind == "error":
                    raise message.content
                if message.kind == "report":
                    listener(index, message.content)
                else:
                    unfinished -= 1
                    yield index, message.content
        finally:
            deque(waiting, maxlen=0)  # after an error or Ctrl-C, no further task starts
            while supplier.is_alive():
                self._children.kill_busy()
                supplier.join(POLL_SECONDS)

    def _supply(self, tasks: Sequence[Task], waiting: Iterator[int], news: _News) -> None:
        """Run waiting tasks in the children, and pass on all that comes of them."""

        def hear(index: int, item: Any) -> None:
            news.put((index, Message("report", item)))

        try:
            for index, result in self._children.run(tasks, hear, waiting):
                news.put((index, Message("result", result)))
        except BaseException as error:
            news.put((0, Message("error", error)))
