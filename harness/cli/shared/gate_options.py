"""The options of the regression gate, which `check`, `score` and `evaluate` share.

They are kept apart from the code that acts on them, in `gating.py`, which plain scoring does not import.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, Literal, NamedTuple

import click

from harness.cli.shared.options import is_typed, together

REPORTS: tuple[Literal["markdown", "junit"], ...] = ("markdown", "junit")
"""Each of these options names a file for the gate's report in that format."""


class GateOptions(NamedTuple):
    """What a command was asked to do with its run."""

    baseline: str | None
    accept: bool
    tolerance: tuple[str, ...]
    markdown: str | None
    junit: str | None
    quote: bool
    out: str | None = None


def refuse_idle_options() -> None:
    """Refuse the gate's options where there is no baseline, since the command would seem to pass."""
    if any(map(is_typed, ("tolerance", "markdown", "junit", "quote", "accept"))):
        raise click.UsageError("--tolerance, --markdown, --junit, --quote and --accept need a --baseline.")


def _gathered(command: Callable[..., None]) -> Callable[..., None]:
    """Hand a command the gate's options as one argument, `gating`."""

    @wraps(command)
    def gathering(**arguments: Any) -> None:
        gating = GateOptions(**{name: arguments.pop(name, None) for name in GateOptions._fields})
        if gating.baseline is None:
            refuse_idle_options()
        command(gating=gating, **arguments)

    return gathering


gate_options = together(
    click.option(
        "--tolerance",
        multiple=True,
        metavar="[METRIC=]POINTS",
        help="How far a figure may fall. Default: 0.1. May be repeated.",
    ),
    click.option("--markdown", metavar="FILE", help="Also write the gate's report as Markdown."),
    click.option("--junit", metavar="FILE", help="Also write it as JUnit XML."),
    click.option(
        "--quote", is_flag=True, help="Quote the corpus in the report, beside the links that broke."
    ),
    click.option("--accept", is_flag=True, help="Check nothing, and write the run to the baseline's file."),
    _gathered,
)
run_options = together(
    # The type replaces bytes that are not UTF-8, which JSON cannot hold.
    click.option("--label", metavar="TEXT", type=click.format_filename, help="A name for the stored run."),
    click.option("--out", metavar="FILE", help="Write the run, with no corpus text, for use as a baseline."),
    click.option("--baseline", metavar="RUN", help="Exit with 1 if the run is worse than this one."),
    gate_options,
)
