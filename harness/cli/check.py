"""`harness check`: the regression gate, for two runs that already exist."""

from typing import Literal

import click

from harness.cli.shared.gate_options import GateOptions, gate_options
from harness.cli.shared.gating import Gate, exit_if_failed
from harness.cli.shared.options import format_option
from harness.cli.shared.output import print_json
from harness.gate.preconditions import check_finished, check_fresh
from harness.gate.report import VerdictFormat, render
from harness.runs.store import Store


@click.command()
@click.argument("baseline")
@click.argument("reference", metavar="RUN")
@gate_options
@format_option(Literal[VerdictFormat, "json"])
def command(
    reference: str, output: VerdictFormat | Literal["json"], as_json: bool, gating: GateOptions
) -> None:
    """Exit with 1 if RUN is worse than BASELINE, and show what broke.

    Each is a run's id, its label, `latest`, or a file written by --out.
    """
    gate = Gate(gating, inputs=[reference])
    run = Store().find(reference)
    if gating.accept:
        check_finished(run, reference)
        check_fresh(run, reference, Store())
    verdict = gate.take(run, reference)
    if verdict is None:
        return
    if as_json or output == "json":
        print_json(verdict)
    else:
        click.echo(render(verdict, output))
    exit_if_failed(verdict)
