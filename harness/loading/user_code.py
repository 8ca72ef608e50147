"""A user's own Python code: finding it, and carrying it to another machine."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import reduce
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any, Self

from corefio import InputError
from harness.loading.imports import import_own, importing_from, is_installed, provides, spec_under
from harness.loading.source_files import is_ours, module_files, reachable
from harness.runs.credentials import first_word


@dataclass(frozen=True)
class UserCode:
    module: str
    attribute: str
    roots: tuple[Path, ...] = ()
    """The folders that the user's modules lie in. None for an installed package."""
    carried: Mapping[str, bytes] = field(default_factory=dict)
    """The sources, each under its root's number, for a machine that lacks the roots."""
    _modules: dict[str, ModuleType] = field(default_factory=dict, init=False, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return UserCode, (self.module, self.attribute, self.roots, self.carried)

    @classmethod
    def of(cls, reference: str) -> Self:
        """From `path/file.py:Name` or `package.module:Name`."""
        place, _, attribute = reference.rpartition(":")
        root, module = _file_module(place) if place.endswith(".py") else (_root_of(place), place)
        roots = dict.fromkeys([root, Path.cwd()] if root else [])
        return cls(module, attribute, tuple(roots))

    def files(self) -> list[Path]:
        return reachable(module_files(self.module, self.roots[:1]), self.roots, lambda f: not is_ours(f))

    def packed(self) -> Self:
        files = self.files()
        carried = {
            f"{number}/{file.relative_to(root).as_posix()}": file.read_bytes()
            for number, root in enumerate(self.roots)
            for file in files
            if file.is_relative_to(root)
        }
        return replace(self, carried=carried)

    @contextmanager
    def imported(self) -> Iterator[Any]:
        """The named object. It can import its neighbours within the block."""
        with ExitStack() as stack:
            roots = self.roots
            if self.carried:
                folder = Path(stack.enter_context(TemporaryDirectory()))
                roots = tuple(folder / str(number) for number in range(len(roots)))
                for name, source in self.carried.items():
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    (folder / name).write_bytes(source)
            stack.enter_context(importing_from(roots, self._modules))
            module = import_own(self.module, roots[0]) if roots else import_module(self.module)
            try:
                found = reduce(getattr, self.attribute.split("."), module)
            except AttributeError:
                cause = f"the module {self.module} has nothing called {self.attribute!r}"
                raise NoSuchName(cause, "put the name of the system's class after the colon") from None
            yield found


class NoSuchName(InputError):
    """The reference is wrong, rather than the code that it points to."""


def _file_module(place: str) -> tuple[Path, str]:
    """A file in a package is imported as a part of it, so that its relative imports work."""
    file = Path(place).expanduser().resolve()
    if not file.is_file():
        raise InputError("there is no such file", "give the system as path/file.py:Name", place)
    if "." in file.stem:
        raise InputError("Python cannot import a file with a dot in its name", "rename it", place)
    root = next(folder for folder in file.parents if not (folder / "__init__.py").is_file())
    return root, ".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__")


def _root_of(module: str) -> Path | None:
    """The working folder comes first, as for `python -m`. None for a module that is installed, or ours."""
    if provides(Path.cwd(), module):
        return Path.cwd()
    top = module.partition(".")[0]
    found = find_spec(top) if top.isidentifier() else None
    for place in (found.submodule_search_locations or [found.origin or ""]) if found else ():
        if spec_under(root := Path(place).resolve().parent, module):
            return root if provides(root, module) and not is_installed(root) else None
    raise InputError(
        f"no module is called {first_word(module)!r}",
        "install it, run from its folder, or use path/file.py:Name",
    )
