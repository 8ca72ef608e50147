"""Telling how one system was set up from how another was, so that neither resumes the other's answers.

A repr is not enough. It hides the content of most objects, and the order of a set differs from run to run.
"""

import dis
import inspect
import re
import sys
from collections.abc import Mapping, Set
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from harness.loading.user_code import is_installed
from harness.storage.cache import digest_of

DEEPEST = 6
"""Values are followed to this depth, since an object may lead back to itself."""
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_RENEWABLE = re.compile(
    r"(api|access|secret)[-_]?key$|(api|access|auth|bearer|hf)[-_]?token$|^token$"
    r"|(secret|password|passwd|passphrase|credentials|authorization)$|(^|_)auth$",
    re.IGNORECASE,
)
"""These are surely credentials. Other names that may be, such as `prompt_key`, can change an answer."""


def settings_digest(settings: Mapping[str, Any]) -> str:
    """Return a digest that tells these settings from others. A credential may be renewed, and is left out."""
    return digest_of([repr(_content(settings, DEEPEST)).encode(errors="replace")])


def setup_of(system: Any) -> Any:
    """Return the values that an object or function was made with, as far as they can be known."""
    if isinstance(system, type):
        return None
    if hasattr(system, "resolve"):  # only a copy runs, so this one stays as it was made
        return _attributes(system)
    if isinstance(system, partial):
        return [setup_of(system.func), system.args, system.keywords]
    if inspect.isfunction(system):
        function = inspect.unwrap(system)
        return _constants(_closure(function), function)
    if inspect.ismethod(system):
        return _constants(_attributes(system.__self__), system.__func__)
    return _constants(_attributes(system), type(system).__call__)


def _constants(values: Mapping[str, Any], function: Any) -> dict[str, Any]:
    """Return the values that calling the function cannot change, as it would a count of its calls."""
    steps = dis.get_instructions(function) if inspect.isfunction(function) else ()
    assigned = {step.argval for step in steps if step.opname in ("STORE_ATTR", "STORE_DEREF")}
    return {
        name: value
        for name, value in values.items()
        if name not in assigned and isinstance(value, str | int | float | tuple | Path)
    }


def _content(value: Any, depth: int) -> Any:
    """Return a value as nested lists of texts, which are the same in every process."""
    if not depth:
        return type(value).__name__
    inner = partial(_content, depth=depth - 1)
    if isinstance(value, Mapping):
        kept = [name for name in value if not _RENEWABLE.search(str(name))]
        return sorted(([inner(name), inner(value[name])] for name in kept), key=repr)
    if isinstance(value, Set):
        return sorted(map(inner, value), key=repr)
    if isinstance(value, list | tuple):
        return list(map(inner, value))
    if isinstance(value, str):
        return repr(value)
    if inspect.isroutine(value) or isinstance(value, partial):
        return [getattr(value, "__qualname__", ""), inner(setup_of(value))]
    if _is_users(type(value)):
        return [type(value).__name__, inner(_attributes(value))]
    # A library's object, such as a client, has state that changes as it is used.
    return _ADDRESS.sub("", repr(value))


def _closure(function: Any) -> dict[str, Any]:
    values = {}
    for number, cell in enumerate(getattr(function, "__closure__", None) or ()):
        with suppress(ValueError):  # the variable has no value yet
            values[function.__code__.co_freevars[number]] = cell.cell_contents
    return values


def _attributes(value: Any) -> dict[str, Any]:
    slots = getattr(type(value), "__slots__", ())
    return {name: getattr(value, name, None) for name in slots} | dict(getattr(value, "__dict__", {}))


def _is_users(kind: type) -> bool:
    if kind.__module__.partition(".")[0] in sys.stdlib_module_names:
        return False
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return not (file and is_installed(Path(file)))
