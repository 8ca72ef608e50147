"""`harness score`"""

from typing import Any

import click

from harness.cli.options import (
    choice,
    file_format_options,
    format_option,
    print_json,
    print_tables,
    protocol_options,
    warn,
)
from harness.score_tables import long_table, score_tables
from scorers.api import score
from scorers.scores import Breakdown


@click.command()
@click.argument("key")
@click.argument("response")
@protocol_options
@click.option("--metrics", metavar="NAMES", help="Such as muc,b3,ceaf_e. Default: all of the protocol's.")
@click.option("--by", type=choice(Breakdown), help="Also break the scores down.")
@file_format_options
@format_option()
def command(
    key: str,
    response: str,
    metrics: str | None,
    by: Breakdown | None,
    output: Any,
    as_json: bool,
    **options: Any,
) -> None:
    """Score RESPONSE against KEY. Each is a file, a gzipped file, a folder, or - for standard input."""
    if by == "pronoun-type":
        metrics = f"{metrics or 'all'},pronouns"
    scores = score(key, response, metrics=metrics, by_entity_type=by == "entity-type", warn=False, **options)
    warn(scores.warnings)
    if as_json or output == "json":
        print_json(scores.to_dict(by))
    else:
        print_tables([long_table(scores, by)] if output == "csv" else score_tables(scores, by), output)
