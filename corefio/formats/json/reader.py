"""Reading the JSON that coreference tools write, in any of the dialects that `dialects.py` lists.

Each object is recognised by its fields and unpacked into plain ones. The field of its chains is then chosen,
and their spans are put on its words.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from corefio.document import Document, genre_of
from corefio.files.source import Source
from corefio.formats.json import s2e
from corefio.formats.json.answers import is_answer
from corefio.formats.json.dialects import DIALECTS
from corefio.formats.json.extras import with_extras
from corefio.formats.json.fields import document_id, has_prediction, key_field, response_field, text_field
from corefio.formats.json.records import Record, records
from corefio.formats.json.spans import Spans
from corefio.problems import InputError


def recognises(source: Source) -> bool:
    """Return whether the file starts as a JSON object or an array of them does."""
    return re.match(r'\s*(?:\[\s*)*(?:\{\s*["\'}]|\]\s*$)|\[{9}', source.head) is not None


def read(source: Source, dialect: str | None = None) -> Iterator[Document]:
    """Yield the documents of each object, in the dialect that is named or else in the one that it has."""
    has_mentions = hides_prediction = False
    for record in s2e.by_document(records(source)):
        try:
            documents = _documents(record, dialect)
        except InputError as error:
            source.fault(error.cause, error.fix, error.line, error.document)
            continue
        has_mentions |= any(document.entities for document in documents)
        hides_prediction |= source.role == "key" and bool(record.fields.get("predicted_clusters"))
        yield from documents
    if hides_prediction and not has_mentions and not source.faults and source.alone:
        cause = "this file holds a prediction, but its gold 'clusters' are all empty"
        raise source.error(cause, "give it as the response, and the gold file as the key")


def _documents(record: Record, name: str | None) -> list[Document]:
    record.id = document_id(record.fields)
    if name is None and is_answer(record):
        from corefio.formats.marked.reader import from_record  # It imports this module in turn.

        return [from_record(record)]
    name = name or _recognised(record)
    return [_document(plain, name) for plain in DIALECTS[name].unpack(record)]


def _document(record: Record, name: str) -> Document:
    dialect = DIALECTS[name]
    if record.source.role == "key":
        field = key_field(record, dialect.gold, dialect.prediction)
    else:
        field = response_field(record, name, dialect.gold, dialect.prediction)
    text = text_field(record, dialect.text, field) if dialect.is_general else dialect.text
    spans = Spans(name, text, field, dialect.exclusive)
    document = dialect.read(record, spans)
    if has_prediction(record, dialect.prediction):
        document = replace(document, origin=document.origin._replace(has_prediction=True))
    if genre := genre_of(document.id):
        # SpanBERT asks for a bare genre in place of an id.
        document = replace(document, genre=genre, id="" if document.id == genre else document.id)
    return with_extras(record, document, field) if dialect.is_general else document


def _recognised(record: Record) -> str:
    for name, dialect in DIALECTS.items():
        if dialect.matches(record):
            return name
    if "doc_key" in record.fields:
        return "e2e"  # with its tokens under another name, or with none: then spans count the key's
    raise record.error(
        f"no known JSON format has the fields {_listed(record)}",
        "write a new file with doc_key, sentences and clusters, as e2e-coref does",
    )


def _listed(record: Record) -> str:
    return ", ".join(repr(name[:30]) for name in list(record.fields)[:10]) or "(none)"
