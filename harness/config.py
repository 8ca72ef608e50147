"""`[tool.harness]` in the nearest pyproject.toml: defaults for the options of some commands."""

import os
from pathlib import Path
from typing import Any

import click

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
_OUTPUTS, _INPUTS = ("out", "markdown", "junit", "html"), ("baseline", "train", "test")


def defaults_for(name: str, command: click.Command) -> dict[str, Any]:
    """The command's `default_map`."""
    file, settings = _settings(name)
    options = {
        flag.removeprefix("--"): option
        for option in command.params
        if isinstance(option, click.Option)
        for flag in option.opts
        if flag != "--accept"  # as a default, it would pass every run
    }
    defaults = {}
    for key, value in settings.items():
        if key not in options:
            raise InputError(
                f"[tool.harness.{name}] has no key {key!r}", f"use {', '.join(options)}", str(file)
            )
        try:
            defaults[str(options[key].name)] = _as_typed(options[key], _located(key, value, file.parent))
        except click.BadParameter as error:
            fix = f"see `harness {name} --help`"
            raise InputError(f"[tool.harness] sets {key} wrongly: {error.message}", fix, str(file)) from error
    return defaults


def configured_tolerance() -> Any:
    value = _settings("check")[1].get("tolerance", ())
    return list(map(str, value)) if isinstance(value, list) else value


def _settings(command: str) -> tuple[Path, dict[str, Any]]:
    files = (folder / "pyproject.toml" for folder in (Path.cwd(), *Path.cwd().parents))
    file = next(filter(os.path.isfile, files), None)
    table = _table(file) if file else {}
    for key, value in table.items():
        if key not in SHARED and not (key in CONFIGURABLE and isinstance(value, dict)):
            fix = f"use {', '.join(SHARED)}, or a table for a command, such as [tool.harness.evaluate]"
            raise InputError(f"[tool.harness] has no key {key!r}", fix, str(file))
    shared = {key: value for key, value in table.items() if command in SHARED.get(key, ())}
    return file or Path(), shared | table.get(command, {})


def _table(file: Path) -> dict[str, Any]:
    content = file.read_bytes()
    if b"harness" not in content:  # so a file that is none of our business costs nothing, and cannot fail
        return {}
    import tomllib

    try:
        return dict(tomllib.loads(content.decode("utf-8-sig")).get("tool", {}).get("harness", {}))
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"[tool.harness] cannot be read: {error}", "repair the TOML", str(file)) from error


def _located(key: str, value: Any, folder: Path) -> Any:
    """Paths start at the file's folder. A baseline that is no path there is a label."""
    if (
        isinstance(value, str)
        and value
        and (key in _OUTPUTS or (key in _INPUTS and os.path.exists(folder / value)))
    ):
        return os.path.relpath(folder / value)
    return value


def _as_typed(option: click.Option, value: Any) -> Any:
    """As on the command line, where a table is a list of NAME=VALUE."""
    if isinstance(value, dict):
        value = [f"{name}={own}" for name, own in value.items()]
    texts = [str(item) for item in (value if isinstance(value, list) else [value])]
    if not option.multiple and len(texts) != 1:
        raise click.BadParameter("it takes one value")
    converted = [option.type(text, option) for text in texts]
    return converted if option.multiple else converted[0]
