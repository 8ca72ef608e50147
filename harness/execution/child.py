"""What a child process does: it reads tasks from its parent, runs them, and writes back messages.

The two talk in pickles, over what were the child's standard input and output when it started.
"""

import os
import pickle
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from threading import Lock, Semaphore, Thread
from typing import IO, Any, Literal, NamedTuple

HEARD = b""
"""The parent sends this when it has dealt with a live task's report."""


class Message(NamedTuple):
    """News of a task: something that it reported on the way, its result, its error or its process's death."""

    kind: Literal["report", "result", "error", "died"]
    content: Any = None


class PackedError(NamedTuple):
    """An exception on its way to the parent, which may not be able to import its class."""

    pickled: bytes
    traceback: str

    @classmethod
    def of(cls, error: BaseException) -> "PackedError":
        """Pack an exception. If it cannot be pickled, only its traceback travels."""
        pickled = b""
        with suppress(Exception):
            pickled = pickle.dumps(error)
        return cls(pickled, "".join(traceback.format_exception(error)))

    def unpacked(self) -> BaseException:
        """Return the exception, or a RuntimeError in its place, with the child's traceback as a note."""
        error: BaseException = RuntimeError("an error was raised in another process")
        with suppress(Exception):
            error = pickle.loads(self.pickled)
        error.add_note(self.traceback)
        return error


def serve() -> None:
    """Run each piece of work that the parent sends, until it sends None."""
    from_parent, to_parent = _private_pipes()
    inbox: SimpleQueue[bytes] = SimpleQueue()
    sending = Lock()

    heard = Semaphore(0)

    def listen() -> None:
        for content in receive(from_parent):
            if content == HEARD:
                heard.release()
            else:
                inbox.put(content)
        # The pipe has closed, so the parent was killed outright, and could not end this group itself.
        kill_group(os.getpid())
        os._exit(1)

    def tell(message: Message) -> None:
        with sending, suppress(BrokenPipeError):
            send(to_parent, pickle.dumps(message))

    def report(is_live: bool, item: Any) -> None:
        tell(Message("report", item))
        if is_live:
            heard.acquire()

    Thread(target=listen, daemon=True).start()
    while True:
        try:
            work, is_live = pickle.loads(inbox.get())
            if work is None:
                return
            result = work(partial(report, is_live))
            tell(Message("result", result))
        except BaseException as error:
            tell(Message("error", PackedError.of(error)))


def divert_stdout() -> int:
    """Send standard output to standard error, and return a descriptor of where it went before.

    Changing the descriptor, and not only `sys.stdout`, covers C libraries and child processes.
    """
    sys.stdout.flush()
    original = os.dup(1)
    os.dup2(2, 1)
    return original


def _private_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Take the pipes off the standard streams, and keep them from any process that a task starts."""
    reading, writing = os.dup(0), divert_stdout()
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)

    def disconnect() -> None:
        os.dup2(nothing, reading)
        os.dup2(nothing, writing)

    if sys.platform != "win32":
        os.register_at_fork(after_in_child=disconnect)
    return os.fdopen(reading, "rb"), os.fdopen(writing, "wb")


def kill_group(leader: int) -> None:
    """End every process in the group that a child leads. Windows has no such groups."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):  # nothing of it is left
            os.killpg(leader, signal.SIGKILL)


def send(pipe: IO[bytes], content: bytes) -> None:
    """Write one piece to a pipe, in a form that shows where it ends."""
    pickle.dump(content, pipe)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Iterator[bytes]:
    """Yield what `send` wrote, until the pipe closes, which may be in the middle of a piece."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)
