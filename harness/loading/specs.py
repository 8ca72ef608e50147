"""From what a user calls a system to what runs it."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Self

from corefio import InputError
from harness.loading.external import Command, External, Predictions
from harness.loading.settings import BadSetting, arguments_for
from harness.loading.user_code import UserCode
from harness.runs.credentials import first_word
from harness.runs.system_names import shown_name
from harness.systems.registry import SYSTEMS, Entry

ENTRY_POINT_GROUP = "harness.systems"

Systems = Iterable[Any] | Mapping[str, Any]
"""References as on the command line, classes or objects; in a mapping, by the names to give them."""


@dataclass(frozen=True)
class Spec:
    """A system that is not built yet, in a form that can go to another process."""

    name: str
    source: Any
    """A registry Entry, a Project, an External, or a class or object from the Python call."""
    settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def entry(self) -> Entry | None:
        return self.source if isinstance(self.source, Entry) else None

    @property
    def is_project(self) -> bool:
        """Whether it is the user's code, named by its file or module."""
        return isinstance(self.source, UserCode)

    @property
    def is_external(self) -> bool:
        return isinstance(self.source, External)

    @property
    def is_ready(self) -> bool:
        """Whether its answers exist already, so that it is shown nothing."""
        return isinstance(self.source, Predictions)

    @property
    def files(self) -> list[Path]:
        """The user's own that it consists of."""
        if isinstance(self.source, UserCode | Command):
            return list(self.source.files())
        return [Path(self.source.path)] if self.is_ready else []

    def packed(self) -> Self:
        """Ready for a machine that does not share this one's disk."""
        return replace(self, source=self.source.packed()) if self.is_project else self

    @contextmanager
    def built(self) -> Iterator[Any]:
        with self.loaded() as (factory, arguments):
            yield factory(**arguments)

    @contextmanager
    def loaded(self) -> Iterator[tuple[Any, dict[str, Any]]]:
        """What builds it, and the arguments for that."""
        with self._factory() as factory:
            given = {**(self.entry.presets if self.entry else {}), **self.settings}
            yield factory, arguments_for(factory, self.name, given)

    @contextmanager
    def _factory(self) -> Iterator[Any]:
        if self.entry:
            yield resolve_name(self.entry.path)
        elif isinstance(self.source, External):
            yield self.source.configured
        elif isinstance(self.source, UserCode):
            with self.source.imported() as found:
                yield _as_factory(found)
        else:
            yield _as_factory(self.source)


def _as_factory(found: Any) -> Any:
    is_instance = not isinstance(found, type) and (hasattr(found, "resolve") or not callable(found))
    return (lambda: deepcopy(found)) if is_instance else found


def plugins() -> dict[str, EntryPoint]:
    found = entry_points(group=ENTRY_POINT_GROUP)
    return {point.name: point for point in sorted(found, key=lambda p: p.name) if point.name not in SYSTEMS}


def specs_of(systems: Systems, settings: Mapping[str, Mapping[str, Any]]) -> list[Spec]:
    if isinstance(systems, Mapping):
        specs = [replace(_spec(system), name=name) for name, system in systems.items()]
    else:
        specs = _told_apart([systems] if isinstance(systems, str) else list(systems))
    by_name: dict[str, Spec] = {}
    for spec in specs:
        if by_name.setdefault(spec.name, spec) != spec:
            raise InputError(f"two systems are called {spec.name!r}", "name each, as in --system NAME=SYSTEM")
    for target, values in settings.items():
        name = _addressed(target, list(by_name))
        by_name[name] = replace(by_name[name], settings={**by_name[name].settings, **values})
    return list(by_name.values())


def _told_apart(systems: list[Any]) -> list[Spec]:
    """Return the specs. Files outside the working folder that share a name keep their relative paths."""
    specs = list(map(_spec, systems))
    clashing = {one.name for one in specs for other in specs if one.name == other.name and one != other}
    for place, (system, spec) in enumerate(zip(systems, specs, strict=True)):
        if spec.name in clashing and spec.is_project and (path := os.path.normpath(system)).startswith(".."):
            specs[place] = replace(spec, name=Path(path).as_posix())
    return specs


def _addressed(target: str, names: list[str]) -> str:
    """The system that a setting is for. A user's may go by its class alone."""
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
