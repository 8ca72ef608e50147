"""Writing documents. Each writer is a module of corefio.formats, imported only when needed, that has

- `HOLDS`, the set of `Content` that the format can hold, and
- `render(documents) -> Iterator[str]`, which is given documents already fitted to it.
"""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from corefio.contents import Content, fit
from corefio.document import Document
from corefio.errors import InputError, Notice
from corefio.files import write_text
from corefio.formats import ALIASES
from corefio.reading import PathLike
from corefio.unplaced import is_labelled


class Writer(NamedTuple):
    module: str
    suffixes: tuple[str, ...]
    needs_ids: bool = False


WRITERS = {
    "conll2012": Writer(
        "conll_writer", (".conll", ".conll2012", ".v4_gold_conll", ".gold_conll"), needs_ids=True
    ),
    "conllu": Writer("conllu_writer", (".conllu",)),
    "jsonl": Writer("jsonl_writer", (".jsonl", ".jsonlines", ".json")),
    "crac": Writer("crac_writer", (".txt",)),
}
_RENAMED = "documents with no id of their own were given one; to have a key's ids, convert with --key"


def write(documents: Iterable[Document], path: PathLike, format: str | None = None) -> list[Notice]:
    """Write one file, or standard output for `-`, and tell what the format could not hold."""
    name = writer_for(path, format)
    writer = import_module(f"corefio.formats.{WRITERS[name].module}")
    notices: list[Notice] = []
    if WRITERS[name].needs_ids:
        documents = _named(documents, notices)

    def fitted() -> Iterator[Document]:
        for number, document in enumerate(documents, 1):
            _check_words(document)
            document, lost = fit(document, writer.HOLDS)
            place = document.id or f"document {number}"
            notices.extend(
                Notice(f"{name} cannot hold {kind.value}", place) for kind in Content if kind in lost
            )
            yield document

    write_text(path, writer.render(fitted()))
    return notices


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


def _named(documents: Iterable[Document], notices: list[Notice]) -> Iterator[Document]:
    """scorer.pl keeps only one of the documents that share an id."""
    taken: set[str] = set()
    for number, document in enumerate(documents, 1):
        own = name = " ".join(document.id.split())
        while not name or name in taken:
            name = f"{name or 'document'}.{number}"
        if name != own:
            notices.append(Notice(_RENAMED, name))
        taken.add(name)
        yield replace(document, id=name)


def _check_words(document: Document) -> None:
    if is_labelled(document) or (document.entities and not document.words):
        cause = "the file gives no words for this document, so its mentions cannot be placed"
        raise document.error(cause, "score it as it is or, unless it is APF, give its text with --key")
