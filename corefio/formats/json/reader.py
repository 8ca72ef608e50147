"""The JSON that coreference systems write. It differs mostly in field names and in how spans count."""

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
from corefio.formats.json.spans import Spans, in_characters, in_nodes, in_pieces, in_sentences, in_tokens
from corefio.problems import InputError


class Dialect(NamedTuple):
    marks: dict[str, type]
    """The fields that give it away."""
    read: Callable[[Record, Spans], Document]
    text: str
    exclusive: bool = False
    gold: str = "clusters"
    prediction: str = "predicted_clusters"


# Tried in this order.
DIALECTS = {
    "scorch": Dialect({"type": str}, scorch.read, ""),
    "corenlp": Dialect({"corefs": dict}, corenlp.read, "sentences", gold="corefs"),
    "spanbert": Dialect({"subtoken_map": list}, in_pieces, "sentences"),
    "wl-coref": Dialect({"cased_words": list}, in_tokens, "cased_words", True, prediction="span_clusters"),
    "preco": Dialect({"mention_clusters": list}, in_sentences, "sentences", True, gold="mention_clusters"),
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
    "e2e": Dialect({"sentences": list}, in_tokens, "sentences"),
    "fastcoref-eval": Dialect({"tokens": list}, in_tokens, "tokens"),
    "fastcoref-tokens": Dialect({"text": list}, in_tokens, "text", True),
    "fastcoref": Dialect({"text": str}, in_characters, "text", True),
}

_IDS = ("doc_key", "document_id", "doc_id", "id")


def recognises(source: Source) -> bool:
    return re.match(r'\s*(?:\[\s*)*(?:\{\s*["\'}]|\]\s*$)|\[{9}', source.head) is not None


def read(source: Source, dialect: str | None = None) -> Iterator[Document]:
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
    text = text_field(record, dialect.text, field) if name == "e2e" else dialect.text
    spans = Spans(name, text, field, dialect.exclusive)
    document = dialect.read(record, spans)
    genre = genre_of(document.id)
    # SpanBERT asks for a bare genre in place of an id.
    document = replace(document, genre=genre, id="" if document.id == genre else document.id)
    return with_extras(record, document, field) if name == "e2e" else document


def _id(record: Record) -> str:
    given = (record.fields.get(name) for name in _IDS)
    name = next((str(value) for value in given if type(value) in (str, int)), "")
    part = record.fields.get("part_id")
    return f"{name}_{part}" if name and type(part) in (str, int) else name


def _recognised(record: Record) -> str:
    for name, dialect in DIALECTS.items():
        marked = all(_has(record.fields, field, kind) for field, kind in dialect.marks.items())
        if marked and (name != "scorch" or record.fields["type"] in scorch.TYPES):
            return name
    if "doc_key" in record.fields:
        return "e2e"  # with its tokens under another name, or with none: then spans count the key's
    raise record.error(
        f"no known JSON format has the fields {_listed(record)}",
        "write doc_key, sentences and clusters, as e2e-coref does",
    )


def _has(fields: dict[str, Any], name: str, kind: type) -> bool:
    return name in fields and isinstance(fields[name], kind)


def _listed(record: Record) -> str:
    return ", ".join(repr(name[:30]) for name in list(record.fields)[:10]) or "(none)"
