"""The document model, and the file formats that read into it and write from it."""

from corefio.document import Document, Entity, Mention, Syntax, Text
from corefio.problems import InputError
from corefio.reading import read

__all__ = ["Document", "Entity", "InputError", "Mention", "Syntax", "Text", "read"]
