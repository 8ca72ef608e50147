"""A project's settings: the table `[tool.harness]` in pyproject.toml, which gives defaults for options.

A `baseline` there turns on the regression gate. So whatever looks like a mistyped setting is refused,
since ignoring it would let every run pass.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from corefio import InputError

CONFIGURABLE = ("evaluate", "score", "check", "compare", "errors", "diff", "report")
"""The commands that read the settings. Each may have a table of its own, such as [tool.harness.score]."""
_SCORING = ("protocol", "singletons", "match", "ace-edition", "ace-valuation")
_EVALUATING = ("corpus", "split", "train", "test", "system", "mentions", "pronoun-types", "jobs")
SHARED = {
    **dict.fromkeys(_SCORING, ("evaluate", "score", "compare", "errors", "diff")),
    **dict.fromkeys(_EVALUATING, ("evaluate",)),
    **dict.fromkeys(("tolerance", "markdown", "junit", "quote"), ("evaluate", "score", "check")),
    "baseline": ("evaluate", "score"),
}
"""The keys of the top table, and the commands that they apply to. A command's own table takes any option."""
_GATE_KEYS = ("baseline", "tolerance", "markdown", "junit")
_OUTPUTS = ("out", "markdown", "junit", "html")
_INPUTS = ("baseline", "train", "test")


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
    for distance, (file, table) in enumerate(_tables()):
        found = _applying_to(command, table)
        for key, value in found.items():
            if distance == 0 or key in _GATE_KEYS:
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
        table = _table(file) if os.path.isfile(file) else {}
        if table:
            yield file, table


def _table(file: Path) -> dict[str, Any]:
    """Return a file's `[tool.harness]`, which is empty if it has none."""
    content = file.read_bytes()
    letters = content.replace(b"\0", b"")  # UTF-16 has zeros between them
    names_harness = b"harness" in letters
    if not (names_harness or b"baseline" in letters or b"tolerance" in letters):
        return {}  # most projects' files need not be parsed, which saves the import below
    import tomllib

    try:
        document = tomllib.loads(content.decode("utf-8-sig"))
        table = dict(document.get("tool", {}).get("harness", {}))
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        if not names_harness:
            return {}  # a broken file that is none of our business must not stop us
        raise InputError(f"[tool.harness] cannot be read: {error}", "repair the TOML", str(file)) from error
    _refuse_near_misses(document, file)
    return table


def _refuse_near_misses(document: dict[str, Any], file: Path) -> None:
    """Refuse a table such as [tool.harnes], [tools.harness] or [harness] that holds our keys."""
    candidates: dict[tuple[str, ...], Any] = {}
    for name, table in document.items():
        if isinstance(table, dict):
            candidates[(name,)] = table
            candidates.update({(name, inner): content for inner, content in table.items()})
    for path, table in candidates.items():
        if path != ("tool", "harness") and _has_our_keys(table) and _resembles_our_name(path[-1]):
            cause = f"[{'.'.join(path)}] holds settings of harness, which are not read there"
            raise InputError(cause, "call the table [tool.harness]", str(file))


def _has_our_keys(table: Any) -> bool:
    return isinstance(table, dict) and any(key in SHARED or key in CONFIGURABLE for key in table)


def _resembles_our_name(name: str) -> bool:
    from difflib import get_close_matches

    # This cutoff allows for one wrong, missing or swapped letter in "harness".
    return bool(get_close_matches(name.lower(), ["harness", "coref-harness"], cutoff=0.85))


def _applying_to(command: str, table: dict[str, Any]) -> dict[str, Any]:
    """Return a table's settings for one command. The command's own table wins over the shared keys."""
    shared = {key: value for key, value in table.items() if command in SHARED.get(key, ())}
    command_table = table.get(command)
    if isinstance(command_table, dict):
        return shared | command_table
    return shared


def _located(key: str, value: Any, folder: Path) -> Any:
    """Start a path at the file's folder. A baseline that is no file there, nor named like one, is a label."""
    if not isinstance(value, str) or not value:
        return value
    is_input = key in _INPUTS and os.path.exists(folder / value)
    is_baseline_file = key == "baseline" and value.endswith((".json", ".json.gz"))
    if key in _OUTPUTS or is_input or is_baseline_file:
        return os.path.relpath(folder / value)
    return value
