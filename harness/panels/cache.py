"""A store's runs, kept in memory until their files change."""

from functools import lru_cache
from pathlib import Path

from corefio import InputError
from harness.panels.selection import OpenRun
from harness.run import RunSummary
from harness.store import RUN_FILE, Store

Listing = tuple[list[RunSummary], list[InputError]]


def listing(store: Store) -> Listing:
    return _listing(store.root, _stamps(store, "[!.]*", RUN_FILE))


def open_run(store: Store, run_id: str) -> OpenRun:
    return _opened(store.root, run_id, _stamps(store, run_id, "*"))


def _stamps(store: Store, run: str, file: str) -> frozenset[object]:
    """These differ once any of the files has changed, come or gone."""
    found = ((path, path.stat()) for path in (store.root / "runs").glob(f"{run}/{file}"))
    return frozenset((path, stat.st_mtime_ns, stat.st_size) for path, stat in found)


@lru_cache(maxsize=4)
def _listing(root: Path, stamps: object) -> Listing:
    return Store(root).summaries()


@lru_cache(maxsize=4)
def _opened(root: Path, run_id: str, stamps: object) -> OpenRun:
    store = Store(root)
    return OpenRun(store.load(run_id), store)
