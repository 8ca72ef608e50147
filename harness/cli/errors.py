"""`harness errors`"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import click

from corefio import Document, InputError
from harness.cli.options import (
    file_format_options,
    format_option,
    print_json,
    print_tables,
    protocol_options,
    refuse_with_run,
    warn,
)
from harness.reports.error_tables import error_fields, error_tables
from harness.runs.from_files import answered, read_key
from harness.runs.store import Store
from harness.scorers.analysis import analyse
from harness.scorers.analysis.analysis import Responses
from harness.scorers.protocol import ScoringProtocol
from harness.scorers.scorer import Scorer
from harness.scorers.signature import Signature

EXAMPLES = 3


class _Subject(NamedTuple):
    key: dict[str, Document]
    predictions: Responses
    protocol: ScoringProtocol
    pronouns_only: bool
    signature: Signature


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
        subject = _stored(run, system)
    elif len(files) != 2 or system:
        raise click.UsageError("Give a KEY and a RESPONSE, or else --run and perhaps --system.")
    else:
        subject = _read(*files, **options)
    key = _chosen(subject.key, documents)
    analysis = analyse(key.values(), subject.predictions, subject.protocol, subject.pronouns_only)
    if as_json or output == "json":
        print_json(
            {"signature": str(subject.signature), "documents": len(key)}
            | error_fields(analysis, key, examples)
        )
    else:
        settings = subject.signature.describe(len(key))
        first, *others = error_tables(analysis, key, EXAMPLES if examples is None else examples, settings)
        print_tables(
            [first._replace(note=str(subject.signature)), *([] if output == "csv" else others)], output
        )


def _read(
    key: str, response: str, key_format: str | None, response_format: str | None, **options: Any
) -> _Subject:
    keys, protocol = read_key(key, [response], key_format, **options)
    pairs = list(answered(keys, response, response_format))
    scorer = Scorer(protocol, metrics=None if protocol.name == "gap" else "mentions")
    for pair in pairs:
        scorer.add(*pair)
    scores = scorer.result(warn=False)
    warn(scores.warnings)
    answers = {document.id: answer for document, answer in pairs if answer}
    return _Subject(
        {document.id: document for document, _ in pairs}, answers, protocol, False, scores.scoring
    )


def _stored(reference: str, system: str | None) -> _Subject:
    store = Store()
    run = store.find(reference)
    if not store.holds(run.id):
        cause = "this run is not in the store, and its file holds no text"
        raise InputError(cause, "make the run again here, or give the key and the response", reference)
    if system is None and len(run.systems) == 1:
        [system] = run.systems
    if system is None or system not in run.systems:
        cause = f"the run has no system {system!r}" if system else f"the run has {len(run.systems)} systems"
        raise InputError(cause, f"give --system, one of {', '.join(run.systems)}", reference)
    pronouns_only = not run.systems[system].metrics
    return _Subject(
        store.key(run), store.predictions(run, system), run.settings.protocol, pronouns_only, run.scoring
    )


def _chosen(key: dict[str, Document], ids: Sequence[str]) -> dict[str, Document]:
    if unknown := [name for name in ids if name not in key]:
        fix = f"use one of its ids, such as {next(iter(key))!r}"
        raise InputError("the key has no such document", fix, document=unknown[0])
    return {name: key[name] for name in ids or key}
