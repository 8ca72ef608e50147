"""Sparing Python's garbage collector work that would find nothing."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

OBJECTS_BETWEEN_COLLECTIONS = 200_000


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Collect garbage seldom in a block that makes many small objects and few cycles."""
    thresholds = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
