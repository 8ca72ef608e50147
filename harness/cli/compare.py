"""`harness compare`: significance tests between response files, or between the systems of runs."""

from dataclasses import replace
from typing import Any

import click

from harness.cli.shared.options import file_format_options, format_option, protocol_options, refuse_with_run
from harness.cli.shared.output import print_json, print_tables, warn
from harness.comparing import compare, compare_systems, systems_of
from harness.runs.store import Store
from harness.scorers.stats.significance import DEFAULT, Resampling


@click.command()
@click.argument("files", nargs=-1, metavar="[KEY RESPONSE...]")
@click.option("--run", "runs", multiple=True, metavar="RUN", help="Compare the systems of runs instead.")
@click.option("--system", "systems", multiple=True, metavar="NAME", help="Only these systems of the runs.")
@click.option("--against", metavar="NAME", help="Compare this one with each other. Default: all pairs.")
@click.option("--metrics", metavar="NAMES", help="Such as conll,muc:recall,pronouns/reflexive. Default: all.")
@click.option("--resamples", default=DEFAULT.resamples, show_default=True)
@click.option("--seed", default=DEFAULT.seed, show_default=True)
@click.option("--confidence", default=DEFAULT.confidence, show_default=True)
@protocol_options
@file_format_options
@format_option()
def command(
    files: tuple[str, ...],
    runs: tuple[str, ...],
    systems: tuple[str, ...],
    against: str | None,
    metrics: str | None,
    resamples: int,
    seed: int,
    confidence: float,
    output: Any,
    as_json: bool,
    **options: Any,
) -> None:
    """Test whether responses to one KEY really differ, by resampling its documents.

    A single response gets its intervals. RUN is a run's id, its label, `latest`, or a file written by --out.
    """
    resampling = Resampling(resamples, seed, confidence)
    if runs:
        refuse_with_run("files", *options)
        scores = systems_of([Store().find(run) for run in runs], systems)
        result = compare_systems(scores, metrics=metrics, against=against, resampling=resampling)
    elif len(files) < 2 or systems:
        raise click.UsageError("Give a KEY and its RESPONSEs, or else --run and perhaps --system.")
    else:
        result = compare(*files, metrics=metrics, against=against, resampling=resampling, **options)
    warn(result.warnings)
    if as_json or output == "json":
        print_json(result.to_dict())
    elif output == "csv":  # CSV holds only one table, and keeps the official 0 for an undefined figure
        last_table = replace(result, undefined=()).tables()[-1]
        print_tables([last_table], output)
    else:
        print_tables(result.tables(), output)
