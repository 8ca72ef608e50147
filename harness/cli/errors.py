"""`harness errors` classifies a response's errors, and shows examples of each class."""

from typing import Any

import click

from harness.cli.shared.options import file_format_options, format_option, protocol_options, refuse_with_run
from harness.cli.shared.output import print_json, print_tables, warn
from harness.findings.error_analysis import answers_in_files, answers_in_run
from harness.reports.error_tables import error_fields, error_tables
from harness.runs.store import Store

EXAMPLES = 3


@click.command()
@click.argument("files", nargs=-1, metavar="[KEY RESPONSE]")
@click.option("--run", metavar="RUN", help="Analyse a system of a stored run instead.")
@click.option("--system", metavar="NAME", help="Which one, if the run has several.")
@click.option("--document", "documents", multiple=True, metavar="ID", help="Only these documents.")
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
    examples: int | None,
    output: Any,
    as_json: bool,
    **options: Any,
) -> None:
    """Classify the errors of RESPONSE against KEY, with what each class costs and examples in their text."""
    if run is not None:
        refuse_with_run("files", *options)
        answers = answers_in_run(Store(), run, system)
    elif len(files) != 2 or system:
        raise click.UsageError("Give a KEY and a RESPONSE, or else --run and perhaps --system.")
    else:
        answers = answers_in_files(*files, **options)
    warn(answers.warnings)
    if documents:
        answers = answers.only(documents)

    analysis = answers.analyse()
    key, signature = answers.key, answers.signature
    if as_json or output == "json":
        print_json(
            {"signature": str(signature), "documents": len(key), **error_fields(analysis, key, examples)}
        )
        return
    if examples is None:
        examples = EXAMPLES
    first, *others = error_tables(analysis, key, examples, signature.describe(len(key)))
    tables = [first._replace(note=str(signature))]
    if output != "csv":  # A CSV file holds one table.
        tables += others
    print_tables(tables, output)
