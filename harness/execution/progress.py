"""What an evaluation says while it works. All of it goes to standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from harness.reports.table import printable

Advance = Callable[[float], None]


@contextmanager
def step(title: str, total: int, shown: bool) -> Iterator[Advance]:
    """A bar on a terminal, and one line in a log."""
    if not (shown and total and sys.stderr.isatty()):
        if shown and total:
            print(f"{printable(title)}...", file=sys.stderr, flush=True)
        yield lambda _: None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(file=sys.stderr), redirect_stdout=False) as bar:
        task = bar.add_task(printable(title), total=total)
        yield lambda amount: bar.advance(task, amount)
        bar.update(task, completed=total)
