"""What an evaluation says while it works. All of it goes to standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from corefio.inert import printable

Advance = Callable[[float], None]


def say(message: str) -> None:
    """Print one line of news."""
    print(printable(message), file=sys.stderr, flush=True)


@contextmanager
def step(title: str, total: int, shown: bool) -> Iterator[Advance]:
    """Announce a step, and provide a function that advances it towards its total.

    A terminal gets a progress bar, and a log gets one line. A step with nothing to do is not shown.
    """
    announced = shown and total > 0
    if not (announced and sys.stderr.isatty()):
        if announced:
            say(f"{title}...")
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
