"""A user's own Python code: finding it, importing it, and carrying it to another machine.

A root is a folder that the code's imports start from: that of its file or top package, and the working
folder. Importing puts the roots on `sys.path` for good, so it is done only in a process that runs nothing
else. That is how two projects can each have a utils.py.
"""

import atexit
import runpy
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path
from tempfile import mkdtemp
from types import SimpleNamespace
from typing import Any, Self

from corefio import InputError
from harness.runs.credentials import first_word
from harness.storage.source_files import is_ours, module_files, reachable


class NoSuchName(InputError):
    """The reference is wrong, rather than the code that it points to."""


@dataclass(frozen=True)
class UserCode:
    """The place of a class, function or object in a user's module, which is not imported yet."""

    module: str
    attribute: str
    roots: tuple[Path, ...] = ()
    """The module lies under the first. An installed package has no roots."""
    carried: Mapping[str, bytes] = field(default_factory=dict)
    """The source files, each under its root's number, for a machine that lacks the roots."""

    @classmethod
    def of(cls, reference: str) -> Self:
        """Find the code that `path/file.py:Name` or `package.module:Name` refers to."""
        place, _, attribute = reference.rpartition(":")
        root, module = _root_and_module(place) if place.endswith(".py") else (_root_of(place), place)
        if root is None:
            return cls(module, attribute)
        return cls(module, attribute, tuple(dict.fromkeys([root, Path.cwd()])))

    def files(self) -> list[Path]:
        """Return the module's file, and the user's other files that it can import."""
        return reachable(module_files(self.module, self.roots[:1]), self.roots)

    def packed(self) -> Self:
        """Return a copy that carries its source files with it."""
        files = self.files()
        carried = {
            f"{number}/{file.relative_to(root).as_posix()}": file.read_bytes()
            for number, root in enumerate(self.roots)
            for file in files
            if file.is_relative_to(root)
        }
        return replace(self, carried=carried)

    def load(self) -> Any:
        """Import the module and return the named object. Call this only in a process of its own."""
        roots = self._unpack() if self.carried else self.roots
        sys.path[:0] = map(str, roots)
        # Bytecode is checked by size and whole seconds, which can hide a quick edit.
        sys.dont_write_bytecode = True
        module: object
        if roots and _is_shadowed(self.module, roots[0]):
            # A baseline in random.py cannot be imported, since Python's module has the name.
            *_, file = module_files(self.module, roots[:1])
            module = SimpleNamespace(**runpy.run_path(str(file)))
        else:
            module = import_module(self.module)
        try:
            return reduce(getattr, self.attribute.split("."), module)
        except AttributeError:
            cause = f"the module {self.module} has nothing called {self.attribute!r}"
            raise NoSuchName(cause, "put the name of the system's class after the colon") from None

    def _unpack(self) -> tuple[Path, ...]:
        """Write the carried files to a folder that lasts as long as this process, and return their roots."""
        folder = Path(mkdtemp())
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        for name, source in self.carried.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(source)
        return tuple(folder / str(number) for number in range(len(self.roots)))


def _is_shadowed(module: str, root: Path) -> bool:
    """Return whether importing the module would give something else than the root's code."""
    top = module.partition(".")[0]
    found = None if top == "__main__" else find_spec(top)
    return found is None or root not in [Path(place).parent for place in _places_of(found)]


def _root_and_module(path: str) -> tuple[Path, str]:
    """Return a file's root and dotted name. One in a package keeps it, so that relative imports work."""
    file = Path(path).expanduser().resolve()
    if not file.is_file():
        raise InputError("there is no such file", "give the system as path/file.py:Name", path)
    if "." in file.stem:
        raise InputError("Python cannot import a file with a dot in its name", "rename it", path)
    root = next(folder for folder in file.parents if not (folder / "__init__.py").is_file())
    return root, ".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__")


def _root_of(module: str) -> Path | None:
    """Return a module's root, or None if it is installed or ours. The working folder comes first."""
    if _provides(Path.cwd(), module):
        return Path.cwd()
    top = module.partition(".")[0]
    if top == "harness":
        return None
    found = find_spec(top) if top.isidentifier() else None
    places = _places_of(found) if found else []
    for place in places:
        root = Path(place).resolve().parent
        if _spec_under(root, module):
            return root if _provides(root, module) and not is_installed(root) else None
    raise InputError(
        f"no module is called {first_word(module)!r}",
        "install it, run from its folder, or use path/file.py:Name",
    )


def _places_of(spec: ModuleSpec) -> list[str]:
    """Return a package's folders, or a plain module's file."""
    return list(spec.submodule_search_locations or [spec.origin or ""])


def _spec_under(root: Path, module: str) -> ModuleSpec | None:
    *packages, name = module.split(".")
    return PathFinder.find_spec(name, [str(root.joinpath(*packages))]) if name else None


def _provides(root: Path, module: str) -> bool:
    found = _spec_under(root, module)
    return bool(found and found.origin and not is_ours(Path(found.origin)))


def is_installed(path: Path) -> bool:
    """Return whether a path lies in Python's own library or among its installed packages."""
    in_python = any(path.is_relative_to(Path(prefix, "lib")) for prefix in (sys.prefix, sys.base_prefix))
    return in_python or "site-packages" in path.parts or "dist-packages" in path.parts
