"""The source files that a module can reach through its imports."""

import ast
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

from harness.storage.folders import package_folder

OUR_PACKAGES = ("corefio", "harness.scorers", "harness.systems", "harness", "harness.dashboard")


def is_ours(file: Path) -> bool:
    return any(file.is_relative_to(package_folder(package)) for package in OUR_PACKAGES)


def our_source_files(*packages: str) -> list[Path]:
    """Return the modules of some of our packages, in the same order on every machine."""
    return [file for package in packages for file in sorted(package_folder(package).rglob("*.py"))]


def reachable(files: Iterable[Path], roots: Sequence[Path], wanted: Callable[[Path], bool]) -> list[Path]:
    """These files, and the wanted ones under the roots that they import, even inside a function."""
    found, waiting = set[Path](), list(files)
    located = cache(lambda name, places: list(module_files(name, places)))
    while waiting:
        if (file := waiting.pop()) not in found and wanted(file):
            found.add(file)
            for level, name in _imports(file.read_bytes()):
                waiting += located(name, tuple(file.parents[level - 1 : level] if level else roots))
    return sorted(found)


def module_files(name: str, roots: Sequence[Path]) -> Iterator[Path]:
    """The files under the roots that importing this dotted name runs."""
    for place in roots:
        for part in name.split("."):
            yield from filter(Path.is_file, (place / f"{part}.py", place / part / "__init__.py"))
            if not (place := place / part).is_dir():
                break


@lru_cache(maxsize=1024)
def _imports(source: bytes) -> list[tuple[int, str]]:
    """Each name that may be a module, with its number of leading dots."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # importing the file reports it
        return []
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [(0, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [(node.level, f"{node.module or ''}.{alias.name}".lstrip(".")) for alias in node.names]
    return names
