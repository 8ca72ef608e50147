"""JSON laid out for people who read a baseline in a diff.

Each field has a line of its own, so that a changed figure is one changed line. A matrix of counts stays on
one line, or its numbers would bury the figures.
"""

from typing import Any

import msgspec


def readable_json(content: Any) -> str:
    """Return the content as indented JSON, with each array of numbers on one line."""
    return _laid_out(msgspec.to_builtins(content, str_keys=True), indent="")


def _laid_out(value: Any, indent: str) -> str:
    inner = indent + " "
    if isinstance(value, dict) and value:
        lines = [f"{inner}{_compact(name)}: {_laid_out(item, inner)}" for name, item in value.items()]
        return "{\n" + ",\n".join(lines) + "\n" + indent + "}"
    if isinstance(value, list | tuple) and value and not _starts_with_a_number(value):
        lines = [inner + _laid_out(item, inner) for item in value]
        return "[\n" + ",\n".join(lines) + "\n" + indent + "]"
    return _compact(value)


def _starts_with_a_number(value: Any) -> bool:
    while isinstance(value, list | tuple) and value:
        value = value[0]
    return isinstance(value, int | float)


def _compact(value: Any) -> str:
    return msgspec.json.encode(value).decode()
