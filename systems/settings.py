"""Checks on the settings of a system that is a dataclass."""

from dataclasses import fields
from math import isfinite
from typing import Any, Literal, get_args, get_origin

from corefio import InputError


def check_settings(system: Any) -> None:
    """Numbers must be above 0, and a choice must be one of those that its type lists."""
    for setting in fields(system):
        value = getattr(system, setting.name)
        if type(value) in (int, float) and not (isfinite(value) and value > 0):
            raise InputError(f"the setting {setting.name} is {value}", "give it a number above 0")
        if get_origin(setting.type) is Literal and value not in (choices := get_args(setting.type)):
            raise InputError(f"the setting {setting.name} is {value!r}", f"use one of {', '.join(choices)}")
