"""Results that are slow to make, such as trained models and parses, kept on disk under HARNESS_HOME.

An entry's key is a digest of everything that the result depends on, so an entry is never out of date.
A cache that is damaged or cannot be written only costs time: the result is made again.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Generic, TypeVar

from corefio import InputError
from corefio.files.output import replacing
from harness.storage.folders import cache_name, prepared_folder
from harness.storage.gzipped_json import UnreadableFile, read_gzipped_json, write_gzipped_json
from harness.storage.home import home

T = TypeVar("T")


def digest_of(pieces: Iterable[bytes]) -> str:
    """Return a key that changes if any piece does, or if the pieces are cut elsewhere."""
    return sha256(b"".join(sha256(piece).digest() for piece in pieces)).hexdigest()


class Cache(Generic[T]):
    """A named folder of entries, each of which holds one value of the type `kind`, as gzipped JSON."""

    suffix = ".cached.json.gz"
    """This ending tells an entry from a file that the user keeps in the same folder."""

    def __init__(self, name: str, kind: type[T]) -> None:
        self._name = cache_name(name)
        self._kind = kind

    def load(self, key: str) -> T | None:
        """Return the value that was saved under a key, or None if it is absent or damaged."""
        file = home() / self._name / f"{key}{self.suffix}"
        try:
            value = self.read(file)
        except UnreadableFile:
            return None
        with suppress(OSError):
            os.utime(file)  # `prune` goes by the time of last use
        return value

    def save(self, key: str, value: T) -> None:
        """Keep a value under a key, if the folder can be written."""
        with suppress(OSError, InputError), replacing(self._folder / f"{key}{self.suffix}") as temporary:
            self.write(temporary, value)

    def prune(self, max_size: float) -> None:
        """Delete the entries that have been unused for longest, until the rest fit in so many bytes."""
        with suppress(OSError):
            size = 0
            for file in sorted(self._folder.glob(f"*{self.suffix}"), key=os.path.getmtime, reverse=True):
                size += file.stat().st_size
                if size > max_size:
                    file.unlink()

    def read(self, file: Path) -> T:
        """Return the value in an entry's file, or raise UnreadableFile. A subclass may use another format."""
        value: T = read_gzipped_json(file, self._kind)
        return value

    def write(self, file: Path, value: T) -> None:
        """Write the file that `read` reads."""
        write_gzipped_json(file, value, level=1)

    @cached_property
    def _folder(self) -> Path:
        return prepared_folder(self._name)
