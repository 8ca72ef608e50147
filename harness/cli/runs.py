"""`harness runs` lists the stored runs."""

import click

from corefio.inert import printable
from harness.cli.shared.options import json_option
from harness.cli.shared.output import print_json, print_tables, warn
from harness.reports.table import Cell, Table
from harness.runs.run import RunSummary
from harness.runs.store import Store


@click.command()
@json_option
def command(as_json: bool) -> None:
    """List the runs stored under HARNESS_HOME, newest first."""
    store = Store()
    runs, damaged = store.summaries()
    warn(f"{error.file}: {error.cause}" for error in damaged)
    if as_json:
        problems = [{"file": error.file, "cause": error.cause} for error in damaged]
        print_json({"runs": runs, "damaged": problems})
    elif runs:
        print_tables([Table(["Run", "Label", "Tested on", "Commit", "Systems"], list(map(_row, runs)))])
    else:
        click.echo(printable(f"There are no runs in {store.root}. `harness evaluate` makes one."))


def _row(run: RunSummary) -> list[Cell]:
    systems = [f"{name} (partial)" if name in run.partial else name for name in run.systems]
    systems += [f"{name} (crashed)" for name in run.failures if name not in run.partial]
    return [run.id, run.label or "", run.corpus.title, run.short_commit, ", ".join(systems)]
