"""The registry of file formats. Each is a module, imported only when needed, that has

- `recognises(source) -> bool`, which judges by content, and
- `read(source) -> Iterator[Document]`.
"""

from collections.abc import Iterator
from importlib import import_module
from typing import NamedTuple

from corefio.document import Document
from corefio.files.source import Source
from corefio.problems import InputError


class Format(NamedTuple):
    name: str
    module: str
    protocol: str = "conll2012"
    """The protocol of the official scorer that reads such a key."""
    is_dialect: bool = False
    """If so, another entry recognises it, and the module's `read` is also given this name."""

    def recognises(self, source: Source) -> bool:
        return not self.is_dialect and bool(import_module(f"{__name__}.{self.module}").recognises(source))

    def read(self, source: Source) -> Iterator[Document]:
        read = import_module(f"{__name__}.{self.module}").read
        yield from read(source, self.name) if self.is_dialect else read(source)


_JSON_DIALECTS = (
    "e2e spanbert wl-coref fastcoref fastcoref-tokens fastcoref-eval maverick allennlp preco crac-json "
    "scorch corenlp"
)


# Tried in this order.
FORMATS = {
    entry.name: entry
    for entry in (
        Format("conll2012", "conll2012.reader"),
        Format("webanno", "webanno.reader"),  # with ten columns, its rows look like CoNLL-U's
        Format("conllu", "conllu.reader", protocol="corefud"),
        Format("json", "json.reader"),
        *(Format(name, "json.reader", is_dialect=True) for name in _JSON_DIALECTS.split()),
        Format("gap", "gap.key", protocol="gap"),
        Format("gap-answers", "gap.answers", protocol="gap"),
        Format("apf", "apf", protocol="ace"),
        Format("litbank", "litbank"),
        Format("brat", "brat.reader"),
        Format("booknlp", "booknlp"),
        Format("muc", "muc"),
        Format("crac", "crac.reader"),
    )
}
ALIASES = {
    "conll": "conll2012",
    "conll-2012": "conll2012",
    "conll-u": "conllu",
    "corefud": "conllu",
    "jsonl": "json",
    "jsonlines": "json",
    "e2e-coref": "e2e",
}


def format_named(name: str) -> Format:
    chosen = FORMATS.get(ALIASES.get(name.lower(), name.lower()))
    if chosen is None:
        raise InputError(f"unknown format {name!r}", f"choose from {', '.join(FORMATS)}")
    return chosen


def recognise(source: Source) -> Format | None:
    return next((entry for entry in FORMATS.values() if entry.recognises(source)), None)
