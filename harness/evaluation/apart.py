"""A task in a process of its own, so that even a crash in compiled code or `os._exit` ends only that task."""

import os
import pickle
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import IO, Any

EXIT_SECONDS = 5
WATCH_SECONDS = 0.5
# Ctrl-C ends the child without a word. It finds modules where its parent does, and nowhere else.
_START = f"""
import signal; signal.signal(signal.SIGINT, signal.SIG_DFL)
import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer)
from {__name__} import serve; serve()
"""


def run_apart(task: Callable[..., Any], tick: Callable[[], None] | None = None) -> Any:
    """What the task returns or raises, or None if its process dies. Given a `tick`, the task gets one too."""
    command = [sys.executable, "-P", "-c", _START]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdin and child.stdout
        try:
            with suppress(BrokenPipeError), child.stdin:
                pickle.dump(sys.path, child.stdin)
                pickle.dump((task, tick is not None), child.stdin)
            while (message := _received(child.stdout)) == "tick" and tick:
                tick()
            # Its exit handlers may run, but a thread that it left behind must not hold up the rest.
            with suppress(subprocess.TimeoutExpired):
                child.wait(EXIT_SECONDS)
        finally:
            child.kill()
    if isinstance(message, BaseException):
        raise message
    return message


def _received(pipe: IO[bytes]) -> Any:
    try:
        return pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        return None


@cache
def end_with_parent() -> None:
    """A process that is killed outright cannot end its children, so each watches for itself."""

    def watch(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(WATCH_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, args=[os.getppid()], daemon=True).start()


def serve() -> None:
    """The child's side. Standard output is the pipe, so whatever the task prints goes to standard error."""
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def send(message: Any) -> None:
        pickle.dump(message, pipe)
        pipe.flush()

    end_with_parent()
    try:
        task, ticks = pickle.load(sys.stdin.buffer)
        send(task(tick=lambda: send("tick")) if ticks else task())
    except BaseException as error:
        error.add_note(traceback.format_exc())
        with suppress(BrokenPipeError):
            send(error)
