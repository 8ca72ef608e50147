"""Doing a piece of work once, and only when its result is first needed."""

from collections.abc import Callable
from dataclasses import MISSING
from functools import wraps
from typing import Any, Generic, TypeVar

from corefio import Text

T = TypeVar("T")
AnyText = TypeVar("AnyText", bound=Text)


class cached(Generic[T]):
    """`functools.cached_property` without Python 3.11's lock, which a short document would pay for."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self._compute.__name__] = self._compute(instance)
        return value


class Deferrable(Generic[T]):
    """A dataclass's field that is given either its value, or a function that the first read calls for it."""

    def __init__(self, default: Any = MISSING) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type | None = None) -> T:
        # `dataclass` reads a field's default from the class, where there is no instance.
        given = self._default if instance is None else vars(instance)[self._name]
        if callable(given):
            given = vars(instance)[self._name] = given()
        value: T = given
        return value

    def __set__(self, instance: object, given: T | Callable[[], T]) -> None:
        vars(instance)[self._name] = given


def once_per_document(compute: Callable[[AnyText], T]) -> Callable[[AnyText], T]:
    """Make a function of a document remember its result, however many responses or systems need it.

    Callers must leave the result unchanged. It is kept on the document, as a `cached_property` is, so it is
    freed with the document. `functools.cache` would hash all the words on each call, and keep a streamed
    corpus in memory.
    """
    name = f"_{compute.__module__}.{compute.__name__}"

    @wraps(compute)
    def remembered(document: AnyText) -> T:
        if name not in vars(document):
            vars(document)[name] = compute(document)
        result: T = vars(document)[name]
        return result

    return remembered
