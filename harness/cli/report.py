"""`harness report` prints a stored run's tables, or writes them with charts as a web page."""

from typing import Literal

import click

from corefio.files.output import STANDARD_STREAM, write_text
from harness.cli.shared.options import format_option
from harness.cli.shared.output import print_json, print_tables, warn
from harness.findings.comparison_verdict import verdict_on
from harness.reports.caveats import caveats
from harness.reports.papers import main_rankings, report_tables
from harness.runs.output_files import check_output
from harness.runs.store import Store

ReportFormat = Literal["markdown", "latex", "table", "json"]


@click.command()
@click.argument("reference", metavar="[RUN]", default="latest")
@format_option(ReportFormat)
@click.option(
    "--html", metavar="FILE", help="Write the charts and tables as one self-contained page instead."
)
def command(reference: str, output: ReportFormat, as_json: bool, html: str | None) -> None:
    """Print a run's leaderboards, its results as a table for a paper, and the source papers' tables.

    RUN is a run's id, its label, `latest` (the default), or a file written by --out.
    """
    store = Store()
    run = store.find(reference)
    warn(caveats(run, run.documents))
    if html is not None:
        if html != STANDARD_STREAM:
            check_output(html, "html", [reference])
        # The chart libraries are slow to import, and the tables do not need them.
        from harness.reports.html.report import render

        write_text(html, render(run, store))
    if as_json or output == "json":
        tables = [table.to_dict() for table in report_tables(run)]
        verdicts = {str(ranking.measure): verdict_on(ranking) for ranking in main_rankings(run)}
        print_json({"id": run.id, "signature": run.signature, "verdicts": verdicts, "tables": tables})
    elif html is None:
        print_tables(report_tables(run), output)
