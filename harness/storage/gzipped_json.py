"""Reading and writing gzipped JSON, the form of stored runs, model files and cache entries."""

import gzip
import io
import zlib
from pathlib import Path
from typing import Any

import msgspec

_GZIP_MAGIC = b"\x1f\x8b"


class UnreadableFile(Exception):
    """A file is missing or damaged, or holds another kind of data. The message says which."""


def write_gzipped_json(path: Path, content: Any, *, level: int = 3) -> None:
    """Write the content at a compression level from 1 to 9. Equal content gives equal bytes."""
    encoded = msgspec.json.encode(content, enc_hook=list)  # a lazy column is written as a list
    path.write_bytes(gzip.compress(encoded, compresslevel=level, mtime=0))


def read_gzipped_json(path: Path, kind: Any, *, max_size: int | None = None) -> Any:
    """Return a file's content as the type `kind`. A file that somebody has unpacked is read too.

    `max_size` limits the unpacked bytes, for a file that may come from a stranger.

    Raises:
        UnreadableFile: If the file cannot be read as that type.
    """
    try:
        with path.open("rb") as file:
            stream: io.BufferedIOBase = file
            if file.peek(2).startswith(_GZIP_MAGIC):
                stream = gzip.GzipFile(fileobj=file)
            encoded = stream.read() if max_size is None else stream.read(max_size + 1)
        if max_size is not None and len(encoded) > max_size:
            raise UnreadableFile(f"it holds more than the limit of {max_size:,} bytes")
        return msgspec.json.decode(encoded, type=kind)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UnreadableFile(f"its compression is damaged: {error}") from error
    except OSError as error:
        raise UnreadableFile(f"it cannot be read: {error.strerror}") from error
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UnreadableFile(str(error)) from error
