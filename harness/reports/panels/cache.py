"""A store's runs, kept in memory until their files change.

The dashboard draws its page again after every click. Each cached function here takes a stamp of the files
that it reads, only so that a changed file misses the cache.
"""

from functools import lru_cache
from pathlib import Path

from corefio import InputError
from harness.reports.panels.selection import OpenRun
from harness.runs.reading import read_summary
from harness.runs.run import RunSummary
from harness.runs.store import Store

SUMMARIES_KEPT, RUNS_KEPT = 10_000, 4


def listing(store: Store) -> tuple[list[RunSummary], list[InputError]]:
    """Return the summaries of the store's runs, newest first, and an error for each run that is damaged."""
    return store.summaries(lambda path: _summary(path, _stamp(path)))


def open_run(store: Store, run_id: str) -> OpenRun:
    """Return the run with this id, along with whatever has been worked out from it already."""
    return _opened(store.root, run_id, frozenset(map(_stamp, store.folder(run_id).glob("*"))))


def _stamp(path: Path) -> object:
    """Return a value that differs once the file has changed, appeared or gone."""
    try:
        status = path.stat()
    except OSError:
        return None
    return path.name, status.st_mtime_ns, status.st_size


@lru_cache(SUMMARIES_KEPT)
def _summary(path: Path, stamp: object) -> RunSummary:
    return read_summary(path)


@lru_cache(RUNS_KEPT)
def _opened(root: Path, run_id: str, stamps: object) -> OpenRun:
    store = Store(root)
    return OpenRun(store.load(run_id), store)
