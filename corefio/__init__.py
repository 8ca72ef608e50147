"""The document model, and the file formats that are read into it and written from it."""

from typing import TYPE_CHECKING

from corefio.document import Document, Entity, Mention, Syntax, Text
from corefio.problems import InputError
from corefio.reading import read

__all__ = ["Document", "Entity", "InputError", "Mention", "Syntax", "Text", "read", "write"]

if TYPE_CHECKING:
    from corefio.writing import write
else:

    def __getattr__(name: str) -> object:
        """Import `write` when it is first used, so that scoring does not pay for the writers."""
        if name != "write":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from corefio.writing import write

        return write
