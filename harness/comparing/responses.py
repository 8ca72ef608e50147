"""Naming the systems of a comparison, and finding the responses of each one's seeds."""

import glob
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeGuard

from corefio import InputError
from corefio.files.source import as_unicode
from corefio.reading import PathLike
from harness.inputs.arguments import by_text
from harness.runs.system_names import distinct

Responses = Mapping[str, Any] | Iterable[Any] | PathLike
"""One path, a list of responses, or a response or its seeds for each name."""


def is_path(given: object) -> TypeGuard[PathLike]:
    """Return whether a key or response is given as a path, and not in memory."""
    return isinstance(given, str | os.PathLike)


def typed_systems(arguments: Sequence[str]) -> dict[str, list[PathLike]]:
    """Return the paths of each system's seeds, given arguments of the form [NAME=]RESPONSE."""
    is_named = ["=" in argument and not os.path.lexists(argument) for argument in arguments]
    unnamed = _named_by_path(path for path, named in zip(arguments, is_named, strict=True) if not named)
    file_names = iter(unnamed)
    systems: dict[str, list[PathLike]] = {}
    for argument, named in zip(arguments, is_named, strict=True):
        if not named:
            name = next(file_names)
            systems[name] = [argument]
            continue
        name, _, path = argument.partition("=")
        if not name or not path:
            raise InputError(f"{argument!r} is neither a path nor NAME=RESPONSE", "write it as in ours=out/*")
        if name in unnamed:
            raise InputError(f"{name!r} is both a system's name and a response's", "choose another name")
        systems.setdefault(as_unicode(name), []).append(os.path.expanduser(path))
    return systems


def named_seeds(responses: Responses, more: Sequence[PathLike] = ()) -> dict[str, list[Any]]:
    """Return the response of each seed of each system. A list of paths is seeds, and so is a pattern."""
    named: Mapping[str, Any]
    if isinstance(responses, Mapping):
        named = {**responses, **_named_by_path(more)}
    elif is_path(responses):
        named = _named_by_path([responses, *more])
    elif not isinstance(responses, Iterable):
        raise InputError(f"the responses are {responses!r}", "give a list of them, or a dict by name")
    else:
        listed = [*responses, *more]
        numbered = {f"response {number}": response for number, response in enumerate(listed, 1)}
        named = _named_by_path(listed) if all(map(is_path, listed)) else numbered
    return {name: _seeds(given) for name, given in by_text(named, "names of systems").items()}


def _seeds(given: Any) -> list[Any]:
    if is_path(given):
        return _matches(given)
    if isinstance(given, Iterator):  # such as what Path.glob returns
        given = list(given)
    if isinstance(given, list | tuple) and given and all(map(is_path, given)):
        return [match for path in given for match in _matches(path)]
    return [given]


def _matches(path: PathLike) -> list[PathLike]:
    """Return the paths that a pattern matches. A path that exists, or has no wildcard, is only itself."""
    pattern = os.fspath(path)
    if os.path.lexists(pattern) or not any(sign in pattern for sign in "*?["):
        return [path]
    if matches := sorted(glob.glob(pattern)):
        return list(matches)
    raise InputError("no file or folder matches this pattern", "check the path", pattern)


def _named_by_path(paths: Iterable[PathLike]) -> dict[str, PathLike]:
    """Name responses by their file names or, if those clash, by their paths. Repeats are numbered."""
    paths = list(paths)
    names = [Path(path).name for path in paths]
    if "" in names or len(set(names)) < len(names):
        names = [os.fspath(path) for path in paths]
    names = list(map(as_unicode, names))  # JSON holds only Unicode
    return dict(zip(distinct(names), paths, strict=True))
