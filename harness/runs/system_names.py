"""The names that systems have in runs.

A user may spell one system as `mine.py:Mine`, `./mine.py:Mine` or `mine:Mine`. The gate finds a baseline's
systems in a run by name, so it has to see through such differences.
"""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from corefio.problems import InputError, option


def shown_name(reference: str) -> str:
    """Return the name that a reference has in a run, which is the same on every machine.

    A file is named by its path from the working folder or, if it lies elsewhere, by its name alone.
    """
    place, _, attribute = reference.rpartition(":")
    if not place.endswith(".py"):
        return reference
    path = os.path.expanduser(place.replace("\\", "/"))
    for file in Path(os.path.abspath(path)), Path(os.path.realpath(path)):
        if file.is_relative_to(Path.cwd()):
            return f"{file.relative_to(Path.cwd()).as_posix()}:{attribute}"
    return f"{os.path.basename(path)}:{attribute}"


def current_names(baseline: Collection[str], run: Collection[str]) -> dict[str, str]:
    """Return, for each system of a baseline, the name that it has in a run.

    A baseline may spell the file of `m.py:M` as `./m.py:M`, `m:M` or through a link. A name that the
    run has too stays, and so does one that does not lead to exactly one other system of the run.
    """
    names = {name: name for name in baseline}
    for name in baseline:
        matches = [other for other in run if _is_same_system(name, other)]
        if name not in run and len(matches) == 1 and matches[0] not in names.values():
            names[name] = matches[0]
    return names


def _is_same_system(in_baseline: str, in_run: str) -> bool:
    # Version 0.1.0 had the built-in systems in a package of their own, and in other modules.
    if in_baseline.startswith("systems.") and in_run.startswith("harness.systems."):
        return in_baseline.rpartition(":")[2] == in_run.rpartition(":")[2]
    return _identity(in_baseline) == _identity(in_run)


def _identity(name: str) -> tuple[str, str]:
    """Return the real file and the attribute that a name stands for."""
    place, colon, attribute = shown_name(name).rpartition(":")
    if not colon:
        return "", name
    file = place if place.endswith(".py") else place.replace(".", "/") + ".py"
    return os.path.realpath(file), attribute


def distinct(names: Iterable[str]) -> Iterator[str]:
    """Yield the names, with a number after each repeat: "a", "a (2)", "a (3)"."""
    seen = Counter[str]()
    for name in names:
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} ({seen[name]})"


def chosen_system(name: str | None, systems: Collection[str]) -> str:
    """Return the one of a run's systems that the user means. A run's only system need not be named."""
    if not systems:
        raise InputError("no system gave any answer in this run", "choose another run")
    if name is None and len(systems) == 1:
        [name] = systems
    if name is None or name not in systems:
        cause = f"the run has no system {name!r}" if name else f"the run has {len(systems)} systems"
        raise InputError(cause, f"give {option('system')} with one of {', '.join(systems)}")
    return name
