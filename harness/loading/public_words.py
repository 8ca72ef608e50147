"""Finding the words that a system's code spells out.

A published run must hold neither corpus text nor secrets. A word that stands in the system's source comes
from neither the corpus nor the environment, so it may be published as the name of a tally or a choice.
"""

import inspect
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType
from typing import Any, Literal, get_args, get_origin


def declared_choices(annotation: Any) -> Iterator[str]:
    """Yield the texts that a setting's type lists with `Literal`."""
    for argument in get_args(annotation):
        if get_origin(annotation) is not Literal:
            yield from declared_choices(argument)
        elif isinstance(argument, str):
            yield argument


def spelled_names(system: Any, files: Iterable[Path]) -> set[str]:
    """Return the names and the quoted texts in a system's methods and in its source files."""
    kind = system if isinstance(system, type) else type(system)
    code = [method.__code__ for _, method in inspect.getmembers(kind, inspect.isfunction)]
    for file in files:
        with suppress(SyntaxError, ValueError):  # the system may never import this file
            code.append(compile(file.read_bytes(), file, "exec"))
    return set(_spelled(tuple(code)))


def keys_in(content: Any) -> Iterator[str]:
    """Yield the keys of JSON-like data, at any depth."""
    if isinstance(content, dict):
        yield from content
        content = list(content.values())
    if isinstance(content, list):
        for item in content:
            yield from keys_in(item)


def texts_in(content: Any) -> Iterator[str]:
    """Yield the values of JSON-like data that are texts, at any depth."""
    if isinstance(content, str):
        yield content
    elif isinstance(content, dict | list):
        for item in content.values() if isinstance(content, dict) else content:
            yield from texts_in(item)


def _spelled(constant: Any) -> Iterator[str]:
    if isinstance(constant, str):
        yield constant
    elif isinstance(constant, CodeType):
        yield from constant.co_names
        yield from _spelled(constant.co_consts)
    elif isinstance(constant, tuple):
        for item in constant:
            yield from _spelled(item)
