"""Handling signals for the length of a block."""

import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any


@contextmanager
def handled(signals: Iterable[int], handler: Any) -> Iterator[None]:
    """One that is ignored, as under nohup, stays so. Only the main thread can set a handler."""
    with ExitStack() as stack:
        for number in signals if threading.current_thread() is threading.main_thread() else ():
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                stack.callback(signal.signal, number, signal.signal(number, handler))
        yield
