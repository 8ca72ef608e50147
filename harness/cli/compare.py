"""`harness compare`: significance tests between response files, or between the systems of runs."""

from typing import Any, Literal

import click

from harness.cli.shared.options import (
    choice,
    file_format_options,
    format_option,
    protocol_options,
    refuse_with_run,
)
from harness.cli.shared.output import print_json, print_tables, warn
from harness.comparing.api import compare, compare_systems
from harness.comparing.gathering import systems_of
from harness.comparing.responses import typed_systems
from harness.runs.store import Store
from harness.scorers.stats.significance import DEFAULT, Resampling


@click.command()
@click.argument("files", nargs=-1, metavar="[KEY [NAME=]RESPONSE...]")
@click.option("--run", "runs", multiple=True, metavar="RUN", help="Compare the systems of runs instead.")
@click.option("--system", "systems", multiple=True, metavar="NAME", help="Only these systems of the runs.")
@click.option("--against", metavar="NAME", help="Compare this one with each other. Default: all pairs.")
@click.option("--metrics", metavar="NAMES", help="Such as conll,muc:recall,pronouns/reflexive. Default: all.")
@click.option("--by", type=choice(Literal["dataset"]), help="Compare macro-averages over the key's files.")
@click.option("--resamples", default=DEFAULT.resamples, show_default=True)
@click.option("--seed", default=DEFAULT.seed, show_default=True, help="The seed of the random draws.")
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
    by: Literal["dataset"] | None,
    resamples: int,
    seed: int,
    confidence: float,
    output: Any,
    as_json: bool,
    **options: Any,
) -> None:
    """Test whether responses to one KEY really differ, by resampling its documents and their seeds.

    The responses of one NAME are a system's seeds, as in ours=out/ours/*. A single system gets its intervals.
    --format latex or markdown gives a table for a paper.

    RUN is a run's id, its label, `latest`, or a file written by --out.
    """
    resampling = Resampling(resamples, seed, confidence)
    if runs:
        refuse_with_run("files", *options)
        scores = systems_of([Store().find(run) for run in runs], systems)
        result = compare_systems(scores, metrics=metrics, against=against, by=by, resampling=resampling)
    elif len(files) < 2 or systems:
        raise click.UsageError("Give a KEY and its RESPONSEs, or else --run and perhaps --system.")
    else:
        key, *responses = files
        result = compare(
            key,
            typed_systems(responses),
            metrics=metrics,
            against=against,
            by=by,
            resampling=resampling,
            **options,
        )
    warn(result.warnings)
    if as_json or output == "json":
        print_json(result.to_dict())
    elif output == "csv":  # CSV holds only one table
        print_tables([result.csv_table()], output)
    elif output == "latex":
        print_tables(result.paper_tables(), output)
    elif output == "markdown":
        print_tables([*result.paper_tables(), *result.tables()], output)
    else:
        click.echo(str(result))
