"""Time the dashboard in Chromium: each stored run among 200, and uploads of three sizes. Linux only.

python -m benchmarks.dashboard KEY RESPONSE RUN...

The uploads are cut from KEY and RESPONSE, as in benchmarks/commands.py.
"""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
from msgspec import structs
from playwright.sync_api import Page

from benchmarks.inputs import SIZES, prepare
from harness.dashboard.uploads import REPAIR
from harness.dashboard.views.score_files import FURTHER_PAGES
from harness.reports.table import Cell, Table
from harness.runs.run import Run, new_id
from harness.runs.store import RUN_FILE, Store
from tests.support.browser import browsing, go, pick, serving, settle

RUNS = 200
PAGES = ("Pronouns", "Decoders", "Errors", "Documents", "Patterns", "History", "Score files", "Resolve text")
UPLOADS = {
    "datasets": ("keys.zip", "responses.zip", "keys.zip"),
    "a book": ("key.conll", "careless.jsonl", "key.conll"),
}
"""Each shape of input has a key and two responses, the second of which is the key itself."""


class Step(NamedTuple):
    """The elapsed seconds of a step, the CPU seconds of each side, and the server's peak memory so far."""

    seconds: float
    server: float
    browser: float
    megabytes: int


def fill(store: Store, run: Run) -> None:
    """Put the run in the store, with copies of it that are dated on earlier days."""
    for age in range(RUNS):
        created = run.created - timedelta(days=age)
        copy = structs.replace(run, id=new_id(created), created=created) if age else run
        folder = copytree(Store().root / "runs" / run.id, store.root / "runs" / copy.id)
        (folder / RUN_FILE).write_text(copy.to_json(), encoding="utf-8")


class Visit:
    """A browser's page on a server that has just started, and the cost of what is done there."""

    def __init__(self, page: Page, url: str, pid: int) -> None:
        self.page, self.url, self._process = page, url, Path(f"/proc/{pid}")
        self._devtools = page.context.browser.new_browser_cdp_session()

    def timed(self, action: Callable[[], object], selector: str = "h1", text: str = "") -> Step:
        """Return the cost of an action, until an element has this text and the page is whole."""
        before = self._clocks()
        action()
        settle(self.page, selector, text)
        spent = (now - then for now, then in zip(self._clocks(), before, strict=True))
        peak = re.search(r"VmHWM:\s*(\d+)", (self._process / "status").read_text())
        return Step(*spent, int(peak[1]) // 1024)

    def _clocks(self) -> list[float]:
        # The process's name is in parentheses and may hold spaces. proc(5) lists the fields that follow it.
        after_name = (self._process / "stat").read_text().rpartition(")")[2].split()
        server = sum(map(int, after_name[11:13])) / os.sysconf("SC_CLK_TCK")
        browser = sum(
            one["cpuTime"] for one in self._devtools.send("SystemInfo.getProcessInfo")["processInfo"]
        )
        return [time.perf_counter(), server, browser]


@contextmanager
def visiting(run: Run) -> Iterator[Visit]:
    """Start a server whose store is filled with the run, and a browser."""
    with TemporaryDirectory() as folder:
        store = Store(Path(folder, "home"))
        fill(store, run)
        with serving(Path(folder), HARNESS_HOME=str(store.root)) as (server, url), browsing() as page:
            yield Visit(page, url, server.pid)


def stored_run(visit: Visit, run: Run) -> Iterator[tuple[str, Step]]:
    """Yield the cost of the first visit to each page, and of a few filters."""
    page, timed = visit.page, visit.timed
    yield "Overview, with an empty browser cache", timed(partial(page.goto, f"{visit.url}/?run={run.id}"))
    for title in (*PAGES, "Overview"):
        yield title, timed(partial(go, page, title))
    yield "Genre filter", timed(partial(pick, page, "Genre", run.genres[0]), ".facts", " of ")
    for choice in "person", "place":
        yield f"Entity type: {choice}", timed(partial(pick, page, "Entity type", choice), ".facts", choice)


def uploaded(visit: Visit, files: list[Path], shape: str, size: int) -> dict[str, Step]:
    """Return the cost of scoring uploads of this shape and size, and then of each page that shows them."""
    page, (key, *responses) = visit.page, UPLOADS[shape]
    page.context.clear_cookies()  # This drops the earlier uploads.
    visit.timed(partial(page.goto, f"{visit.url}/score-files"))
    if "careless.jsonl" in responses:
        visit.timed(page.get_by_text(REPAIR).click)
    with TemporaryDirectory() as folder:
        prepare(Path(folder), files, shape, size, UPLOADS[shape])
        boxes = page.locator("input[type=file]")
        for name in responses:
            visit.timed(partial(boxes.last.set_input_files, Path(folder, name)), ".upload", name)
        steps = {
            "Score files": visit.timed(partial(boxes.first.set_input_files, Path(folder, key)), ".results")
        }
    return steps | {title: visit.timed(partial(go, page, title)) for title in FURTHER_PAGES}


def growth(visit: Visit, files: list[Path], shape: str) -> Iterator[list[Cell]]:
    """Yield a row for each page, with its cost for each size of upload."""
    _, *sizes = (uploaded(visit, files, shape, size) for size in (0, *SIZES))  # The first pays for imports.
    for title in sizes[0]:
        tiny, usual, large = (steps[title] for steps in sizes)
        server = [tiny.server, usual.server, large.server, large.server / usual.server]
        yield [title, shape, *server, usual.browser, large.browser, usual.megabytes, large.megabytes]


@click.command()
@click.argument("files", metavar="KEY RESPONSE", nargs=2, type=click.Path(resolve_path=True, path_type=Path))
@click.argument("references", metavar="RUN...", nargs=-1, required=True)
def main(files: list[Path], references: list[str]) -> None:
    """Print a table for each stored run, and one for the uploads."""
    runs = [Store().find(reference) for reference in references]
    for run in runs:
        with visiting(run) as visit:
            rows: list[list[Cell]] = [[title, *step] for title, step in stored_run(visit, run)]
        header = ["Step", "Seconds", "Server CPU", "Browser CPU", "Server MB"]
        click.echo(Table(header, rows).render("markdown") + "\n")
    rows = []
    for shape in UPLOADS:
        with visiting(runs[0]) as visit:
            rows += growth(visit, files, shape)
    server = ["Server, tiny, s", "Usual, s", "Ten times, s", "Ratio"]
    header = ["Page", "Input", *server, "Browser, usual, s", "Ten times, s", "Usual, MB", "Ten times, MB"]
    click.echo(Table(header, rows).render("markdown"))


if __name__ == "__main__":
    main()
