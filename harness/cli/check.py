"""`harness check`"""

import os
from pathlib import Path
from typing import Any

import click

from corefio import InputError
from corefio.files import write_text
from harness.cli.gating import Gate, gate_options
from harness.cli.options import choice, json_option
from harness.gate.report import ReportFormat, render
from harness.run import read_summary
from harness.store import Store
from harness.tables import printable


@click.command()
@click.argument("baseline")
@click.argument("run")
@gate_options
@click.option("--format", "output", type=choice(ReportFormat), default="table", show_default=True)
@json_option
@click.option("--accept", is_flag=True, help="Check nothing, and write RUN to the file BASELINE.")
def command(
    baseline: str, run: str, output: ReportFormat, as_json: bool, accept: bool, **options: Any
) -> None:
    """Exit with 1 if RUN is worse than BASELINE, and show what broke.

    Each is a run's id, its label, `latest`, or a file written by --out.
    """
    if accept:
        _accept(baseline, run)
        return
    gate = Gate(baseline=baseline, inputs=[run], **options)
    if verdict := gate.judge(Store().find(run), run):
        click.echo(render(verdict, "json" if as_json else output))
        gate.exit(verdict)


def _accept(file: str, reference: str) -> None:
    run = Store().find(reference)
    if run.failures or not run.systems:
        raise InputError(
            "a system of this run crashed", "accept a run in which all of them finish", reference
        )
    if os.path.exists(file):
        read_summary(Path(file))  # so that nothing but a run is overwritten
    elif not Path(file).suffix:
        raise InputError("only a file can take a new baseline", "name one, such as baseline.json", file)
    write_text(file, run.to_json())
    click.echo(printable(f"{file} now holds the run {run.id}."), err=True)
