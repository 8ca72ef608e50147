"""Reading a run from its file, in the current format or an earlier one.

The file may have been cut short, edited or merged badly. Each such fault raises InputError.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from corefio import InputError
from corefio.files.source import Source
from harness.runs import format_1
from harness.runs.run import FORMAT, Run, RunSummary
from harness.runs.stored_counts import fits

AnyRun = TypeVar("AnyRun", Run, RunSummary)


class _Versioned(Struct):
    format: int


def read_run(path: Path) -> Run:
    """Return the run in a file of any format. Raise InputError if it is damaged."""
    run = _read(path, Run)
    documents = len(run.documents)
    if len(set(run.documents)) != documents or len(run.genres) != documents:
        raise _damaged(path, "its documents repeat, or do not fit their genres")
    if run.datasets and len(run.datasets) != documents:
        raise _damaged(path, "its documents do not fit their datasets")
    for name, system in run.systems.items():
        if not (system.counts and fits(system.counts, documents) and fits(system.former_counts, documents)):
            raise _damaged(path, f"the counts of {name} do not fit its documents")
        try:
            for scores in run.scores(name), run.scores(name).under_former(*run.recounted):
                for metric in scores.counts:
                    scores.figures(metric)
        except (IndexError, ValueError, OverflowError) as error:
            raise _damaged(path, f"the counts of {name} do not fit their metrics") from error
    return run


def read_summary(path: Path) -> RunSummary:
    """Return the run in a file without its counts. Raise InputError if the rest is damaged."""
    return _read(path, RunSummary)


def _read(path: Path, kind: type[AnyRun]) -> AnyRun:
    text = Source(path, str(path)).text()
    try:
        with suppress(msgspec.ValidationError):
            run = msgspec.json.decode(text, type=kind)
            if run.format == FORMAT:
                return run
        # The file has another format, or else it is damaged, and converting it will say where.
        return msgspec.convert(_in_current_format(msgspec.json.decode(text), path), kind, str_keys=True)
    except (msgspec.DecodeError, RecursionError) as error:
        raise _damaged(path, str(error) if text.strip() else "the file is empty") from error


def _in_current_format(content: Any, path: Path) -> Any:
    found = msgspec.convert(content, _Versioned).format
    if found == 1:
        return format_1.migrated(content)
    if found != FORMAT:
        cause = f"this run has format {found}, and this version reads formats 1 to {FORMAT}"
        raise InputError(cause, "upgrade harness", str(path))
    return content


def _damaged(path: Path, why: str) -> InputError:
    return InputError(f"this is not a whole run: {why}", "restore it, or make the run again", str(path))
