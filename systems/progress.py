"""How a system tells of its progress through long work. It is silent unless somebody listens."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

Listener = Callable[[str, int, int], None]
"""What is told of a piece of work: its title, how many items are done, and how many there are."""

_listener: ContextVar[Listener] = ContextVar("listener", default=lambda title, done, total: None)


def tracked(items: Sequence[T], title: str) -> Iterator[T]:
    """Yield the items, and tell the listener how many of them are done."""
    listener = _listener.get()
    try:
        for done, item in enumerate(items):
            listener(title, done, len(items))
            yield item
    finally:
        listener(title, len(items), len(items))  # also if the loop is left early


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Have the listener told of the work that this thread tracks in the block."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
