"""Reading a file as a stream of blocks, so that only a few of its documents are in memory at once."""

import codecs
import io
import re
from collections.abc import Iterator

import numpy as np

from corefio.files.source import BLOCK_SIZE, HEAD_SIZE, MAX_FILE_SIZE, MAX_HELD_SIZE, MIB, Source

_STRAY_RETURN = re.compile(rb"\r(?=[ \t\n])")


def blocks(source: Source, boundary: str) -> Iterator[tuple[int, str]]:
    """Yield the text in blocks of about BLOCK_SIZE, each after the number of its first line.

    A block ends only before a line whose start matches the regular expression `boundary`, so a reader that
    gives the start of a document gets whole documents. Its line ends are Unix's.
    """
    return ((line, block.decode()) for line, block in utf8_blocks(source, boundary))


def utf8_blocks(source: Source, boundary: str) -> Iterator[tuple[int, bytes]]:
    """Yield the same blocks as valid UTF-8, for the reader of a table, which decodes only some cells."""
    line, lines, tabs, held = 1, 0, 0, io.BytesIO()
    for piece, starts_block in _pieces(source, boundary):
        if starts_block:
            yield line, held.getvalue()
            line, lines, tabs, held = line + lines, 0, 0, io.BytesIO()
        held.write(piece)
        codes = np.frombuffer(piece, np.uint8)  # numpy counts five times as fast as `bytes.count`
        lines += int(np.count_nonzero(codes == ord("\n")))
        tabs += int(np.count_nonzero(codes == ord("\t")))
        source.check_shape(lines, tabs, line)
        if held.tell() > MAX_HELD_SIZE:
            cause = f"a document is larger than the limit of {MAX_HELD_SIZE // MIB} MiB"
            raise source.error(cause, "split it into several documents", line)
    yield line, held.getvalue()


def _pieces(source: Source, boundary: str) -> Iterator[tuple[bytes, bool]]:
    """Yield the text in pieces of up to about BLOCK_SIZE, each with whether a new block starts with it."""
    source.check_size(MAX_FILE_SIZE)
    last_boundary = re.compile(rf"(?s:.*)\n(?={boundary})".encode())
    decoder = codecs.getincrementaldecoder("utf-8")()
    with source.open() as file:
        while piece := file.read(BLOCK_SIZE):
            is_last = len(piece) < BLOCK_SIZE
            if piece.endswith(b"\r"):  # What follows it shows whether it ends a line.
                piece += file.readline(HEAD_SIZE)
            decoder.decode(piece)  # This only checks the encoding.
            if b"\r" in piece:
                piece = _with_unix_line_ends(piece)
            if not is_last and (cut := last_boundary.match(piece)):
                yield piece[: cut.end()], False
                yield piece[cut.end() :], True
            else:
                yield piece, False
        decoder.decode(b"", final=True)


def _with_unix_line_ends(text: bytes) -> bytes:
    """Return the text with no carriage returns. One that is stuck to the end of a cell ends no line."""
    text = text.replace(b"\r\n", b"\n")
    if b"\r" in text and b"\n" in text:
        text = _STRAY_RETURN.sub(b"", text)
    return text.replace(b"\r", b"\n")
