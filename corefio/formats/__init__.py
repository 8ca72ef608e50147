"""The registry of file formats. Each is a module, imported only when needed, that has

- `recognises(source) -> bool`, which judges by content, and
- `read(source) -> Iterator[Document]`.
"""

from collections.abc import Iterator
from importlib import import_module
from typing import NamedTuple

from corefio.document import Document
from corefio.errors import InputError
from corefio.source import Source


class Format(NamedTuple):
    name: str
    module: str
    protocol: str = "conll2012"
    """The protocol of the official scorer that reads such a key."""

    def recognises(self, source: Source) -> bool:
        return bool(import_module(f"{__name__}.{self.module}").recognises(source))

    def read(self, source: Source) -> Iterator[Document]:
        yield from import_module(f"{__name__}.{self.module}").read(source)


# Tried in this order.
FORMATS = {
    entry.name: entry
    for entry in (
        Format("conll2012", "conll"),
        Format("webanno", "webanno"),  # with ten columns, its rows look like CoNLL-U's
        Format("conllu", "conllu", protocol="corefud"),
        Format("apf", "apf", protocol="ace"),
        Format("litbank", "litbank"),
        Format("brat", "brat"),
        Format("booknlp", "booknlp"),
        Format("muc", "muc"),
        Format("crac", "crac"),
    )
}


def format_named(name: str) -> Format:
    if name.lower() not in FORMATS:
        raise InputError(f"unknown format {name!r}", f"choose from {', '.join(FORMATS)}")
    return FORMATS[name.lower()]


def recognise(source: Source) -> Format | None:
    return next((entry for entry in FORMATS.values() if entry.recognises(source)), None)
