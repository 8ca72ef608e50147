"""Time the dashboard's pages in Chromium, with a stored run among 200. Linux only.

python -m benchmarks.dashboard RUN BOOK_KEY BOOK_RESPONSE
"""

import os
import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory

import click
from msgspec import structs

from harness.reports.table import Cell, Table
from harness.runs.from_files import run_from_files
from harness.runs.run import Run, new_id
from harness.runs.store import RUN_FILE, Store
from tests.support.browser import browsing, go, pick, serving, settle

RUNS = 200
PAGES = ("Pronouns", "Decoders", "Errors", "Documents", "Patterns", "History", "Score files", "Resolve text")


def fill(store: Store, run: Run) -> None:
    """Put the run in the store, with copies of it that are dated on earlier days."""
    for age in range(RUNS):
        created = run.created - timedelta(days=age)
        copy = structs.replace(run, id=new_id(created), created=created) if age else run
        folder = copytree(Store().root / "runs" / run.id, store.root / "runs" / copy.id)
        (folder / RUN_FILE).write_text(copy.to_json(), encoding="utf-8")


def cpu_seconds(pid: int) -> float:
    """Return the CPU time that a process has used so far."""
    # The process's name is in parentheses and may hold spaces. proc(5) lists the fields that follow it.
    after_name = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    user_ticks, system_ticks = map(int, after_name[11:13])
    return (user_ticks + system_ticks) / os.sysconf("SC_CLK_TCK")


@click.command()
@click.argument("reference", metavar="RUN")
@click.argument("book_key")
@click.argument("book_response")
def main(reference: str, book_key: str, book_response: str) -> None:
    """Start a new server, time the first visit to each page and a few filters, and print the table."""
    run, book = Store().find(reference), run_from_files(book_key, {"book": book_response})
    rows: list[list[Cell]] = []
    with TemporaryDirectory() as temporary:
        store = Store(Path(temporary, "home"))
        fill(store, run)
        book.save(store)
        with serving(Path(temporary), HARNESS_HOME=str(store.root)) as (server, url), browsing() as page:
            devtools = page.context.browser.new_browser_cdp_session()

            def clocks() -> list[float]:
                processes = devtools.send("SystemInfo.getProcessInfo")["processInfo"]
                return [
                    time.perf_counter(),
                    cpu_seconds(server.pid),
                    sum(one["cpuTime"] for one in processes),
                ]

            def timed(step: str, action: Callable[[], object], selector: str = "h1", text: str = "") -> None:
                before = clocks()
                action()
                settle(page, selector, text)
                rows.append([step, *(now - then for now, then in zip(clocks(), before, strict=True))])

            timed("Overview, with an empty browser cache", partial(page.goto, f"{url}/?run={run.id}"))
            for title in (*PAGES, "Overview"):
                timed(title, partial(go, page, title))
            timed("Genre filter", partial(pick, page, "Genre", run.genres[0]), ".facts", " of ")
            timed("Entity-type filter", partial(pick, page, "Entity type", "person"), ".facts", "person")
            timed("Another entity type", partial(pick, page, "Entity type", "place"), ".facts", "place")
            timed(
                "The book, by its URL", partial(page.goto, f"{url}/documents?run={book.run.id}"), ".mention"
            )
    click.echo(Table(["Step", "Seconds", "Server CPU", "Browser CPU"], rows).render())


if __name__ == "__main__":
    main()
