"""Writing documents. Each writer is a module of corefio.formats, imported only when needed, that has

- `HOLDS`, the set of `Content` that the format can hold,
- `render(documents) -> Iterator[str]`, which is given documents already fitted to it, and
- `written_id(document) -> str`, if the format holds ids.

A format that an official scorer reads also has a rewriter, which puts other chains into a key's own text:
`rewrite(keys, answers, notices) -> Iterator[str]`.
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from corefio.align.unplaced import is_labelled
from corefio.document import Document
from corefio.files.key_texts import KeyText
from corefio.files.output import write_text
from corefio.formats import ALIASES
from corefio.formats.common.losses import OF_MENTIONS, Content, fit
from corefio.formats.conllu.entity_writer import invalidities
from corefio.problems import InputError, Notice
from corefio.reading import PathLike


class Writer(NamedTuple):
    module: str
    suffixes: tuple[str, ...]
    rewriter: str | None = None


WRITERS = {
    "conll2012": Writer(
        "conll2012.writer", (".conll", ".conll2012", ".v4_gold_conll", ".gold_conll"), "conll2012.rewriter"
    ),
    "conllu": Writer("conllu.writer", (".conllu",), "conllu.rewriter"),
    "jsonl": Writer("json.writer", (".jsonl", ".jsonlines", ".json")),
    "crac": Writer("crac.writer", (".txt",)),
}
_RENAMED = "documents with no id of their own were given one; to have a key's ids, convert with --key"


def write(
    documents: Iterable[Document],
    path: PathLike,
    format: str | None = None,
    *,
    report: Collection[Content] = tuple(Content),
) -> list[Notice]:
    """Write one file, or standard output for `-`, and tell which of `report` the format could not hold."""
    name = writer_for(path, format)
    writer = import_module(f"corefio.formats.{WRITERS[name].module}")
    notices: list[Notice] = []
    if Content.IDS in writer.HOLDS:
        documents = _named(documents, writer.written_id, notices)
    write_text(path, writer.render(_fitted(documents, name, report, notices)))
    return notices


def write_into(
    keys: Sequence[KeyText], answers: Sequence[Document], path: PathLike, format: str
) -> list[Notice]:
    """Write the keys' own text, which is in `format`, with the coreference of their answers."""
    rewriter = import_module(f"corefio.formats.{WRITERS[format].rewriter}")
    notices: list[Notice] = []
    fitted = list(_fitted(answers, format, OF_MENTIONS, notices))
    write_text(path, rewriter.rewrite(keys, fitted, notices))
    return notices


def _fitted(
    documents: Iterable[Document], format: str, report: Collection[Content], notices: list[Notice]
) -> Iterator[Document]:
    holds = import_module(f"corefio.formats.{WRITERS[format].module}").HOLDS
    for number, document in enumerate(documents, 1):
        _check_words(document)
        document, lost = fit(document, holds)
        messages = [
            f"{format} cannot hold {kind.value}" for kind in Content if kind in lost and kind in report
        ]
        if format == "conllu":
            messages.extend(invalidities(document))
        notices.extend(Notice(message, document.id or f"document {number}") for message in messages)
        yield document


def writer_for(path: PathLike, format: str | None = None) -> str:
    """The writer with this name or, if none is named, the one for the path's extension."""
    asked = (format or Path(os.fspath(path).removesuffix(".gz")).suffix[1:]).lower()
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
    """The documents with ids that differ as written. scorer.pl keeps only one of those that share an id."""
    taken: set[str] = set()
    for number, document in enumerate(documents, 1):
        own = " ".join(document.id.split())
        named = replace(document, id=own)
        while not named.id or written_id(named) in taken:
            named = replace(named, id=f"{named.id or 'document'}.{number}")
        if named.id != own:
            notices.append(Notice(_RENAMED, named.id))
        taken.add(written_id(named))
        yield named


def _check_words(document: Document) -> None:
    if is_labelled(document) or (document.entities and not document.words):
        cause = "the file gives no words for this document, so its mentions cannot be placed"
        raise document.error(cause, "score it as it is or, unless it is APF, give its text with --key")
