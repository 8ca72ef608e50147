"""The one way to run tasks outside this process, where even a crash in compiled code ends only that task.

Each child leads a process group. When it ends, for whatever reason, so does everything that it started.
"""

import os
import pickle
import signal
import subprocess
import sys
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from queue import SimpleQueue
from threading import Lock, Thread
from typing import IO, Any, Literal, NamedTuple

import cloudpickle

EXIT_SECONDS = 5
"""How long a child's exit handlers may run. A thread that it left behind must not hold up the rest."""
# The child finds modules where its parent does, and nowhere else.
_START = f"import sys; sys.path[:] = sys.argv[1:]; del sys.argv[1:]; from {__name__} import serve; serve()"


class Task(NamedTuple):
    """A piece of work, which must be able to cross to another process."""

    work: Callable[..., Any]
    steps: int = 0
    """If it has steps, the work is given `tick`, to call after each."""
    apart: bool = False
    """Whether it needs a process that runs nothing else, as a user's code does."""


class Message(NamedTuple):
    """News of a task, which arrives as it happens."""

    kind: Literal["tick", "result", "error", "died"]
    content: Any = None


def run_in_subprocess(work: Callable[[], Any]) -> Any:
    """Return or raise what the work does in a process of its own. Return None if that process dies."""
    [(_, result)] = run_in_processes([Task(work, apart=True)], 1, lambda: None)
    return result


def run_in_processes(
    tasks: Sequence[Task], count: int, tick: Callable[[], None], environment: Mapping[str, str] | None = None
) -> Iterator[tuple[int, Any]]:
    """Yield each task's place and result as it ends, with `count` running at a time.

    The result is None if the task's process died. What a task raises is raised here.
    """
    inbox: SimpleQueue[tuple[_Child, Message]] = SimpleQueue()
    waiting = deque(range(len(tasks)))
    busy: dict[_Child, int] = {}
    idle: list[_Child] = []
    started: list[_Child] = []
    try:
        while waiting or busy:
            while waiting and len(busy) < count:
                place = waiting.popleft()
                if idle and not tasks[place].apart:
                    child = idle.pop()
                else:
                    child = _Child(inbox, environment)
                    started.append(child)
                busy[child] = place
                child.send(tasks[place])
            child, message = inbox.get()
            if child not in busy:  # it has ended between tasks
                idle = [other for other in idle if other is not child]
            elif message.kind == "tick":
                tick()
            elif message.kind == "error":
                raise message.content
            else:
                place = busy.pop(child)
                if message.kind == "died" or tasks[place].apart:
                    child.stop()
                else:
                    idle.append(child)
                yield place, message.content
        for child in idle:
            child.stop()
    finally:
        for child in started:
            child.kill()


class _Child:
    """A process that runs the tasks it is sent. Its last message is always that it died."""

    def __init__(self, inbox: "SimpleQueue[tuple[_Child, Message]]", environment: Mapping[str, str] | None):
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._tasks, self._messages = self._process.stdin, self._process.stdout
        self._reaper = Thread(target=self._reap, daemon=True)
        self._reaper.start()
        Thread(target=self._listen, args=[inbox], daemon=True).start()

    def send(self, task: Task | None) -> None:
        """Hand over a task, or None to say that there are no more."""
        content = cloudpickle.dumps(task)
        with suppress(OSError):  # it has died, and will be reported
            _write(self._tasks, content)

    def stop(self) -> None:
        self.send(None)
        self._reaper.join(EXIT_SECONDS)
        self.kill()

    def kill(self) -> None:
        self._process.kill()
        self._reaper.join()
        with suppress(OSError):
            self._tasks.close()

    def _reap(self) -> None:
        """End the workers that outlive the child. They would otherwise keep its pipes open for ever."""
        self._process.wait()
        _kill_group(self._process.pid)

    def _listen(self, inbox: "SimpleQueue[tuple[_Child, Message]]") -> None:
        try:
            with self._messages:
                for content in _read(self._messages):
                    inbox.put((self, pickle.loads(content)))
        finally:
            inbox.put((self, Message("died")))


def serve() -> None:
    """Run tasks, on the child's side. Whatever they print goes to standard error."""
    tasks, messages = _private_pipes()
    inbox: SimpleQueue[bytes] = SimpleQueue()
    sending = Lock()

    def listen() -> None:
        for content in _read(tasks):
            inbox.put(content)
        # The pipe has closed, so the parent was killed outright, and could not end this group itself.
        _kill_group(os.getpid())
        os._exit(1)

    def send(message: Message) -> None:
        with sending, suppress(BrokenPipeError):
            _write(messages, pickle.dumps(message))

    Thread(target=listen, daemon=True).start()
    try:
        while task := pickle.loads(inbox.get()):
            result = task.work(tick=lambda: send(Message("tick"))) if task.steps else task.work()
            send(Message("result", result))
    except BaseException as error:
        error.add_note(traceback.format_exc())
        send(Message("error", error))


def _private_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Take the pipes off the standard streams, and keep them from any process that a task starts."""
    reading, writing, nothing = os.dup(0), os.dup(1), os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(2, 1)

    def disconnect() -> None:
        os.dup2(nothing, reading)
        os.dup2(nothing, writing)

    if sys.platform != "win32":
        os.register_at_fork(after_in_child=disconnect)
    return os.fdopen(reading, "rb"), os.fdopen(writing, "wb")


def _kill_group(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):  # nothing of it is left
            os.killpg(leader, signal.SIGKILL)


def _write(pipe: IO[bytes], content: bytes) -> None:
    pickle.dump(content, pipe)
    pipe.flush()


def _read(pipe: IO[bytes]) -> Iterator[bytes]:
    """Yield what `_write` wrote, until the pipe closes, which may be in the middle of a piece."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)


def program_status(arguments: Sequence[str], stdin: str, stdout: str, timeout: float) -> int:
    """Run a program between two files. As a task, it leaves behind nothing that the program started."""
    with open(stdin, "rb") as source, open(stdout, "wb") as sink:
        return subprocess.call(arguments, stdin=source, stdout=sink, timeout=timeout)
