"""`harness export`: writing a stored run's predictions as a response file."""

import click

from corefio.problems import summarize
from corefio.writing import WRITERS
from harness.cli.shared.output import warn
from harness.converting.exporting import export


@click.command()
@click.argument("run")
@click.argument("output")
@click.option("--system", metavar="NAME", help="Whose predictions to write, if the run has several systems.")
@click.option("--to", metavar="FORMAT", help=f"One of {', '.join(WRITERS)}. Default: by OUTPUT's extension.")
@click.option("--key", metavar="KEY", help="Write the chains into a copy of the key's own file.")
def command(run: str, output: str, system: str | None, to: str | None, key: str | None) -> None:
    """Write a system's predictions in RUN (an id, a label or `latest`) as the file OUTPUT, which may be -."""
    warn(summarize(export(run, output, system=system, format=to, key=key)))
