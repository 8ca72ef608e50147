"""The one way to run tasks outside this process, where even a crash in compiled code ends only that task.

Each child leads a process group. When it ends, for whatever reason, so does everything that it started.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from itertools import islice
from queue import SimpleQueue
from threading import Thread
from typing import Any, NamedTuple

import cloudpickle

from harness.execution.child import HEARD, Message, kill_group, receive, send, serve

EXIT_SECONDS = 5
"""How long a child's exit handlers may run. A thread that it left behind must not hold up the rest."""
# The child finds modules where its parent does, and nowhere else.
_START = (
    f"import sys; sys.path[:] = sys.argv[1:]; del sys.argv[1:]; import {serve.__module__} as c; c.serve()"
)

Report = Callable[[Any], None]
"""A task calls this with each thing that it has finished on the way, such as one document's answer."""
Listener = Callable[[int, Any], None]
"""The caller's function that is given a task's index and each thing that the task reports."""


class Task(NamedTuple):
    """A piece of work. The function, what it reports and what it returns must all be picklable."""

    work: Callable[[Report], Any]
    isolated: bool = False
    """Whether it needs a fresh process that runs nothing else, as a user's code does."""
    live: bool = False
    """Whether it waits for each report to be heard, and is never run twice, as paid work requires."""
    spreads: bool = False
    """Whether it is safe, and worth a process's start, to run it beside others if nobody asked for that."""


class Processes:
    """A pool of child processes, which start when they are needed and stay until `close`."""

    def __init__(self, count: int = 1, environment: Mapping[str, str] | None = None) -> None:
        self._count = count
        self._environment = environment
        self._inbox: SimpleQueue[tuple[_Child, Message]] = SimpleQueue()
        self._idle: list[_Child] = []
        self._busy: dict[_Child, int] = {}

    def run(
        self, tasks: Sequence[Task], listener: Listener, waiting: Iterator[int] | None = None
    ) -> Iterator[tuple[int, Any]]:
        """Yield each task's index and result as it ends, with `count` tasks running at a time.

        The result is None if the task's process died. What a task raises is raised here. If `waiting` is
        given, only the tasks whose indices are drawn from it are run, so another thread may draw the rest.
        """
        waiting = iter(range(len(tasks))) if waiting is None else waiting
        busy = self._busy = {}
        try:
            while True:
                for index in islice(waiting, self._count - len(busy)):
                    child = self._child_for(tasks[index])
                    busy[child] = index
                    child.send(tasks[index].work, tasks[index].live)
                if not busy:
                    return
                child, message = self._inbox.get()
                if child not in busy:  # it has ended between tasks
                    continue
                index = busy[child]
                if message.kind == "report":
                    listener(index, message.content)
                    if tasks[index].live:
                        child.confirm()
                    continue
                if message.kind == "died" or tasks[index].isolated:
                    child.stop()
                else:
                    self._idle.append(child)
                del busy[child]
                if message.kind == "error":
                    raise message.content.unpacked()
                yield index, message.content
        finally:
            self.kill_busy()

    def kill_busy(self) -> None:
        """End the processes that are at work. Any thread may call this."""
        for child in list(self._busy):
            child.kill()

    def run_one(self, task: Task, report: Report) -> Any:
        """Run a single task as `run` does, and return its result."""
        [(_, result)] = self.run([task], lambda index, item: report(item))
        return result

    def call(self, function: Callable[[], Any]) -> Any:
        """Return or raise what a function does in one of the processes. Return None if that process dies."""
        return self.run_one(Task(lambda report: function()), lambda item: None)

    def close(self) -> None:
        """End the processes that are waiting for a task."""
        for child in self._idle:
            child.send(None)  # so that they all exit at once
        while self._idle:
            self._idle.pop().stop()

    def kill_idle(self) -> None:
        """End the waiting processes at once, which suits those whose tasks leave nothing to clean up."""
        while self._idle:
            self._idle.pop().kill()

    def _child_for(self, task: Task) -> "_Child":
        while self._idle and not task.isolated:
            child = self._idle.pop()
            if child.is_alive():
                return child
            child.kill()
        return _Child(self._inbox, self._environment)


def run_in_subprocess(function: Callable[[], Any]) -> Any:
    """Return or raise what a function does in a fresh process. Return None if that process dies."""
    with closing(Processes()) as processes:
        return processes.call(function)


class _Child:
    """The parent's handle on one process. Its messages go to the inbox, and the last is that it died."""

    def __init__(self, inbox: "SimpleQueue[tuple[_Child, Message]]", environment: Mapping[str, str] | None):
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._to_child, self._from_child = self._process.stdin, self._process.stdout
        self._reaper = Thread(target=self._reap, daemon=True)
        self._reaper.start()
        Thread(target=self._listen, args=[inbox], daemon=True).start()

    def is_alive(self) -> bool:
        return self._reaper.is_alive()

    def send(self, work: Callable[[Report], Any] | None, is_live: bool = False) -> None:
        """Hand over a piece of work, or None to say that there is no more."""
        content = cloudpickle.dumps((work, is_live))
        with suppress(OSError):  # it has died, and will be reported
            send(self._to_child, content)

    def confirm(self) -> None:
        """Say that the last report has been heard."""
        with suppress(OSError):
            send(self._to_child, HEARD)

    def stop(self) -> None:
        """Let the process exit in its own way, and kill it if that takes too long."""
        self.send(None)
        self._reaper.join(EXIT_SECONDS)
        self.kill()

    def kill(self) -> None:
        self._process.kill()
        self._reaper.join()
        with suppress(OSError):
            self._to_child.close()

    def _reap(self) -> None:
        """End the workers that outlive the child. They would otherwise keep its pipes open for ever."""
        self._process.wait()
        kill_group(self._process.pid)

    def _listen(self, inbox: "SimpleQueue[tuple[_Child, Message]]") -> None:
        try:
            with self._from_child:
                for content in receive(self._from_child):
                    inbox.put((self, pickle.loads(content)))
        finally:
            inbox.put((self, Message("died")))
