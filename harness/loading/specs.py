"""From what a user calls a system to what builds it.

A reference is what follows --system: a built-in or installed name, `file.py:Name`, `module:Name`,
`command:...` or `predictions:PATH`, with or without `NAME=` before it. Each becomes a `Spec`.
"""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import copy, deepcopy
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from pickle import PicklingError
from pkgutil import resolve_name
from types import SimpleNamespace
from typing import Any, Self

import cloudpickle

from corefio import InputError
from harness.loading.external import Command, External, Predictions
from harness.loading.settings import BadSetting, arguments_for, signature_of
from harness.loading.user_code import UserCode
from harness.runs.credentials import first_word
from harness.runs.system_names import shown_name
from harness.systems.registry import SYSTEMS, Entry

ENTRY_POINT_GROUP = "harness.systems"

Systems = Iterable[Any] | Mapping[str, Any]
"""Systems are given as references, classes, functions or objects. A mapping gives each a name."""


@dataclass(frozen=True)
class Spec:
    """A system that is not built yet, in a form that can go to another process."""

    name: str
    source: Any
    """This is a registry Entry, UserCode, an External, or a class or object from the Python call."""
    settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def entry(self) -> Entry | None:
        """The registry's entry, if the system is built in."""
        return self.source if isinstance(self.source, Entry) else None

    @property
    def is_user_code(self) -> bool:
        """Whether it is named by its file or module, and so must run in a process of its own."""
        return isinstance(self.source, UserCode)

    @property
    def is_external(self) -> bool:
        """Whether it is a command or a file of predictions, rather than Python code."""
        return isinstance(self.source, External)

    @property
    def is_predictions(self) -> bool:
        """Whether its answers exist already, so that it is shown nothing."""
        return isinstance(self.source, Predictions)

    @property
    def takes_mentions(self) -> bool:
        """Whether it needs the detector's mentions where it is not given the gold ones."""
        return not (self.is_predictions or (self.entry and self.entry.finds_mentions))

    @property
    def files(self) -> list[Path]:
        """The user's files that the system consists of."""
        if isinstance(self.source, UserCode | Command):
            return list(self.source.files())
        return [Path(self.source.path)] if self.is_predictions else []

    def packed(self) -> Self:
        """Return a copy that can run on a machine that does not share this one's disk."""
        return replace(self, source=self.source.packed()) if self.is_user_code else self

    def check_sendable(self) -> None:
        """Raise InputError if the system cannot go to another process."""
        try:
            cloudpickle.dumps(self)
        except (TypeError, PicklingError) as error:
            cause = f"{self.name} cannot be sent to a process of its own, which a timeout needs: {error}"
            raise InputError(
                cause, "make its client in a class's constructor, or name it by its file"
            ) from error

    def build(self) -> Any:
        """Return a new, untrained system. For user code, call this only in a process of its own."""
        factory, arguments = self.load()
        return factory(**arguments)

    def load(self) -> tuple[Any, dict[str, Any]]:
        """Import the class or function that builds the system, and return it with its checked arguments."""
        factory = _as_factory(self.found())
        presets = self.entry.presets if self.entry else {}
        return factory, arguments_for(factory, self.name, {**presets, **self.settings})

    def found(self) -> Any:
        """Import and return the class, function or object that the system is named by."""
        if self.entry:
            return resolve_name(self.entry.path)
        return self.source.load() if isinstance(self.source, UserCode) else self.source


def _as_factory(found: Any) -> Any:
    """Return what builds a system, given a class, a ready-made system, or a function of either kind."""
    if isinstance(found, type):
        return found
    if isinstance(found, External):
        return found.configured
    if hasattr(found, "resolve") or not callable(found):
        return lambda: _copy_of(found)
    signature = signature_of(found)
    parameters = list(signature.parameters.values())
    if not parameters or parameters[0].name != "view":
        return found

    def build(**settings: Any) -> SimpleNamespace:
        traits = {name: getattr(found, name, False) for name in ("needs_syntax", "stateless")}
        return SimpleNamespace(resolve=partial(found, **settings), **traits)

    # The function's other parameters are the system's settings.
    vars(build)["__signature__"] = signature.replace(parameters=parameters[1:])
    return build


