"""Trained models, kept as JSON under a key of all that they depend on."""

import gzip
import os
import re
import sys
import time
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from corefio import InputError
from corefio.files.output import replacing
from harness.loading.source_files import our_source_files
from harness.storage.folders import cache_name, home, prepared_folder

MAX_SIZE = 2**30
"""In bytes. Past it, the models that have been unused for longest go."""
_LIBRARIES = ("lightgbm", "nltk", "numpy", "scikit-learn", "scipy")
_DIGEST = re.compile(rb"[0-9a-f]{64}")
_STARTED = time.time()


class CacheEntry:
    """The place of one model: of a class, with these settings, trained on data with this digest."""

    def __init__(self, path: str, settings: Mapping[str, Any], data: str) -> None:
        self._sources = our_source_files("corefio", "harness.scorers", "harness.systems")
        code = digest_of(file.read_bytes() for file in self._sources)
        self._key = digest_of([repr((path, sorted(settings.items()), data, code, _versions())).encode()])
        self._folder = cache_name("models")
        self._file = home() / self._folder / f"{self._key}.gz"

    def load(self) -> bytes | None:
        """None if there is no model here, or a damaged one."""
        try:
            seal, _, state = gzip.decompress(self._file.read_bytes()).partition(b"\n")
        except (OSError, EOFError, zlib.error):
            return None
        with suppress(OSError):
            os.utime(self._file)
        return state if seal == self._seal(state) else None

    def save(self, state: bytes) -> None:
        """A cache that cannot be written only costs time."""
        with suppress(OSError, InputError):
            # After an edit, the code that this process runs may not be the code in the key.
            if all(not _STARTED < file.stat().st_mtime <= time.time() for file in self._sources):
                folder = prepared_folder(self._folder)
                with replacing(self._file) as temporary:
                    entry = self._seal(state) + b"\n" + state
                    temporary.write_bytes(gzip.compress(entry, compresslevel=1))
                _prune(folder)

    def _seal(self, state: bytes) -> bytes:
        """The entry's first line, which ties its content to its key."""
        return digest_of([self._key.encode(), state]).encode()


def digest_of(pieces: Iterable[bytes]) -> str:
    return sha256(b"".join(sha256(piece).digest() for piece in pieces)).hexdigest()


@cache
def _versions() -> list[str]:
    found = [sys.version]
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):
            found.append(version(library))
    return found


def _is_entry(file: Path) -> bool:
    """Return whether a file is named and sealed as a slot's is. The user may keep models here too."""
    if not _DIGEST.fullmatch(os.fsencode(file.stem)):
        return False
    try:
        with gzip.open(file) as content:
            return bool(_DIGEST.fullmatch(content.readline(100).removesuffix(b"\n")))
    except (OSError, EOFError, zlib.error):
        return False


def _prune(folder: Path) -> None:
    size = 0
    for file in sorted(filter(_is_entry, folder.glob("*.gz")), key=os.path.getmtime, reverse=True):
        if (size := size + file.stat().st_size) > MAX_SIZE:
            file.unlink()
