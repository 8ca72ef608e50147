"""Accepting a run: making it the baseline that later runs are checked against.

The gate often fails in CI, while the baseline is renewed on a developer's machine, whose store lacks that
run. So the command that a report suggests makes the run again.
"""

import os
import shlex

from corefio.files.output import PathLike
from harness.gate.preconditions import check_baseline
from harness.gate.tolerances import Tolerances
from harness.runs.output_files import check_output, write_run
from harness.runs.run import Run
from harness.runs.store import Store


def accept(baseline: PathLike, run: Run) -> None:
    """Write a run to a baseline's file, with only what may be published.

    Args:
        baseline: The file to write. If it exists, it must hold a run.
        run: The run that later ones will be checked against.

    Raises:
        InputError: If the run could not serve as a baseline, or the file holds something other than a run.

    Example:
        >>> run = harness.evaluate(["head-match"], split="dev")
        >>> harness.accept("baseline.json", run)
        >>> harness.Store().find("baseline.json").id == run.id
        True
    """
    check_baseline(run, Tolerances(), None)
    check_output(os.fspath(baseline), "run")
    write_run(os.fspath(baseline), run)


def accept_command(baseline: str, run: Run, reference: str | None, store: Store) -> str | None:
    """Return a command that writes this run, or the same one made again, to the baseline's file.

    Args:
        baseline: The path of the baseline's file.
        run: The run to accept.
        reference: What the user called the run, unless it was given as an object.
        store: Where the command that made the run may be recorded.
    """
    made_by = store.command(run.id)
    if made_by is not None:
        file = shlex.quote(os.path.relpath(baseline, made_by.folder))
        folder = os.path.relpath(made_by.folder)
        entering = "" if folder == os.curdir else f"cd {shlex.quote(folder)} && "
        return f"{entering}{made_by.line} --baseline {file} --accept"
    if reference and os.path.isfile(reference):
        return shlex.join(["harness", "check", *map(os.path.relpath, (baseline, reference)), "--accept"])
    return None


def accept_in_python(baseline: str) -> str:
    """Return the advice on accepting a run that was made in Python, and not by a command."""
    statement = f"harness.accept({os.path.relpath(baseline)!r}, run)"
    return f"To accept this change, make the run again in Python and call {statement}"