def _copy_of(system: Any) -> Any:
    """Return a copy of a ready-made system. It shares any attribute that cannot be copied, as a client."""
    with suppress(TypeError):
        return deepcopy(system)
    duplicate = copy(system)
    for name, value in vars(system).items():
        with suppress(TypeError):
            vars(duplicate)[name] = deepcopy(value)
    return duplicate


def plugins() -> dict[str, EntryPoint]:
    """Return the systems that installed packages declare, by name. They cannot replace a built-in one."""
    found = entry_points(group=ENTRY_POINT_GROUP)
    return {point.name: point for point in sorted(found, key=lambda p: p.name) if point.name not in SYSTEMS}


def specs_of(systems: Systems, settings: Mapping[str, Mapping[str, Any]]) -> list[Spec]:
    """Return a spec for each distinct system, with the settings that are addressed to it."""
    if isinstance(systems, Mapping):
        specs = [replace(_spec(system), name=name) for name, system in systems.items()]
    else:
        specs = _with_distinct_names([systems] if isinstance(systems, str) else list(systems))
    by_name: dict[str, Spec] = {}
    for spec in specs:
        if by_name.setdefault(spec.name, spec) != spec:
            raise InputError(f"two systems are called {spec.name!r}", "name each, as in --system NAME=SYSTEM")
    for target, values in settings.items():
        name = _addressed(target, list(by_name))
        by_name[name] = replace(by_name[name], settings={**by_name[name].settings, **values})
    return list(by_name.values())


def _with_distinct_names(systems: list[Any]) -> list[Spec]:
    """Return the specs. Files outside the working folder that share a name keep their relative paths."""
    specs = list(map(_spec, systems))
    clashing = {one.name for one in specs for other in specs if one.name == other.name and one != other}
    for index, (system, spec) in enumerate(zip(systems, specs, strict=True)):
        if spec.name in clashing and spec.is_user_code:
            path = os.path.normpath(system)
            if path.startswith(".."):
                specs[index] = replace(spec, name=Path(path).as_posix())
    return specs


def _addressed(target: str, names: list[str]) -> str:
    """Return the name of the system that a setting is for. A user's may go by its class alone."""
    found = [name for name in names if name == target]
    found = found or [name for name in names if name == shown_name(target)]
    found = found or [name for name in names if name.endswith(f":{target}")]
    if len(found) != 1:
        raise BadSetting(
            f"there is a setting for {target!r}, which is not one system of this run",
            f"choose from {', '.join(names)}",
        )
    return found[0]


def _spec(system: Any) -> Spec:
    if not isinstance(system, str | os.PathLike):
        return Spec(getattr(system, "__name__", type(system).__name__), system)
    reference = os.fspath(system)
    if named := re.fullmatch(r"([\w.+-]+)=(.+)", reference, re.DOTALL):
        return replace(_spec(named[2]), name=named[1])
    kind, colon, rest = reference.partition(":")
    if reference in SYSTEMS:
        return Spec(reference, SYSTEMS[reference])
    if colon and kind == "command":
        return Spec(kind, Command.of(rest))
    if colon and kind == "predictions":
        return Spec(Path(os.path.abspath(rest)).name, Predictions(rest))
    if colon:
        return Spec(shown_name(reference), UserCode.of(reference))
    if point := plugins().get(reference):
        return Spec(reference, UserCode.of(f"{point.module}:{point.attr}"))
    raise InputError(f"no system is called {first_word(reference)!r}", _advice(reference))


def _advice(reference: str) -> str:
    """Return what to try when a reference names no system."""
    if " " in reference and not os.path.exists(reference):
        return "for a program, write 'command:PROGRAM ARGUMENTS'"
    if reference.endswith(".py"):
        return f"add the name of its class, as in {reference}:Name"
    if os.path.exists(reference):
        return f"for ready predictions, write predictions:{reference}"
    names = [*SYSTEMS, *plugins()]
    if close := get_close_matches(reference.lower(), names, 1):
        return f"did you mean {close[0]}? `harness systems` lists them all"
    return f"choose from {', '.join(names)}, or give path/file.py:Name"
