"""The files that `--out`, `--markdown`, `--junit` and `--html` name.

A mistyped path must not destroy a user's file. So an output may replace only an earlier output of the same
kind, which is recognised by how it begins.
"""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from corefio import InputError
from corefio.files.output import PathLike, check_not_an_input, check_writable, write_text
from corefio.files.source import Source
from harness.runs.publishing import published
from harness.runs.reading import read_summary
from harness.runs.run import Run

OutputKind = Literal["run", "markdown", "junit", "html"]

_TITLES = {
    "run": "a run",
    "markdown": "a Markdown report of the gate",
    "junit": "a JUnit report of the gate",
    "html": "a page written by `harness report`",
}
_OPENINGS = {
    # This also knows a run that was cut short, or that git left with a conflict, so that it can be renewed.
    "run": r'\{\s*"format":\s*\d+,\s*(<{7}.*\s*)?"id":\s*"\d{8}-\d{6}-',
    "markdown": r"## (Passed\\?: no regression(\r?\n|\\?, and \d)|Failed\\?: [\d,]+ regressions? in )",
    "junit": r'<\?xml[^>]*>\s*<testsuites name="harness check"',
    "html": r'<!DOCTYPE html>\s*<html lang="en">\s*<head>\s*(<meta [^>]*>\s*)+<title>Coreference results: ',
}
"""How every version of harness has begun each kind of file."""


def check_output(file: str, kind: OutputKind, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse, before long work, a file that cannot be written or whose content would be lost."""
    if file in ("", "-"):
        raise InputError(f"{file!r} is not a file's name", "name a file")
    check_not_an_input(file, *inputs)
    check_writable(file)
    has_content = os.path.isfile(file) and os.path.getsize(file) > 0
    if has_content and not holds(file, kind):
        cause = f"this file is not {_TITLES[kind]}, so it will not be replaced"
        raise InputError(cause, "name another file, or remove this one first", file)


def holds(file: str, kind: OutputKind) -> bool:
    """Return whether harness wrote this file, as this kind of output."""
    if not os.path.isfile(file):
        return False
    try:
        opening = Source(Path(file), file).head
        if re.match(_OPENINGS[kind], opening):
            return True
        if kind == "run" and opening.lstrip().startswith("{"):
            read_summary(Path(file))  # a formatter may have sorted its fields
            return True
    except InputError:
        pass
    return False


def remove_report(file: str, kind: OutputKind) -> None:
    """Remove a report, if that is what the file holds. A link stays, to lead to the next report."""
    if holds(file, kind):
        os.remove(os.path.realpath(file))


def write_run(file: str, run: Run) -> bool:
    """Write what may be published of a run, and return whether it was written.

    A run with a crash or a limit does not replace a whole one, which may be a baseline.
    """
    if not run.is_whole and holds(file, "run") and _may_be_whole(file):
        return False
    write_text(file, published(run).to_json())
    return True


def same_file(one: str, other: str) -> bool:
    """Return whether two paths lead to one file, which need not exist yet."""
    if os.path.exists(one) and os.path.exists(other):
        return os.path.samefile(one, other)
    return os.path.realpath(one) == os.path.realpath(other)


def _may_be_whole(file: str) -> bool:
    try:
        return read_summary(Path(file)).is_whole
    except InputError:
        return True
