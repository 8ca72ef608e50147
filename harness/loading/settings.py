"""A system's settings: the keyword arguments of its constructor."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, Literal, get_args, get_origin

import msgspec

from corefio import InputError
from harness.loading.public_words import declared_choices
from harness.systems.registry import SYSTEMS


class CommandLineValue(str):
    """A value from the command line, which the setting's type says how to read."""


class BadSetting(InputError):
    """A setting is wrong, which is the user's mistake and not a crash of the system."""


def parse_assignments(assignments: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Return the values of `--set SYSTEM.NAME=VALUE`, by system and then by name."""
    settings: dict[str, dict[str, Any]] = {}
    for assignment in assignments:
        target, equals, value = assignment.partition("=")
        system, _, name = target.strip().rpartition(".")
        if not (equals and system and name):
            shown = f"{target}=..." if equals else "what follows --set"  # the value may be a secret
            raise BadSetting(f"{shown} is not a setting", "write SYSTEM.NAME=VALUE, such as greedy.window=5")
        settings.setdefault(system, {})[name.replace("-", "_")] = CommandLineValue(value.strip())
    return settings


def arguments_for(factory: Callable[..., Any], system: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """Return the given settings, each checked and converted to its parameter's type."""
    parameters = _parameters(factory)
    for name in given.keys() - parameters.keys():
        fix = f"choose from {', '.join(parameters)}" if parameters else "leave it out: the system has none"
        raise BadSetting(f"{system} has no setting {name!r}", fix)
    for name, parameter in parameters.items():
        if parameter.default is parameter.empty and name not in given:
            fix = f"add --set {system}.{name}=VALUE"
            if inspect.isfunction(factory):
                fix += "; a function must build the system, unless its first parameter is called `view`"
            raise BadSetting(f"{system} needs the setting {name}", fix)
    return {name: _converted(value, parameters[name], system) for name, value in given.items()}


def recorded(factory: Callable[..., Any], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Return every setting, defaults included, as plain data that a run may hold."""
    return {name: _plain(value) for name, value in in_full(factory, arguments).items()}


def choices_of(factory: Callable[..., Any]) -> frozenset[str]:
    """Return every text that the types of a system's settings offer as a choice."""
    annotations = (parameter.annotation for parameter in _parameters(factory).values())
    return frozenset(choice for annotation in annotations for choice in declared_choices(annotation))


def in_full(factory: Callable[..., Any], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Return every setting, defaults included, as the constructor gets it."""
    return {name: arguments.get(name, item.default) for name, item in _parameters(factory).items()}


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    """Return a function's signature, with its annotations as types wherever they can be evaluated."""
    try:
        return inspect.signature(function, eval_str=True)
    except NameError:  # a type that is imported only for checking
        return inspect.signature(function)


def _parameters(factory: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    signature = signature_of(factory)
    named = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
    return {name: parameter for name, parameter in signature.parameters.items() if parameter.kind in named}


def _converted(value: Any, parameter: inspect.Parameter, system: str) -> Any:
    """Return a value in its parameter's type or, where that is not declared, in its default's."""
    kind = parameter.annotation
    if kind is parameter.empty or isinstance(kind, str):
        follows_default = isinstance(value, CommandLineValue) and type(parameter.default) in (
            bool,
            int,
            float,
            str,
        )
        kind = type(parameter.default) if follows_default else Any
    for reading in _readings(value) if isinstance(value, CommandLineValue) else [value]:
        with suppress(msgspec.ValidationError):
            return msgspec.convert(reading, kind, dec_hook=lambda kind, value: kind(value))
    wanted = " or ".join(map(str, get_args(kind))) if get_origin(kind) is Literal else kind
    # What a user's own system is given may be a secret, and this message may go to a CI log.
    shown = repr(str(value)) if system in SYSTEMS else "the value given"
    raise BadSetting(
        f"{system}.{parameter.name} cannot be {shown}", f"use {getattr(wanted, '__name__', wanted)}"
    )


def _readings(text: CommandLineValue) -> list[Any]:
    """Return all that a text from the command line may mean, with the text itself last."""
    words = {"none": None, "true": True, "false": False}
    readings: list[Any] = [words[text.lower()]] if text.lower() in words else []
    for read in (msgspec.json.decode, float):
        with suppress(ValueError):
            readings.append(read(str(text)))
    return [*readings, str(text)]


def _plain(value: Any) -> Any:
    """Return a value as JSON-like data. An absolute path loses its folders, which differ by machine."""
    if isinstance(value, str | os.PathLike):
        return os.path.basename(value) if os.path.isabs(value) else os.fspath(value)
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, dict):
        return {str(name): _plain(item) for name, item in value.items()}
    return value if isinstance(value, int | float | None) else f"<{type(value).__name__}>"
