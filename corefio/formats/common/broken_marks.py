"""When a broken mark in running text is reported."""

from dataclasses import replace

from corefio.document import Document
from corefio.files.source import Source


def checked(document: Document, source: Source) -> Document:
    """Report the document's broken marks now, unless it is a response that may yet be repaired."""
    if not document.faults or (source.role == "response" and source.faults is None):
        return document
    for fault in document.faults:
        source.fault(fault.cause, fault.fix, fault.line, fault.document)
    return replace(document, faults=())
