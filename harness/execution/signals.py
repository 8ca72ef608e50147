"""Handling signals for the length of a block.

Every command imports this module, so it stands alone and imports little.
"""

import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any


@contextmanager
def handled(signals: Iterable[int], handler: Any) -> Iterator[None]:
    """Give some signals a handler within the block. A signal that is ignored, as under nohup, stays so."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():  # no other thread can set a handler
            for number in signals:
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    previous = signal.signal(number, handler)
                    stack.callback(signal.signal, number, previous)
        yield
