"""Uploaded files, folders and zip archives are written to disk here, where the readers can open them."""

import shutil
import zlib
from collections.abc import Sequence
from io import BytesIO
from lzma import LZMAError
from pathlib import Path, PureWindowsPath
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from corefio import InputError
from corefio.reading import files_in

MIB = 2**20
MAX_UNPACKED_SIZE, MAX_FILES = 1024 * MIB, 20_000
"""These are the limits of one archive."""
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")


class Upload(NamedTuple):
    """A file from the browser. One that came in a folder has its path from there as its name."""

    name: str
    content: bytes

    @property
    def item(self) -> str:
        """The name of what the user chose: this file, or the folder that it came in."""
        return self.name.partition("/")[0]


def unpack(uploads: Sequence[Upload], folder: Path) -> dict[str, InputError]:
    """Write the uploads into a new folder, where an archive becomes a folder of the same name.

    Return the error of each item that is refused, of which nothing is left in the folder.
    """
    folder.mkdir()
    faults = {}
    for upload in uploads:
        try:
            _write(upload, folder)
        except InputError as error:
            faults[upload.item] = error
        except (OSError, ValueError) as error:
            cause = f"the upload cannot be saved: {getattr(error, 'strerror', error)}"
            faults[upload.item] = InputError(cause, "rename the file, or free some space", upload.name)
    for path in folder.iterdir():
        if path.name in faults and path.is_dir():
            shutil.rmtree(path)
    if not faults and not files_in(folder):
        cause = "this holds no annotation: READMEs, licences and hidden files are passed over"
        faults[uploads[0].item] = InputError(cause, "upload the files with the chains", uploads[0].item)
    return faults


def _write(upload: Upload, folder: Path) -> None:
    path = _place(upload.name, folder, upload.name)
    path.parent.mkdir(parents=True, exist_ok=True)
    if not upload.content.startswith(_ZIP_STARTS):
        path.write_bytes(upload.content)
        return
    try:
        with ZipFile(BytesIO(upload.content)) as archive:
            _extract(archive, path, upload.name)
    # zipfile raises a RuntimeError for a password, and for a method of compression that it lacks.
    except (BadZipFile, EOFError, LZMAError, RuntimeError, zlib.error) as error:
        cause = "the archive is damaged, has a password or is compressed in an unknown way"
        raise InputError(cause, "zip the files again, or upload their folder", upload.name) from error


def _extract(archive: ZipFile, folder: Path, name: str) -> None:
    """Write an archive's files. zipfile reads no more of one than its stated size, and makes no links."""
    members = [member for member in archive.infolist() if not member.is_dir()]
    fix = "use `harness score` on the unpacked folder"
    if len(members) > MAX_FILES:
        raise InputError(f"the archive has more than the limit of {MAX_FILES:,} files", fix, name)
    if sum(member.file_size for member in members) > MAX_UNPACKED_SIZE:
        cause = f"the archive unpacks to more than the limit of {MAX_UNPACKED_SIZE // MIB:,} MiB"
        raise InputError(cause, fix, name)
    for member in members:
        path = _place(member.filename, folder, name)
        if path.exists():
            raise InputError(f"the archive has {member.filename} twice", "zip the files again", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(member) as packed, path.open("wb") as file:
            shutil.copyfileobj(packed, file)
    if not folder.exists() or not files_in(folder):
        raise InputError("the archive holds no annotation", "zip the files with the chains", name)


def _place(name: str, folder: Path, upload: str) -> Path:
    """Return where a file of this name goes in the folder, and refuse a name that would leave it."""
    relative = PureWindowsPath(name)  # This takes either kind of slash for a separator.
    if relative.anchor or ".." in relative.parts or not relative.parts:
        cause = f"the path {name} leads out of the upload"
        raise InputError(cause, "zip the files again, from inside their folder", upload)
    return folder.joinpath(*relative.parts)
