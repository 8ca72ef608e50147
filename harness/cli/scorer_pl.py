"""`harness scorer.pl`: a stand-in for the CoNLL-2012 reference scorer, with its arguments and output."""

from collections.abc import Iterator
from dataclasses import replace

import click

from corefio import Document, InputError
from corefio.align.documents import pair_documents
from corefio.files.source import Role
from corefio.reading import check_stdin_once, documents_in, sources
from harness.cli.shared.output import warn
from harness.inputs.paths import named_split
from harness.reports.scorer_pl import METRICS, Detail, DocumentEntities, report
from harness.scorers.scorer import Scorer

TOTALS_ONLY = "none"


@click.command()
@click.argument("metric", type=click.Choice([*METRICS, "all"], case_sensitive=False), metavar="METRIC")
@click.argument("key")
@click.argument("response")
@click.argument("name", required=False)
def command(metric: str, key: str, response: str, name: str | None) -> None:
    """Print what scorer.pl 8.01 prints.

    METRIC is muc, bcub, ceafm, ceafe, blanc or all.
    NAME is one document to score, or `none` for the totals alone.
    """
    check_stdin_once(key, response)
    metrics = METRICS if metric == "all" else (metric,)
    scorer = Scorer(metrics=["mentions", *metrics], protocol="conll2012")
    pairs = []
    for wanted, given in pair_documents(_documents(key, "key"), _documents(response, "response")):
        if name in (None, TOTALS_ONLY, wanted.id):
            scorer.add(wanted, given)
            pairs.append(DocumentEntities(wanted.id, wanted.entities, given.entities if given else ()))
    if not pairs:
        fix = "give all that follows '#begin document ', or none"
        raise InputError("the key has no document of this name", fix, key, document=name)
    scores = scorer.result(warn=False)
    warn(scores.warnings)
    click.echo("\n".join(report(scores, pairs, metrics, _detail(name))))


def _documents(path: str, role: Role) -> Iterator[Document]:
    if split := named_split(path):
        yield from split.documents()
        return
    for source in sources(path, role):
        yield from documents_in(replace(source, as_scorer_pl=True))


def _detail(name: str | None) -> Detail:
    if name is None:
        return "all"
    return "totals" if name == TOTALS_ONLY else "named"
