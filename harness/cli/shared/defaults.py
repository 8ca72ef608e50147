"""Turning the settings in pyproject.toml into the defaults of a command's options."""

from typing import Any

import click

from corefio import InputError
from harness.config import check_keys, settings_for


def defaults_for(name: str, command: click.Command) -> dict[str, Any]:
    """Return the configured value of each of a command's parameters, as click's `default_map` takes them."""
    check_keys()
    options = {
        flag.removeprefix("--"): option
        for option in command.params
        if isinstance(option, click.Option)
        for flag in option.opts
        if flag != "--accept"  # as a default, it would pass every run
    }
    defaults = {}
    for key, (value, file) in settings_for(name).items():
        if key not in options:
            cause = f"[tool.harness.{name}] has no key {key!r}"
            raise InputError(cause, f"use {', '.join(options)}", str(file))
        try:
            defaults[str(options[key].name)] = _as_typed(options[key], value)
        except click.BadParameter as error:
            fix = f"see `harness {name} --help`"
            raise InputError(f"[tool.harness] sets {key} wrongly: {error.message}", fix, str(file)) from error
    return defaults


def _as_typed(option: click.Option, value: Any) -> Any:
    """Convert a value as if it were on the command line, where a table is a list of NAME=VALUE."""
    if isinstance(value, dict):
        value = [f"{name}={item}" for name, item in value.items()]
    items = value if isinstance(value, list) else [value]
    texts = list(map(str, items))
    if not option.multiple and len(texts) != 1:
        raise click.BadParameter("it takes one value")
    converted = [option.type(text, option) for text in texts]
    return converted if option.multiple else converted[0]
