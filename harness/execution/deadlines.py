"""A time limit on the calls that a child process makes.

Python cannot stop a thread, and a call that is stuck in compiled code does not even let another thread run.
So the whole process is ended, by faulthandler's watchdog, which needs nothing of the interpreter.
"""

import faulthandler
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

POLL_SECONDS = 0.01


class Deadlines:
    """The calls that are under way, one for each thread. With `seconds` None, they have no limit.

    Once a call is late, no other starts, and the process ends as soon as only late ones are left. So those
    that are within their limit are not lost with it.
    """

    def __init__(self, seconds: float | None) -> None:
        self._seconds = seconds
        self._by_thread: dict[int, float] = {}
        self._lock = threading.Lock()
        self._nowhere = None if seconds is None else os.open(os.devnull, os.O_WRONLY)

    def await_turn(self) -> None:
        """Wait while a call is late. Either it returns, or the process ends."""
        while any(deadline < time.monotonic() for deadline in self._by_thread.copy().values()):
            time.sleep(POLL_SECONDS)

    @contextmanager
    def limited(self) -> Iterator[Callable[[], bool]]:
        """Put a block under the limit, and provide a function that says whether the block is late."""
        if self._seconds is None:
            yield lambda: False
            return
        deadline = time.monotonic() + self._seconds
        with self._lock:
            self._by_thread[threading.get_ident()] = deadline
            self._set_watchdog()
        try:
            yield lambda: time.monotonic() > deadline
        finally:
            with self._lock:
                del self._by_thread[threading.get_ident()]
                self._set_watchdog()

    def _set_watchdog(self) -> None:
        faulthandler.cancel_dump_traceback_later()
        if self._by_thread and self._nowhere is not None:
            left = max(self._by_thread.values()) - time.monotonic()
            faulthandler.dump_traceback_later(max(left, POLL_SECONDS), exit=True, file=self._nowhere)
