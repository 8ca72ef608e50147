"""`harness evaluate`: training and scoring systems on a corpus, and gating the run that results."""

import sys
from typing import Any, Literal

import click

from corefio import InputError
from corefio.inert import printable
from harness.cli.shared.exits import SYSTEM_CRASHED, print_error
from harness.cli.shared.gate_options import GateOptions, run_options
from harness.cli.shared.gating import Gate, exit_if_failed, show_verdict, verdict_fields
from harness.cli.shared.options import choice, is_typed, json_option, protocol_options
from harness.cli.shared.output import print_json_text, print_tables, warn
from harness.corpora.manifest import SyntaxSource
from harness.evaluation.api import carry_out
from harness.evaluation.calls import Calls
from harness.evaluation.plan import make_plan
from harness.evaluation.request import PronounTypes, ShownMentions
from harness.loading.settings import parse_assignments
from harness.reports.runs import footnotes, heading, run_tables
from harness.reports.table import TableFormat
from harness.runs.publishing import published
from harness.runs.run import Run
from harness.runs.store import Store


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
@click.option(
    "--mentions", type=choice(ShownMentions), help="The key's, the detector's or none. Default: gold."
)
@click.option(
    "--pronoun-types",
    type=choice(PronounTypes),
    default="hidden",
    help="Whether systems see a pronoun's entity type, which gives its antecedent's away. Default: hidden.",
)
@click.option("--syntax", type=choice(SyntaxSource), help="Default: the corpus's, where it has any.")
@protocol_options
@click.option("--limit", type=int, metavar="N", help="Try only the first N documents.")
@click.option("--resume", is_flag=True, help="Reuse the saved answers, and ask only for the others.")
@click.option("--retries", type=int, default=0, metavar="N", help="Further tries for a document. Default: 0.")
@click.option("--document-timeout", type=float, metavar="SECONDS", help="For each call. Default: no limit.")
@click.option("--concurrency", type=int, default=1, metavar="N", help="A system's calls at once. Default: 1.")
@click.option(
    "--jobs",
    type=int,
    metavar="N",
    help="Processes; -1 for all cores. Default: up to 4, for built-in systems only.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@run_options
@click.option(
    "--format",
    "output",
    type=choice(Literal["table", "markdown", "latex", "json"]),
    default="table",
    help="markdown and latex give a table for a paper. Default: table.",
)
@json_option
def command(
    systems: tuple[str, ...],
    assignments: tuple[str, ...],
    resume: bool,
    retries: int,
    document_timeout: float | None,
    concurrency: int,
    jobs: int | None,
    scheduler: str | None,
    label: str | None,
    gating: GateOptions,
    output: TableFormat | Literal["json"],
    as_json: bool,
    **request: Any,
) -> None:
    """Train systems, run them on held-out documents, score them and store the run."""
    # --split and --test exclude each other, so one that is typed overrides the other's setting.
    if is_typed("split") and not is_typed("test"):
        request["test"] = None
    if is_typed("test") and not is_typed("split"):
        request["split"] = None
    if resume and not is_typed("resume"):
        cause = "`resume` cannot be a setting, since every run would then reuse old answers"
        raise InputError(cause, "remove it from [tool.harness.evaluate], and type --resume when you need it")
    calls = Calls(retries=retries, document_timeout=document_timeout, concurrency=concurrency)
    plan = make_plan(systems, settings=parse_assignments(assignments), **request)
    gate, store = Gate(gating, inputs=plan.inputs), Store()
    gate.check_early(plan.corpus, plan.signature)
    store.prepare()
    warn(plan.notices)

    evaluation = carry_out(
        plan, calls, resume=resume, jobs=jobs, scheduler=scheduler, label=label, progress=True
    )
    run = evaluation.run
    warn(evaluation.warnings)
    for crash in evaluation.crashes:
        print_error(crash)
    evaluation.save(store)
    verdict = gate.take_new(run)
    if as_json or output == "json":
        print_json_text(published(run).to_json(**verdict_fields(verdict)))
    else:
        _print(published(run), output)  # the terminal may be a public log
        show_verdict(verdict, output)
    if run.failures:
        sys.exit(SYSTEM_CRASHED)
    exit_if_failed(verdict)


def _print(run: Run, output: TableFormat) -> None:
    if output != "table":
        from harness.reports.papers import run_results

        print_tables(run_results(run), output)
        warn(footnotes(run))
        click.echo(f"Stored as run {run.id}", err=True)
        return
    crashed = [
        f"{'Partial' if name in run.partial else 'Crashed'}: {name} ({why})"
        for name, why in run.failures.items()
    ]
    footer = [*crashed, *footnotes(run), run.signature, f"Stored as run {run.id}"]
    tables = (table.render() for table in run_tables(run))
    click.echo("\n\n".join([printable(heading(run)), *tables, "\n".join(map(printable, footer))]))
