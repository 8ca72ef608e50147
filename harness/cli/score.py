"""`harness score`: scoring a system's response against a key, which holds the gold chains."""

from typing import Any

import click

from harness.cli.shared.gate_options import GateOptions, run_options
from harness.cli.shared.options import choice, file_format_options, format_option, protocol_options
from harness.cli.shared.output import print_json, print_tables, warn
from harness.reports.scores import long_table, score_tables
from harness.scorers.scores import Breakdown, Scores
from harness.scoring import score

SYSTEM = "response"
"""The name of the one system in a run of this command."""


@click.command()
@click.argument("key")
@click.argument("response")
@protocol_options
@click.option("--metrics", metavar="NAMES", help="Such as muc,b3,ceaf_e. Default: all of the protocol's.")
@click.option(
    "--by", type=choice(Breakdown), multiple=True, help="Also break the scores down. May be repeated."
)
@file_format_options
@format_option()
@run_options
def command(
    key: str,
    response: str,
    metrics: str | None,
    by: tuple[Breakdown, ...],
    output: Any,
    as_json: bool,
    label: str | None,
    gating: GateOptions,
    **options: Any,
) -> None:
    """Score RESPONSE against KEY. Each is a file, a gzipped file, a folder, or - for standard input.

    KEY may be CORPUS:SPLIT, such as gum:dev. Each file of a KEY folder is a dataset.

    With --out, --baseline or --label, the result is also stored as a run.
    """
    by = tuple(dict.fromkeys(by))
    if "pronoun-type" in by:
        metrics = f"{metrics or 'all'},pronouns"
    output = "json" if as_json else output
    options |= {"metrics": metrics, "by_entity_type": "entity-type" in by}
    if label is None and gating.out is None and gating.baseline is None:
        scores = score(key, response, warn=False, **options)
        warn(scores.warnings)
        _print(scores, by, output, {})
        return

    # Plain scoring must start quickly, so only a stored run pays for these imports.
    from harness.cli.shared.gating import Gate, exit_if_failed, show_verdict, verdict_fields
    from harness.runs.from_files import run_from_files
    from harness.runs.store import Store

    gate = Gate(gating, inputs=[key, response])
    scored = run_from_files(key, {SYSTEM: response}, label=label, **options)
    scores = scored.scores[SYSTEM]
    warn(scores.warnings)
    scored.save(Store())
    verdict = gate.take_new(scored.run)
    if metrics is None:  # the run counts pronouns too, for the gate
        scores = scores.without("pronouns")
    _print(scores, by, output, {"id": scored.run.id} | verdict_fields(verdict))
    if output != "json":
        click.echo(f"Stored as run {scored.run.id}", err=True)
        show_verdict(verdict, output)
    exit_if_failed(verdict)


def _print(scores: Scores, by: tuple[Breakdown, ...], output: Any, more_fields: dict[str, Any]) -> None:
    if output == "json":
        print_json(scores.to_dict(by) | more_fields)
    elif output == "csv":
        print_tables([long_table(scores, *by)], output)
    else:
        print_tables(score_tables(scores, *by), output)
