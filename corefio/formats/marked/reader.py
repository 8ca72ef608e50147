"""Reading marked-up answers from a text file, which holds one, or from JSON lines.

    {"id": "story", "answer": "[Emma]_1 loved [[her]_1 father]_2."}

A text file's name is its document's id. The JSON reader finds the records, and hands over each that has an
`answer`.
"""

import re
from collections.abc import Iterator

from corefio.document import Document, Origin
from corefio.files.source import Source
from corefio.formats.common.broken_marks import checked
from corefio.formats.crac import reader as crac
from corefio.formats.json import reader as json_reader
from corefio.formats.json.records import Record
from corefio.formats.marked.answer import document_of, only_lists_strings, without_reasoning
from corefio.formats.marked.marks import has_marks

_MUC = re.compile(r"<DOC[\s>]|<coref\s[^<>]*\b(?:ref|min)\s*=", re.IGNORECASE)
_MUC_TAG = re.compile(r"<COREF\s[^<>]*+")
_CHAT = re.compile(r"^```|\A\s*+[^|\n]++(?<=\w:)$", re.MULTILINE)  # a fence, or "Here is the text:"


def recognises(source: Source) -> bool:
    """Return whether the file has marks near its start, or may be an answer that lacks them."""
    head = source.head
    if _is_muc(head):
        return False
    if without_reasoning(head) != head:
        return True
    if crac.has_marks(head):
        # CRAC's own files have a document on each line, and nothing else.
        return _CHAT.search(head) is not None
    if has_marks(head) or only_lists_strings(head):
        return True
    return source.ends_in(".txt", ".md") and source.role == "response" and not source.alone


def _is_muc(head: str) -> bool:
    """Return whether the text has MUC's tags. Without links, those differ from marks by never repeating."""
    tags = _MUC_TAG.findall(head)
    return _MUC.search(head) is not None or 0 < len(tags) == len(set(tags))


def read(source: Source) -> Iterator[Document]:
    """Yield the answer that a text file holds, or those of a JSON file."""
    if json_reader.recognises(source):
        yield from json_reader.read(source)
    else:
        yield checked(document_of(source.text(), source.stem, Origin(source.name)), source)


def from_record(record: Record) -> Document:
    """Return the document of a JSON record that has the field `answer`."""
    document = document_of(record.fields["answer"], record.id, Origin(record.source.name, record.line))
    return checked(document, record.source)
