"""Reading documents from a file, a gzipped file, a folder or standard input."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from corefio.document import Document
from corefio.errors import InputError
from corefio.formats import FORMATS, format_named, recognise
from corefio.source import Role, Source

PathLike = str | os.PathLike[str]


def read(path: PathLike, format: str | None = None, role: Role = "key") -> list[Document]:
    """All documents at `path`. The format is recognised by content unless it is named."""
    return list(stream(path, format, role))


def stream(
    path: PathLike, format: str | None = None, role: Role = "key", faults: list[InputError] | None = None
) -> Iterator[Document]:
    """The documents at `path`, one at a time."""
    root = Path(path)
    for file in sorted(root.rglob("*")) if root.is_dir() else [root]:
        source = Source(file, str(file), role, faults)
        if not source.head.strip():
            raise source.error("the file is empty", "check the program that wrote it")
        chosen = format_named(format) if format else recognise(source)
        if chosen is None:
            raise source.error("the format is not recognised", f"use one of {', '.join(FORMATS)}")
        for document in chosen.read(source):
            yield replace(document, origin=document.origin._replace(format=chosen.name))
