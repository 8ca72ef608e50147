"""Reading the JSON that coreference systems write, with an object for each document.

    {"doc_key": "emma", "sentences": [["Emma", "loved", "her", "father"]], "clusters": [[[0, 0], [2, 2]]]}

That is e2e-coref's dialect. The others differ mostly in their field names, in what a span counts (tokens,
word pieces or characters), and in whether its end is included. Each object's dialect is told by its fields.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from corefio.document import Document, genre_of
from corefio.files.source import Source
from corefio.formats.json import corenlp, scorch
from corefio.formats.json.extras import with_extras
from corefio.formats.json.fields import key_field, response_field, text_field
from corefio.formats.json.records import Record, records
from corefio.formats.json.spans import (
    Spans,
    in_characters,
    in_nodes,
    in_pieces,
    in_sentences,
    in_tokens,
    in_tokens_of_any_text,
)
from corefio.problems import InputError


class Dialect(NamedTuple):
    """One tool's way of writing a document.

    Attributes:
        marks: The fields that give it away, with their types.
        read: The function that makes a document of a record, which depends on what the spans count.
        text: The field of the text.
        exclusive: Whether a span's end is the place after its last.
        gold: The field of the gold chains.
        prediction: The field of the predicted chains.
        types: If there are any, the field `type` must have one of these values.
        is_general: Whether users' own scripts write it. Its text may then have any name or be missing,
            and it may have the extra field that our writer adds.
    """

    marks: dict[str, type]
    read: Callable[[Record, Spans], Document]
    text: str
    exclusive: bool = False
    gold: str = "clusters"
    prediction: str = "predicted_clusters"
    types: tuple[str, ...] = ()
    is_general: bool = False

    def matches(self, fields: dict[str, Any]) -> bool:
        """Return whether a record with these fields has the dialect's marks."""
        for name, kind in self.marks.items():
            if name not in fields or not isinstance(fields[name], kind):
                return False
        return not self.types or fields["type"] in self.types


# Tried in this order.
DIALECTS = {
    "scorch": Dialect({"type": str}, scorch.read, "", types=("clusters", "graph")),
    "corenlp": Dialect({"corefs": dict}, corenlp.read, "sentences", gold="corefs"),
    "spanbert": Dialect({"subtoken_map": list}, in_pieces, "sentences"),
    "wl-coref": Dialect(
        {"cased_words": list}, in_tokens, "cased_words", exclusive=True, prediction="span_clusters"
    ),
    "preco": Dialect(
        {"mention_clusters": list}, in_sentences, "sentences", exclusive=True, gold="mention_clusters"
    ),
    "crac-json": Dialect(
        {"doc_id": str, "clusters_token_offsets": list},
        in_nodes,
        "tokens",
        prediction="clusters_token_offsets",
    ),
    "maverick": Dialect(
        {"clusters_token_offsets": object}, in_tokens, "tokens", prediction="clusters_token_offsets"
    ),
    "allennlp": Dialect({"document": list}, in_tokens, "document"),
    "e2e": Dialect({"sentences": list}, in_tokens_of_any_text, "sentences", is_general=True),
    "fastcoref-eval": Dialect({"tokens": list}, in_tokens, "tokens"),
    "fastcoref-tokens": Dialect({"text": list}, in_tokens, "text", exclusive=True),
    "fastcoref": Dialect({"text": str}, in_characters, "text", exclusive=True),
}

_IDS = ("doc_key", "document_id", "doc_id", "id")


def recognises(source: Source) -> bool:
    """Return whether the file starts as a JSON object or an array of them does."""
    return re.match(r'\s*(?:\[\s*)*(?:\{\s*["\'}]|\]\s*$)|\[{9}', source.head) is not None


def read(source: Source, dialect: str | None = None) -> Iterator[Document]:
    """Yield a document for each object, in the dialect that is named or else in the one that it has."""
    has_mentions = hides_prediction = False
    for record in records(source):
        try:
            document = _document(record, dialect)
        except InputError as error:
            source.fault(error.cause, error.fix, error.line, error.document)
            continue
        has_mentions |= bool(document.entities)
        hides_prediction |= source.role == "key" and bool(record.fields.get("predicted_clusters"))
        yield document
    if hides_prediction and not has_mentions and not source.faults and source.alone:
        cause = "this file holds a prediction, but its gold 'clusters' are all empty"
        raise source.error(cause, "give it as the response, and the gold file as the key")


def _document(record: Record, name: str | None) -> Document:
    record.id = _id(record)
    name = name or _recognised(record)
    dialect = DIALECTS[name]
    if record.source.role == "key":
        field = key_field(record, dialect.gold, dialect.prediction)
    else:
        field = response_field(record, name, dialect.gold, dialect.prediction)
    text = text_field(record, dialect.text, field) if dialect.is_general else dialect.text
    spans = Spans(name, text, field, dialect.exclusive)
    document = dialect.read(record, spans)
    genre = genre_of(document.id)
    # SpanBERT asks for a bare genre in place of an id.
    document = replace(document, genre=genre, id="" if document.id == genre else document.id)
    return with_extras(record, document, field) if dialect.is_general else document


def _id(record: Record) -> str:
    """Return the record's id, with its part number if it has one, or "" if it has no id."""
    given = (record.fields.get(name) for name in _IDS)
    name = next((str(value) for value in given if type(value) in (str, int)), "")
    part = record.fields.get("part_id")
    return f"{name}_{part}" if name and type(part) in (str, int) else name


def _recognised(record: Record) -> str:
    for name, dialect in DIALECTS.items():
        if dialect.matches(record.fields):
            return name
    if "doc_key" in record.fields:
        return "e2e"  # with its tokens under another name, or with none: then spans count the key's
    raise record.error(
        f"no known JSON format has the fields {_listed(record)}",
        "write doc_key, sentences and clusters, as e2e-coref does",
    )


def _listed(record: Record) -> str:
    return ", ".join(repr(name[:30]) for name in list(record.fields)[:10]) or "(none)"
