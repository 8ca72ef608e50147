"""Writing documents to a file, and reporting what its format could not hold.

A format's writer is a module of `corefio.formats`, which is imported only when it is needed. It has:

- `HOLDS`, the set of the kinds of `Content` that the format can hold.
- `render(documents) -> Iterator[str]`, which is given documents that have only such content.
- `written_id(document) -> str`, if the format holds ids.

A format that an official scorer reads also has a rewriter, which puts other chains into a key's own text:
`rewrite(keys, answers, notices) -> Iterator[str]`.
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from corefio.align.unplaced import is_labelled
from corefio.document import Document
from corefio.files.key_texts import KeyText
from corefio.files.output import write_text
from corefio.files.source import without_gz
from corefio.formats import ALIASES, format_module, format_named
from corefio.formats.common.losses import OF_MENTIONS, Content, fit
from corefio.formats.conllu.entity_writer import invalidities
from corefio.problems import InputError, Notice, option
from corefio.reading import PathLike


class Writer(NamedTuple):
    """The modules of `corefio.formats` that write a format, and the file extensions that ask for it."""

    module: str
    suffixes: tuple[str, ...]
    rewriter: str = ""
    needs_words: bool = True
    """Mentions are marked on the words, so plain clusters that have no text cannot be written."""


WRITERS = {
    "conll2012": Writer(
        "conll2012.writer", (".conll", ".conll2012", ".v4_gold_conll", ".gold_conll"), "conll2012.rewriter"
    ),
    "conllu": Writer("conllu.writer", (".conllu",), "conllu.rewriter"),
    "jsonl": Writer("json.writer", (".jsonl", ".jsonlines", ".json"), needs_words=False),
    "crac": Writer("crac.writer", (".txt",)),
}
_RENAMED = "documents with no id of their own were given one; to have a key's ids, convert with {key}"


def write(
    documents: Iterable[Document],
    path: PathLike,
    format: str | None = None,
    *,
    report: Collection[Content] = tuple(Content),
) -> list[Notice]:
    """Write documents to one file. The file is replaced only once the whole of it has been written.

    Args:
        documents: The documents to write. One that has no id, or that repeats an id, is given a new one.
        path: The file, which is gzipped if its name ends in .gz, or "-" for standard output.
        format: "conll2012", "conllu", "jsonl" or "crac". By default the path's extension decides.
        report: The kinds of content whose loss is worth a notice. By default every kind is.

    Returns:
        A notice for each kind of content that a document lost, and for each id that was changed.

    Raises:
        InputError: If the format is unknown, a document has mentions but no words, or the file cannot be
            written.

    Example:
        >>> from corefio import Document, Mention, read
        >>> entity = (Mention(0, 0), Mention(2, 2))
        >>> write([Document(id="story", words=("Ann", "hurt", "herself"), entities=(entity,))], "story.jsonl")
        []
        >>> read("story.jsonl")[0].entities == (entity,)
        True
    """
    name = writer_for(path, format)
    writer = format_module(WRITERS[name].module)
    notices: list[Notice] = []
    if Content.IDS in writer.HOLDS:
        documents = _named(documents, writer.written_id, notices)
    write_text(path, writer.render(_fitted(documents, name, report, notices)))
    return notices


def write_into(
    keys: Sequence[KeyText], answers: Sequence[Document], path: PathLike, format: str
) -> list[Notice]:
    """Write the keys' own text, which is in `format`, with the chains of their answers in place of theirs."""
    rewriter = format_module(WRITERS[format].rewriter)
    notices: list[Notice] = []
    fitted = list(_fitted(answers, format, OF_MENTIONS, notices))
    write_text(path, rewriter.rewrite(keys, fitted, notices))
    return notices


def _fitted(
    documents: Iterable[Document], format: str, report: Collection[Content], notices: list[Notice]
) -> Iterator[Document]:
    """Yield the documents without what the format cannot hold, and add a notice of each loss."""
    holds = format_module(WRITERS[format].module).HOLDS
    is_corefud = format_named(format).protocol == "corefud"
    for number, document in enumerate(documents, 1):
        _check_words(document, format)
        document, lost = fit(document, holds)
        messages = [
            f"{format} cannot hold {kind.value}" for kind in Content if kind in lost and kind in report
        ]
        if is_corefud:
            messages.extend(invalidities(document))
        notices.extend(Notice(message, document.id or f"document {number}") for message in messages)
        yield document


def writer_for(path: PathLike, format: str | None = None) -> str:
    """Return the name in WRITERS of the given format or, if none is given, of the path's extension."""
    extension = Path(without_gz(os.fspath(path))).suffix.removeprefix(".")
    asked = (format or extension).lower()
    for name, writer in WRITERS.items():
        if ALIASES.get(asked, asked) == name or f".{asked}" in writer.suffixes:
            return name
    choices = ", ".join(f"{name} ({writer.suffixes[0]})" for name, writer in WRITERS.items())
    if format:
        raise InputError(f"the format {format!r} cannot be written", f"choose from {choices}")
    fix = f"name the format, or use its extension: {choices}"
    raise InputError("this name does not say which format to write", fix, os.fspath(path))


def _named(
    documents: Iterable[Document], written_id: Callable[[Document], str], notices: list[Notice]
) -> Iterator[Document]:
    """Yield the documents with ids that differ as written, since scorer.pl keeps one document for each id."""
    taken: set[str] = set()
    for number, document in enumerate(documents, 1):
        given_id = " ".join(document.id.split())
        named = replace(document, id=given_id)
        while not named.id or written_id(named) in taken:
            named = replace(named, id=f"{named.id or 'document'}.{number}")
        if named.id != given_id:
            notices.append(Notice(_RENAMED.format(key=option("key")), named.id))
        taken.add(written_id(named))
        yield named


def _check_words(document: Document, format: str) -> None:
    if document.origin.format is None and not document.words:  # These are plain clusters.
        if document.entities and WRITERS[format].needs_words:
            cause = f"{format} needs the document's words, and these clusters have none"
            raise document.error(cause, f"give the text with {option('key')}, or write jsonl")
        return
    if is_labelled(document) or (document.entities and not document.words):
        cause = "the file gives no words for this document, so its mentions cannot be placed"
        raise document.error(
            cause, f"score it as it is or, unless it is APF, give its text with {option('key')}"
        )
