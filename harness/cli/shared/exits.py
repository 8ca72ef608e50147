"""How a command ends: its exit code, and its last message.

CI reads the code 1 as a regression. Python and click would give it to most other failures too, so each kind
of failure is caught here and given a code of its own.

The functions import `corefio` for themselves, so that `harness --help` does not wait for it.
"""

import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

import click

from harness.execution.signals import handled

REGRESSION = 1
BAD_INPUT = 2
SYSTEM_CRASHED = 3
BUG = 4
_SIGNALLED = 128  # a shell adds a signal's number to this
INTERRUPTED = 130
PIPE_CLOSED = 141
_STOP_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


class Stopped(KeyboardInterrupt):
    """A signal asked the command to stop. As after Ctrl-C, children are ended and partial files removed."""


@contextmanager
def exit_codes() -> Iterator[None]:
    """Turn an exception into a message and an exit code. click's and OSError go on to `guarded_streams`."""
    from corefio.inert import printable_lines
    from corefio.problems import InputError, as_flag, naming_options

    try:
        with handled(_STOP_SIGNALS, _stop), naming_options(as_flag):
            yield
    except InputError as error:
        _fail(error, BAD_INPUT)
    except Stopped as stop:
        _fail(f"stopped by {signal.Signals(stop.args[0]).name}", _SIGNALLED + stop.args[0])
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
    """Exit cleanly on a usage error, or if an output is closed, on a full disk or a pipe with no reader."""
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
    from corefio.inert import printable

    if isinstance(error, click.exceptions.NoArgsIsHelpError):
        error.show()
    else:
        context = error.ctx if isinstance(error, click.UsageError) else None
        click.UsageError(printable(error.format_message()), context).show()


def _stop(number: int, _: object) -> NoReturn:
    raise Stopped(number)


def print_error(message: object) -> None:
    """Print an error on standard error, without the control characters that a quoted file may hold."""
    from corefio.inert import printable_lines

    click.echo(printable_lines(f"Error: {message}"), err=True)


def _fail(message: object, code: int) -> NoReturn:
    with suppress(OSError):
        print_error(message)
    _exit(code)


def _exit(code: int) -> NoReturn:
    """Exit with this code. A broken stream is silenced, or Python would fail on it with a code of its own."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(code)
