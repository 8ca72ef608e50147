"""Importing a user's modules, whose names may be those of ours or of another project's."""

import builtins
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module, invalidate_caches
from importlib.machinery import PathFinder
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from harness.loading.source_files import OUR_PACKAGES, is_ours, module_files

_ALIAS = "_own_"
"""Goes before the name of a user's module where the plain name is taken."""


def spec_under(root: Path, module: str) -> Any:
    *packages, name = module.split(".")
    return name and PathFinder.find_spec(name, [str(root.joinpath(*packages))])


def provides(root: Path, module: str) -> bool:
    found = spec_under(root, module)
    return bool(found and found.origin and not is_ours(Path(found.origin)))


def is_installed(path: Path) -> bool:
    in_python = any(path.is_relative_to(Path(prefix, "lib")) for prefix in (sys.prefix, sys.base_prefix))
    return in_python or not {"site-packages", "dist-packages"}.isdisjoint(path.parts)


def _aliased(module: str, root: Path) -> str:
    """The name under which this module of the root can be imported, whatever else has its plain name."""
    top = module.partition(".")[0]
    if _ALIAS + top not in sys.modules:
        file = next(module_files(top, [root]), None)
        spec = file and spec_from_file_location(_ALIAS + top, file)
        if spec and spec.loader:
            sys.modules[spec.name] = module_from_spec(spec)
            spec.loader.exec_module(sys.modules[spec.name])
        else:  # a folder with no __init__.py
            sys.modules[_ALIAS + top] = ModuleType(_ALIAS + top)
            sys.modules[_ALIAS + top].__path__ = [str(root / top)]
    return _ALIAS + module


def import_own(module: str, root: Path) -> ModuleType:
    """The root's module, even if its name is that of one of ours, or of Python's."""
    top = module.partition(".")[0]
    loaded = top in sys.modules and not _lies_under([root], _place_of(sys.modules[top]))
    taken = loaded or top in OUR_PACKAGES or top in sys.stdlib_module_names
    return import_module(_aliased(module, root) if taken else module)


@contextmanager
def importing_from(roots: Sequence[Path], modules: dict[str, ModuleType]) -> Iterator[None]:
    """Outside the block the roots' modules wait in `modules`, so two projects may each have a utils.py."""
    plain_import, path, known = builtins.__import__, sys.path[:], set(sys.modules)

    def own_first(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        """In the user's files, `import scorers` means their scorers.py, if they have one."""
        is_contested = not level and name.partition(".")[0] in OUR_PACKAGES
        if is_contested and _lies_under(roots, (globals or {}).get("__file__")):
            names = [name, *(f"{name}.{item}" for item in fromlist or ())]
            root = next((root for root in roots if any(provides(root, item) for item in names)), None)
            name = _aliased(name, root) if root else name
        return plain_import(name, globals, locals, fromlist, level)

    # Bytecode is checked by size and whole seconds, which can hide a quick edit.
    no_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    builtins.__import__, sys.path[:0] = own_first, map(str, roots)
    sys.modules.update({name: module for name, module in modules.items() if name not in known})
    try:
        yield
    finally:
        own = [
            name for name in sys.modules.keys() - known if _lies_under(roots, _place_of(sys.modules[name]))
        ]
        modules.update({name: sys.modules.pop(name) for name in own})
        builtins.__import__, sys.path[:], sys.dont_write_bytecode = plain_import, path, no_bytecode
        invalidate_caches()


def _place_of(module: object) -> Any:
    names = getattr(module, "__dict__", {})
    return names.get("__file__") or next(iter(names.get("__path__", ())), None)


def _lies_under(roots: Sequence[Path], file: Any) -> bool:
    """Whether this is the user's own code. A project's folder often holds its virtual environment too."""
    if not isinstance(file, str) or not any(map(Path(file).is_relative_to, roots)):
        return False
    return not (is_ours(Path(file)) or is_installed(Path(file)))
