"""Finding source files without importing them: our own, and those that a user's module can import."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from harness.storage.cache import digest_of
from harness.storage.folders import package_folder

OUR_PACKAGES = ("corefio", "harness.scorers", "harness.systems", "harness", "harness.dashboard")


def is_ours(file: Path) -> bool:
    """Return whether a file is a part of harness, rather than the user's."""
    return any(file.is_relative_to(package_folder(package)) for package in OUR_PACKAGES)


def our_source_files(*packages: str) -> list[Path]:
    """Return the modules of some of our packages, in the same order on every machine."""
    return [file for package in packages for file in sorted(package_folder(package).rglob("*.py"))]


def source_digest(*packages: str) -> str:
    """Return a digest of some of our packages' source, whichever line endings this machine gave it."""
    return digest_of(file.read_text(encoding="utf-8").encode() for file in our_source_files(*packages))


def reachable(files: Iterable[Path], roots: Sequence[Path]) -> list[Path]:
    """Return these files, and the user's files under the roots that they import, even inside a function."""
    found: set[Path] = set()
    waiting = list(files)
    while waiting:
        file = waiting.pop()
        if file in found or is_ours(file):
            continue
        found.add(file)
        for dots, name in _imports(file.read_bytes()):
            # A relative import starts one folder up for each dot after the first.
            folders = file.parents[dots - 1 : dots] if dots else roots
            waiting += module_files(name, folders)
    return sorted(found)


def module_files(name: str, roots: Sequence[Path]) -> Iterator[Path]:
    """Yield the files under the roots that importing a dotted name runs, outermost package first."""
    for place in roots:
        for part in name.split("."):
            yield from filter(Path.is_file, (place / f"{part}.py", place / part / "__init__.py"))
            place = place / part
            if not place.is_dir():
                break


@lru_cache(maxsize=1024)
def _imports(source: bytes) -> list[tuple[int, str]]:
    """Return each imported name that may be a module, after its number of leading dots."""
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
