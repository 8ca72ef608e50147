"""`harness evaluate`"""

import sys
from typing import Any, Literal

import click

from corefio.files import write_text
from harness.cli import SYSTEM_CRASHED
from harness.cli.options import choice, json_option, print_json, print_tables, protocol_options, warn
from harness.corpora.manifest import Mentions, SyntaxSource
from harness.evaluation.api import carry_out
from harness.evaluation.plan import PronounTypes, make_plan
from harness.evaluation.settings import parse_assignments
from harness.run_tables import footnotes, heading, run_tables
from harness.store import Store
from harness.tables import printable


@click.command()
@click.option("--corpus", metavar="NAME", help="One that `harness data list` shows. Default: sample.")
@click.option("--split", type=choice(Literal["dev", "test"]), help="The split to test on. Default: test.")
@click.option("--fold", metavar="N|all", help="Of a corpus that has folds; all pools them. Default: 0.")
@click.option("--train", metavar="PATH", help="A file or folder in place of the corpus's training split.")
@click.option("--test", metavar="PATH", help="A file or folder in place of the corpus's test split.")
@click.option(
    "--system",
    "systems",
    metavar="[NAME=]SYSTEM",
    multiple=True,
    help="One that `harness systems` shows, path/file.py:Name, package.module:Name, 'command:PROGRAM ...' "
    "or predictions:PATH. Repeat it for more. Default: every quick built-in system.",
)
@click.option("--set", "assignments", metavar="SYSTEM.NAME=VALUE", multiple=True, help="A system's setting.")
@click.option("--mentions", type=choice(Mentions), help="The key's, or the detector's. Default: gold.")
@click.option(
    "--pronoun-types",
    type=choice(PronounTypes),
    default="hidden",
    help="Whether systems see a pronoun's entity type, which gives its antecedent's away. Default: hidden.",
)
@click.option("--syntax", type=choice(SyntaxSource), help="Default: the corpus's, where it has any.")
@protocol_options
@click.option("--jobs", type=int, default=1, metavar="N", help="Processes; -1 for all cores. Default: 1.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option("--label")
@click.option("--out")
@json_option
def command(
    systems: tuple[str, ...],
    assignments: tuple[str, ...],
    jobs: int,
    scheduler: str | None,
    label: str | None,
    out: str | None,
    as_json: bool,
    **request: Any,
) -> None:
    """Train systems, run them on held-out documents, score them and store the run."""
    plan = make_plan(systems, settings=parse_assignments(assignments), **request)
    warn(plan.notices)
    evaluation = carry_out(plan, jobs=jobs, scheduler=scheduler, label=label, progress=True)
    run = evaluation.run
    warn(evaluation.warnings)
    evaluation.save(Store())
    if out:
        write_text(out, run.to_json())
    if as_json:
        print_json(run)
    else:
        click.echo(printable(heading(run)) + "\n")
        print_tables(run_tables(run))
        click.echo("\n".join(["", *footnotes(run), run.signature, f"Stored as run {run.id}"]))
    for crash in evaluation.crashes:
        click.echo("Error: " + "\n".join(map(printable, crash.splitlines())), err=True)
    if run.failures:
        sys.exit(SYSTEM_CRASHED)
