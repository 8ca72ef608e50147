"""`harness convert`"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import click

from corefio import Document, InputError
from corefio.errors import Notice, summarize
from corefio.files import check_apart
from corefio.pairing import pair_documents
from corefio.reading import check_stdin_once, stream
from corefio.source import Role
from corefio.writing import WRITERS, write, writer_for
from harness.cli.options import together, warn

ROLES: dict[str | None, Role] = {"gold": "key", "predicted": "response", None: "response"}

_BOTH = "the input holds gold chains and a prediction; the prediction was taken (see --chains)"
_UNANSWERED = "a key document is not in the input, so it was written with no mentions"
_UNREAD = (
    "CoNLL-U's multiword tokens, enhanced dependencies, bridging and other attributes are not carried over"
)

input_options = together(
    click.option("--from", "source_format", metavar="FORMAT", help="Override the recognised format."),
    click.option(
        "--chains",
        type=click.Choice(["predicted", "gold"], case_sensitive=False),
        help="Which to take from a file that holds both. Default: predicted.",
    ),
)


@click.command()
@click.argument("source", metavar="INPUT")
@click.argument("output")
@click.option("--to", metavar="FORMAT", help=f"One of {', '.join(WRITERS)}. Default: by OUTPUT's extension.")
@input_options
@click.option(
    "--key", metavar="KEY", help="Use this key's documents, ids and words, as official scorers need."
)
def command(
    source: str, output: str, to: str | None, source_format: str | None, chains: str | None, key: str | None
) -> None:
    """Write INPUT, a file or a folder, as the one file OUTPUT. Either may be - for a standard stream."""
    check_stdin_once(source, key)
    check_apart(output, source, *filter(None, [key]))
    to = writer_for(output, to)
    notices: list[Notice] = []
    documents: Iterable[Document] = stream(source, source_format, ROLES[chains])
    if chains is None and _holds_both(source, source_format):
        notices.append(Notice(_BOTH))
    if key:
        documents = _on_keys(stream(key), documents)
    losses = write(_noting(documents, notices), output, to)
    warn(summarize([*notices, *losses]))


def _holds_both(source: str, format: str | None) -> bool:
    if not (Path(source).is_file() or Path(source).is_dir()):
        return False  # a stream can be read only once
    try:
        gold, predicted = (next(stream(source, format, role), None) for role in ("key", "response"))
    except InputError:
        return False
    return bool(gold and predicted and gold.entities and gold.entities != predicted.entities)


def _on_keys(keys: Iterable[Document], responses: Iterable[Document]) -> Iterator[Document]:
    for key, response in pair_documents(keys, responses):
        response = response or Document(id=key.id, notices=(Notice(_UNANSWERED, key.id),))
        yield replace(
            key, entities=response.entities, empty_nodes=response.empty_nodes, notices=response.notices
        )


def _noting(documents: Iterable[Document], notices: list[Notice]) -> Iterator[Document]:
    for document in documents:
        notices.extend(document.notices)
        if document.origin.format == "conllu" and document.syntax.parents:
            notices.append(Notice(_UNREAD))
        yield document
