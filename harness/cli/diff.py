"""`harness diff` lists the links that were fixed and broken between two responses."""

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
from harness.findings.error_analysis import (
    AnsweredKey,
    answers_in_runs,
    answers_to,
    diff_signature,
    diff_warnings,
)
from harness.findings.error_summaries import diff_summary
from harness.reports.diff_tables import changed_links_table, diff_fields, diff_report
from harness.reports.examples import Sentences, render_all
from harness.runs.store import Store

EXAMPLES = 10


@click.command()
@click.argument("files", nargs=-1, metavar="[KEY OLD NEW]")
@click.option("--run", "runs", multiple=True, metavar="RUN", help="A stored run, or the old and the new.")
@click.option(
    "--system", "systems", multiple=True, metavar="NAME", help="Its system, or the old and the new."
)
@part_options
@click.option(
    "--examples",
    type=click.IntRange(0),
    metavar="N",
    help=f"How many broken links, and how many fixed. Default: {EXAMPLES}, and all in JSON and CSV.",
)
@protocol_options
@file_format_options
@format_option()
def command(
    files: tuple[str, ...],
    runs: tuple[str, ...],
    systems: tuple[str, ...],
    documents: tuple[str, ...],
    by: str | None,
    examples: int | None,
    output: Any,
    as_json: bool,
    **options: Any,
) -> None:
    """List the links that NEW fixes and breaks compared with OLD, and how each error rate changed.

    For stored runs, give --run twice, or give one --run and --system twice.
    """
    if runs:
        refuse_with_run("files", *options)
        old, new = _stored(runs, systems)
    elif len(files) != 3 or systems:
        raise click.UsageError("Give a KEY, an OLD response and a NEW one, or else --run and --system.")
    else:
        old, new = answers_to(files[0], files[1:], **options)
    warn(diff_warnings(old, new))
    new = new.only(documents, by_dataset=bool(by))

    diff, key, signature = new.changes_since(old), new.key, diff_signature(old, new)
    parts = {name: part.changes_since(old) for name, part in new.datasets().items()} if by else {}
    if as_json or output == "json":
        fields = {"signature": str(signature), "documents": len(key), **diff_fields(diff, key, examples)}
        if by:
            fields["by"] = {by: {name: diff_fields(part, key, 0) for name, part in parts.items()}}
        print_json(fields)
    elif output == "csv":
        click.echo(changed_links_table(diff, key, examples).render(output))
    else:
        shown = EXAMPLES if examples is None else examples
        summary, *rest = diff_report(diff, key, shown, signature.describe(len(key)), str(signature))
        by_dataset = [Sentences(diff_summary(part), f"In {name}") for name, part in parts.items()]
        click.echo(render_all([summary, *by_dataset, *rest], output))


def _stored(runs: tuple[str, ...], systems: tuple[str, ...]) -> list[AnsweredKey]:
    """Read the old system and the new. A run or a name that is given once serves for both."""
    if max(len(runs), len(systems)) != 2:
        raise click.UsageError("Give --run twice, or --system twice: first the old, and then the new.")
    names = [systems[0], systems[-1]] if systems else [None, None]
    return answers_in_runs(Store(), [runs[0], runs[-1]], names)
