"""A key's files, read with their text so that other chains can be written into it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from corefio.document import Document
from corefio.files.blocks import blocks
from corefio.files.source import Source
from corefio.reading import PathLike, documents_in, sources


@dataclass(frozen=True)
class KeyText:
    """One document of a key, with the lines that it takes up in its file."""

    document: Document
    source: Source
    text: str
    """The text has Unix line ends and no byte order mark, since the official tools may not read others."""


def read_key_texts(paths: Iterable[PathLike], format: str) -> Iterator[KeyText]:
    """Yield the documents at these paths, each with its lines if its file is in `format`.

    The format must be one in which each document takes whole lines. Other documents get an empty text.
    """
    for path in paths:
        for source in sources(path):
            documents = list(documents_in(source))
            in_format = documents[0].origin.format == format
            texts = _texts(source, documents) if in_format else [""] * len(documents)
            for document, text in zip(documents, texts, strict=True):
                yield KeyText(document, source, text)


def _texts(source: Source, documents: list[Document]) -> list[str]:
    """Return the file's text, cut before each document but the first, so that no line is lost."""
    text = "".join(block for _, block in blocks(source, r"[^\n]"))
    text = text.replace("\n\ufeff#", "\n#")  # Files that were joined keep their byte order marks.
    lines = text.removesuffix("\n").split("\n")
    cuts = [(document.origin.line or 1) - 1 for document in documents[1:]]
    return ["\n".join(lines[start:stop]) for start, stop in zip([0, *cuts], [*cuts, None], strict=True)]
