"""`[tool.harness]` in pyproject.toml: defaults for the options of some commands."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from corefio import InputError

CONFIGURABLE = ("evaluate", "score", "check", "compare", "errors", "report")
_SCORING = ("protocol", "singletons", "match", "ace-edition", "ace-valuation")
_EVALUATING = ("corpus", "split", "train", "test", "system", "mentions", "pronoun-types", "jobs")
SHARED = {
    **dict.fromkeys(_SCORING, ("evaluate", "score", "compare", "errors")),
    **dict.fromkeys(_EVALUATING, ("evaluate",)),
    **dict.fromkeys(("tolerance", "markdown", "junit"), ("evaluate", "score", "check")),
    "baseline": ("evaluate", "score"),
}
"""The keys of the top table, and the commands that they apply to. A command's own table takes any option."""
_GATE_KEYS = ("baseline", "tolerance", "markdown", "junit")
_OUTPUTS, _INPUTS = ("out", "markdown", "junit", "html"), ("baseline", "train", "test")


class Setting(NamedTuple):
    """A configured value, and the file that sets it."""

    value: Any
    file: Path


def settings_for(command: str) -> dict[str, Setting]:
    """Return what is configured for a command, with paths that start at the working folder.

    The nearest `[tool.harness]` applies. Until a table names a baseline, those further up supply the gate's
    keys too, so that a sub-project turns the gate off only by saying `baseline = false`.
    """
    settings: dict[str, Setting] = {}
    for place, (file, table) in enumerate(_tables()):
        found = _applying_to(command, table)
        for key, value in found.items():
            if place == 0 or key in _GATE_KEYS:
                settings.setdefault(key, Setting(_located(key, value, file.parent), file))
        if "baseline" in found or "baseline" in table:
            break
    if "baseline" in settings and settings["baseline"].value is False:
        del settings["baseline"]
    return settings


def check_keys() -> None:
    """Refuse a key that no command takes, since it may be a mistyped `baseline`."""
    for file, table in _tables():
        for key, value in table.items():
            is_command_table = key in CONFIGURABLE and isinstance(value, dict)
            if key not in SHARED and not is_command_table:
                fix = f"use {', '.join(SHARED)}, or a table for a command, such as [tool.harness.evaluate]"
                raise InputError(f"[tool.harness] has no key {key!r}", fix, str(file))
        if "baseline" in table:
            return


def configured_tolerance() -> Any:
    """Return the tolerance that `harness check` would use."""
    check_keys()
    setting = settings_for("check").get("tolerance")
    return setting.value if setting else ()


def _tables() -> Iterator[tuple[Path, dict[str, Any]]]:
    """Yield each pyproject.toml that has a `[tool.harness]`, from the working folder up, with that table."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        file = folder / "pyproject.toml"
        if os.path.isfile(file) and (table := _table(file)):
            yield file, table


def _table(file: Path) -> dict[str, Any]:
    content = file.read_bytes()
    # A file that is none of our business costs nothing, and cannot fail. UTF-16 has zeros between letters.
    if b"harness" not in content.replace(b"\0", b""):
        return {}
    import tomllib

    try:
        return dict(tomllib.loads(content.decode("utf-8-sig")).get("tool", {}).get("harness", {}))
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"[tool.harness] cannot be read: {error}", "repair the TOML", str(file)) from error


def _applying_to(command: str, table: dict[str, Any]) -> dict[str, Any]:
    shared = {key: value for key, value in table.items() if command in SHARED.get(key, ())}
    command_table = table.get(command)
    return shared | command_table if isinstance(command_table, dict) else shared


def _located(key: str, value: Any, folder: Path) -> Any:
    """Start a path at the file's folder. A baseline that is no file there, nor named like one, is a label."""
    if not isinstance(value, str) or not value:
        return value
    is_input = key in _INPUTS and os.path.exists(folder / value)
    is_baseline_file = key == "baseline" and value.endswith((".json", ".json.gz"))
    if key in _OUTPUTS or is_input or is_baseline_file:
        return os.path.relpath(folder / value)
    return value
