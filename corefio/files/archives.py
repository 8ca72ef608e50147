"""Zip archives, in which shared tasks take their submissions. One is read and written as a folder is."""

import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from corefio.files.output import replacing
from corefio.files.paths import PathLike, files_in
from corefio.files.source import MAX_FILE_SIZE, MIB
from corefio.problems import InputError


@contextmanager
def files_in_archive(path: str) -> Iterator[list[tuple[Path, str]]]:
    """Give a temporary copy of each file to read in an archive, with the name that messages call it by."""
    with TemporaryDirectory() as folder:
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_FILE_SIZE:
                    cause = f"the archive holds more than the limit of {MAX_FILE_SIZE // MIB} MiB"
                    raise InputError(cause, "unpack it, and give its folder", path)
                archive.extractall(folder)
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
            cause = f"the archive cannot be unpacked ({error})"
            raise InputError(cause, "unpack it yourself, and give its folder", path) from error
        files = files_in(Path(folder))
        if not files:
            raise InputError("the archive has no data file", "pack the documents' files into it", path)
        yield [(file, os.path.join(path, file.relative_to(folder))) for file in files]


@contextmanager
def packing(path: PathLike) -> Iterator[Path]:
    """Give a temporary folder, whose files become the archive at `path` unless the block fails."""
    with TemporaryDirectory() as folder:
        yield Path(folder)
        with replacing(path) as temporary, zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in sorted(filter(Path.is_file, Path(folder).rglob("*"))):
                archive.write(file, file.relative_to(folder))
