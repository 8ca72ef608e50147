"""What a command says while it works. All of it goes to standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import NamedTuple

from corefio.inert import printable
from harness.systems.progress import listening

STATUS_SECONDS = 2.0
"""A system's own work is first told of when it has taken this long, and then at this interval."""
LOG_SECONDS = 30.0
"""A log gets a status no more often than this."""


class Status(NamedTuple):
    """How far a system is with its own long work, in words. It is empty once that work is over."""

    text: str


ShowStatus = Callable[[Status], None]


class Step(NamedTuple):
    """The two ways to show how a step is going."""

    advance: Callable[[float], None]
    """This adds to the amount that is done."""
    show: ShowStatus


def say(message: str) -> None:
    """Print one line of news."""
    print(printable(message), file=sys.stderr, flush=True)


@contextmanager
def step(title: str, total: int, shown: bool) -> Iterator[Step]:
    """Announce a step, and provide the means to show its way towards its total.

    A terminal gets a progress bar, and a log gets one line. A step with nothing to do is not shown.
    """
    if not (shown and total > 0):
        yield Step(lambda amount: None, lambda status: None)
        return
    if not sys.stderr.isatty():
        say(f"{title}...")
        yield Step(lambda amount: None, _occasional_lines())
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.fields[status]}", markup=False),
    )
    with progress.Progress(*columns, console=Console(file=sys.stderr), redirect_stdout=False) as bar:
        task = bar.add_task(printable(title), total=total, status="")
        yield Step(
            lambda amount: bar.advance(task, amount),
            lambda status: bar.update(task, status=printable(status.text), refresh=True),
        )
        bar.update(task, completed=total, status="")


@contextmanager
def status_line() -> Iterator[ShowStatus]:
    """Provide the means to show statuses outside any step. Work that has none leaves no trace."""
    if not sys.stderr.isatty():
        yield _occasional_lines()
        return
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    with Live(console=Console(file=sys.stderr), transient=True, redirect_stdout=False) as line:
        yield lambda status: line.update(Text(printable(status.text)))


def _occasional_lines() -> ShowStatus:
    due = monotonic() + LOG_SECONDS

    def show(status: Status) -> None:
        nonlocal due
        if status.text and monotonic() >= due:
            say(status.text)
            due = monotonic() + LOG_SECONDS

    return show


@contextmanager
def statuses_to(show: ShowStatus, system: str) -> Iterator[None]:
    """Pass on, now and then, how far a system is with the work that it tracks in the block.

    Where one piece of work lies within another, the outer comes first. Quick work is not told of.
    """
    under_way: dict[str, str] = {}
    due, is_shown = 0.0, False

    def hear(title: str, done: int, total: int) -> None:
        nonlocal due, is_shown
        if not under_way:
            due = monotonic() + STATUS_SECONDS
        if done < total:
            under_way[title] = f"{title} {done:,}/{total:,}"
        else:
            under_way.pop(title, None)
        if under_way and monotonic() >= due:
            show(Status(f"{system}: {', '.join(under_way.values())}"))
            due, is_shown = monotonic() + STATUS_SECONDS, True
        elif is_shown and not under_way:
            show(Status(""))
            is_shown = False

    with listening(hear):
        yield
