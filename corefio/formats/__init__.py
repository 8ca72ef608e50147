"""The registry of the file formats that can be read, with what the rest of the code must know about each.

A format's reader is a module of this package, which is imported only when it is needed. It has two functions:

- `recognises(source) -> bool` says whether a file is in the format, judging by its content.
- `read(source) -> Iterator[Document]` yields the file's documents.

Code outside a format's own module never tests the format's name. It asks `format_of(document)` for a
property instead, so that a new format takes only a module and an entry in `FORMATS`.
"""

from collections.abc import Iterator
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from corefio.document import Document
from corefio.files.source import Source
from corefio.problems import InputError


class Format(NamedTuple):
    """A file format: where its reader is, and how its documents differ from those of other formats."""

    name: str
    module: str
    """The reader is this module of `corefio.formats`."""
    protocol: str = "conll2012"
    """A key in this format is scored under this protocol unless the user chooses another."""
    is_dialect: bool = False
    """Another entry recognises the format, and the reader's `read` is also given the format's name."""

    names_heads: bool = False
    """The format can name each mention's head. It is the one that corefud-scorer reads."""
    is_read_by_scorer_pl: bool = False
    """The format is the one that scorer.pl reads, which has its own rules for a repeated mention."""
    has_unread_annotation: bool = False
    """A parsed file has annotation that `Document` does not keep, so writing it afresh loses some."""
    holds_empty_nodes: bool = False
    """The format can hold empty nodes, so a document without any really has none."""
    empty_nodes_follow_parents: bool = False
    """An empty node stands right behind its syntactic parent, and its relation is not given."""
    counts_characters: bool = False
    """A mention's start and end count the characters of a source text, and there are no words."""
    has_labels_for_words: bool = False
    """There is no text. Each "word" of a document is the id of one of its mentions."""
    has_conll_tokens: bool = False
    """Sentences and tokens are counted as in the CoNLL-2012 file of the same text."""
    may_alter_words: bool = False
    """A word may have lost its case, accents or inner spaces, or have been replaced by [UNK]."""
    is_copied_by_model: bool = False
    """A language model wrote the text out, so a word that differs is a slip, even in the same place."""
    holds_only_answers: bool = False
    """A document answers questions about the key, and so has neither words nor mentions."""

    has_unique_ids: bool = False
    """A header names each document, so two documents with one id are a fault."""
    may_repeat_file_name: bool = False
    """In a file that gives no ids, every document takes the file's name as its id."""
    ids_end_in_part: bool = False
    """An id such as `x_1` stands for part 1 of the CoNLL-2012 document `x`."""

    def recognises(self, source: Source) -> bool:
        """Return whether the file's content is in this format."""
        return not self.is_dialect and bool(format_module(self.module).recognises(source))

    def read(self, source: Source) -> Iterator[Document]:
        """Yield the documents of a file in this format."""
        if self.is_dialect:
            yield from format_module(self.module).read(source, self.name)
        else:
            yield from format_module(self.module).read(source)


def format_module(name: str) -> ModuleType:
    """Import a reader or a writer of this package, such as "conllu.reader"."""
    return import_module(f"{__name__}.{name}")


_JSON = "json.reader"

# Recognition tries the formats in this order.
_ENTRIES = (
    Format(
        "conll2012",
        "conll2012.reader",
        is_read_by_scorer_pl=True,
        has_conll_tokens=True,
        has_unique_ids=True,
        may_repeat_file_name=True,
    ),
    Format("webanno", "webanno.reader"),  # With ten columns, its rows look like CoNLL-U's.
    Format("conll-ua", "conll_ua", has_unique_ids=True),  # It has CoNLL-U's comments.
    Format(
        "conllu",
        "conllu.reader",
        protocol="corefud",
        names_heads=True,
        has_unread_annotation=True,
        holds_empty_nodes=True,
        has_unique_ids=True,
    ),
    Format("json", _JSON),
    Format("e2e", _JSON, is_dialect=True, ids_end_in_part=True),
    Format("spanbert", _JSON, is_dialect=True, ids_end_in_part=True, may_alter_words=True),
    Format("wl-coref", _JSON, is_dialect=True),
    Format("fastcoref", _JSON, is_dialect=True),
    Format("fastcoref-tokens", _JSON, is_dialect=True),
    Format("fastcoref-eval", _JSON, is_dialect=True),
    Format("maverick", _JSON, is_dialect=True),
    Format("allennlp", _JSON, is_dialect=True),
    Format("preco", _JSON, is_dialect=True),
    Format("crac-json", _JSON, is_dialect=True, holds_empty_nodes=True, empty_nodes_follow_parents=True),
    Format(
        "scorch",
        _JSON,
        is_dialect=True,
        has_labels_for_words=True,
        has_conll_tokens=True,
        may_repeat_file_name=True,
    ),
    Format("corenlp", _JSON, is_dialect=True, may_repeat_file_name=True),
    Format("fast-coref", _JSON, is_dialect=True, ids_end_in_part=True),
    Format("s2e", _JSON, is_dialect=True, ids_end_in_part=True),
    Format("maverick-evaluate", _JSON, is_dialect=True),
    Format("stanza", _JSON, is_dialect=True),
    Format("spacy", _JSON, is_dialect=True),
    Format("hf-ontonotes", _JSON, is_dialect=True, ids_end_in_part=True),
    Format("label-studio", _JSON, is_dialect=True),
    Format("rucoco", _JSON, is_dialect=True),
    Format("gap", "gap.key", protocol="gap"),
    Format("gap-answers", "gap.answers", protocol="gap", holds_only_answers=True),
    Format("apf", "apf", protocol="ace", counts_characters=True),
    Format("litbank", "litbank"),
    Format("brat", "brat.reader"),
    Format("booknlp", "booknlp"),
    Format("corenlp-xml", "corenlp_xml", may_repeat_file_name=True),
    Format("ontonotes", "ontonotes_coref", has_conll_tokens=True, has_unique_ids=True),  # It has MUC's tags.
    Format("marked", "marked.reader", may_repeat_file_name=True, is_copied_by_model=True),
    Format("muc", "muc", has_unique_ids=True, may_repeat_file_name=True),
    Format(
        "crac", "crac.reader", holds_empty_nodes=True, empty_nodes_follow_parents=True, may_alter_words=True
    ),
)
FORMATS = {entry.name: entry for entry in _ENTRIES}
ALIASES = {
    "conll": "conll2012",
    "conll-2012": "conll2012",
    "conll-u": "conllu",
    "conllua": "conll-ua",
    "corefud": "conllu",
    "jsonl": "json",
    "jsonlines": "json",
    "e2e-coref": "e2e",
}
_BUILT_IN_MEMORY = Format(name="", module="", may_repeat_file_name=True)


def format_of(document: Document) -> Format:
    """Return the format that the document was read from, or a plain one if it was built in memory."""
    return FORMATS.get(document.origin.format or "", _BUILT_IN_MEMORY)


def format_named(name: str) -> Format:
    """Return the format with this name or alias, in any letter case, or raise an InputError."""
    lowered = name.lower()
    chosen = FORMATS.get(ALIASES.get(lowered, lowered))
    if chosen is None:
        raise InputError(f"unknown format {name!r}", f"choose from {', '.join(FORMATS)}")
    return chosen


def recognise(source: Source) -> Format | None:
    """Return the first format that recognises the file's content, if any does."""
    return next((entry for entry in FORMATS.values() if entry.recognises(source)), None)


def has_text(document: Document) -> bool:
    """Return whether the document's file gave its real words, and not blanks or mention ids."""
    return any(document.words) and not format_of(document).has_labels_for_words
