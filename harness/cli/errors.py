"""`harness errors` shows where a response loses its points, with rates and examples."""

from typing import Any

import click

from harness.cli.shared.options import (
    file_format_options,
    format_option,
    part_options,
    protocol_options,
    refuse_with_run,
)
from harness.cli.shared.output import print_json, warn
from harness.findings.error_analysis import answers_in_run, answers_to
from harness.findings.error_summaries import analysis_summary
from harness.reports.error_tables import by_dataset_csv, csv_table, error_fields, error_report
from harness.reports.examples import Sentences, render_all
from harness.runs.store import Store

EXAMPLES = 3


@click.command()
@click.argument("files", nargs=-1, metavar="[KEY RESPONSE]")
@click.option("--run", metavar="RUN", help="Analyse a system of a stored run instead.")
@click.option("--system", metavar="NAME", help="Which one, if the run has several.")
@part_options
@click.option(
    "--examples",
    type=click.IntRange(0),
    metavar="N",
    help=f"How many of each class. Default: {EXAMPLES}, and all in JSON.",
)
@protocol_options
@file_format_options
@format_option()
def command(
    files: tuple[str, ...],
    run: str | None,
    system: str | None,
    documents: tuple[str, ...],
    by: str | None,
    examples: int | None,
    output: Any,
    as_json: bool,
    **options: Any,
) -> None:
    """Show which links of RESPONSE fail and at what rates, what each class of error costs, and examples."""
    if run is not None:
        refuse_with_run("files", *options)
        store = Store()
        stored = store.find(run)
        answers = answers_in_run(store, stored, system, store.key(stored))
    elif len(files) != 2 or system:
        raise click.UsageError("Give a KEY and a RESPONSE, or else --run and perhaps --system.")
    else:
        [answers] = answers_to(files[0], files[1:], **options)
    warn(answers.warnings)
    answers = answers.only(documents, by_dataset=bool(by))

    analysis, key, signature = answers.analyse(), answers.key, answers.signature
    parts = {name: part.analyse() for name, part in answers.datasets().items()} if by else {}
    if as_json or output == "json":
        fields = {"signature": str(signature), "documents": len(key), **error_fields(analysis, key, examples)}
        if by:
            fields["by"] = {by: {name: error_fields(part, key, 0) for name, part in parts.items()}}
        print_json(fields)
    elif output == "csv":
        click.echo((by_dataset_csv(parts) if by else csv_table(analysis)).render(output))
    else:
        shown = EXAMPLES if examples is None else examples
        summary, *rest = error_report(analysis, key, shown, signature.describe(len(key)), str(signature))
        by_dataset = [Sentences(analysis_summary(part), f"In {name}") for name, part in parts.items()]
        click.echo(render_all([summary, *by_dataset, *rest], output))
