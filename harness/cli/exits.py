"""How a command ends. Python and click would give most failures the code 1, which only a regression may."""

import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

import click

from corefio.inert import printable, printable_lines
from harness.execution.signals import handled

REGRESSION, BAD_INPUT, SYSTEM_CRASHED, BUG, INTERRUPTED, PIPE_CLOSED = 1, 2, 3, 4, 130, 141
_STOP_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


class Stopped(KeyboardInterrupt):
    """By a signal, whose number it holds. Like Ctrl-C, it ends child processes and removes partial files."""


@contextmanager
def exit_codes() -> Iterator[None]:
    from corefio import InputError

    try:
        with handled(_STOP_SIGNALS, _stop):
            yield
    except InputError as error:
        _fail(error, BAD_INPUT)
    except Stopped as stop:
        _fail(f"stopped by {signal.Signals(stop.args[0]).name}", 128 + stop.args[0])
    except (KeyboardInterrupt, click.Abort):
        _fail("interrupted", INTERRUPTED)
    except MemoryError:
        _fail("there is not enough memory", BAD_INPUT)
    except (click.ClickException, click.exceptions.Exit, OSError):
        raise
    except Exception:
        import traceback

        click.echo(printable_lines(traceback.format_exc()), err=True, nl=False)
        sys.exit(BUG)


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Standard output or error may be closed, on a full disk, or a pipe that nobody reads."""
    _prepare_streams()
    try:
        try:
            yield
        except click.ClickException as error:
            _show(error)
            sys.exit(BAD_INPUT)
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        _exit(PIPE_CLOSED)
    except OSError as error:
        _fail(error, BAD_INPUT)


def _prepare_streams() -> None:
    """Write files and pipes in UTF-8, whatever the code page. A terminal gets escapes for what it lacks."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115 - it stays open
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def _show(error: click.ClickException) -> None:
    """Print one of click's own errors, which may quote an argument as it was typed."""
    if isinstance(error, click.exceptions.NoArgsIsHelpError):
        error.show()
    else:
        context = error.ctx if isinstance(error, click.UsageError) else None
        click.UsageError(printable(error.format_message()), context).show()


def _stop(number: int, _: object) -> NoReturn:
    raise Stopped(number)


def print_error(message: object) -> None:
    """Messages quote users' files, whose control characters must not reach the terminal."""
    click.echo(printable_lines(f"Error: {message}"), err=True)


def _fail(message: object, code: int) -> NoReturn:
    with suppress(OSError):
        print_error(message)
    _exit(code)


def _exit(code: int) -> NoReturn:
    """If a stream cannot be written, Python would fail on it again while exiting, with a code of its own."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(code)
