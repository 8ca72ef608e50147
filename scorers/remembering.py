"""Doing a key document's share of the work once, however many responses are scored against it."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from corefio import Document

T = TypeVar("T")


def once_per_document(compute: Callable[[Document], T]) -> Callable[[Document], T]:
    """Make a function of a document remember its result, which callers must then leave unchanged.

    The result is kept on the document, as a `cached_property` is, so it is freed with the document.
    `functools.cache` would hash all the words on each call, and keep a streamed corpus in memory.
    """
    name = f"_{compute.__module__}.{compute.__name__}"

    @wraps(compute)
    def remembered(document: Document) -> T:
        if name not in vars(document):
            vars(document)[name] = compute(document)
        result: T = vars(document)[name]
        return result

    return remembered
