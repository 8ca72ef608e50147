"""Finding the files that a path stands for, whether it is a file, a folder or a pipe.

Some formats keep one document in several files, such as brat's `a.ann` and `a.txt`. The file with the
annotation is then the owner, and the others are its companions, which its reader opens for itself.
"""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from corefio.files.copies import without_backups
from corefio.files.source import BLOCK_SIZE, MAX_FILE_SIZE, MIB, spellings, without_gz
from corefio.problems import InputError

PathLike = str | os.PathLike[str]

STANDARD_STREAM = "-"

# Each ending of a companion, with the endings that its owner can have.
_OWNER_ENDINGS = {
    ".txt": (".ann", ".entities", ".txt.json", ".txt.xml"),
    ".sgm": (".apf.xml",),
    **dict.fromkeys((".tokens", ".quotes", ".supersense", ".book", ".book.html"), (".entities",)),
    **dict.fromkeys((".parse", ".prop", ".name", ".sense", ".speaker", ".onf", ".parallel"), (".coref",)),
}
_NOT_DATA = (
    r"(?:readme|licen[cs]e)(?:\.(?:md|txt|rst))?|(?:annotation|visual|tools|kb_shortcuts)\.conf"
    r"|thumbs\.db|desktop\.ini"
)


def files_in(folder: Path) -> list[Path]:
    """Return the files that hold a folder's documents, at any depth, without backups and companions."""
    files = []
    visited = set()  # A link may lead back to a folder that was already read.
    for parent, folders, names in os.walk(folder, onerror=_refuse_folder, followlinks=True):
        real_path = os.path.realpath(parent)
        if real_path in visited:
            folders.clear()
            continue
        visited.add(real_path)
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        for name in without_backups(names):
            if not _is_hidden(name) and not re.fullmatch(_NOT_DATA, name, re.IGNORECASE):
                files.append(Path(parent, name))
    return sorted(file for file in files if owner_of(file) is None)


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "__pycache__")


def _refuse_folder(error: OSError) -> None:
    raise InputError(f"cannot be read: {error.strerror}", "check the permissions", error.filename)


def owner_of(file: Path) -> Path | None:
    """Return the file beside this one that it is a companion of, or None if there is none."""
    name = without_gz(file.name)
    for ending, owner_endings in _OWNER_ENDINGS.items():
        if not name.lower().endswith(ending):
            continue
        stem = name[: -len(ending)]
        for owner_ending in owner_endings:
            for spelling in spellings(owner_ending):
                if os.path.isfile(owner := file.with_name(stem + spelling)):
                    return owner
    return None


@contextmanager
def files_at(path: str) -> Iterator[list[tuple[Path, str]]]:
    """Give each file to read at `path`, with the name that messages call it by.

    A pipe is copied to a temporary file, which lasts until the block ends.
    """
    if not path:
        raise InputError("the path is empty", "give a file, a folder, or - for standard input")
    is_pipe = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
    if is_pipe or path == STANDARD_STREAM:
        name = "stdin" if path == STANDARD_STREAM else path
        with _copy_of_pipe(path, name) as copy:
            yield [(copy, name)]
        return
    files = files_in(Path(path)) if os.path.isdir(path) else [owner_of(Path(path)) or Path(path)]
    if not files:
        raise InputError("the folder is empty, or has no data file", "give the folder of the documents", path)
    for file in files:
        if os.path.exists(file) and not os.path.isfile(file):
            raise InputError("this is not an ordinary file", "move it out of the folder", str(file))
    yield [(file, str(file)) for file in files]


@contextmanager
def _copy_of_pipe(path: str, name: str) -> Iterator[Path]:
    """Give a temporary copy of a pipe, which cannot itself be read again after its format is recognised."""
    from tempfile import TemporaryDirectory  # slow to import, and seldom needed

    with TemporaryDirectory() as folder:
        copy = Path(folder, Path(name).name)
        try:
            with (
                nullcontext(sys.stdin.buffer) if path == STANDARD_STREAM else open(path, "rb") as pipe,
                copy.open("wb") as file,
            ):
                while piece := pipe.read(BLOCK_SIZE):
                    if file.tell() + len(piece) > MAX_FILE_SIZE:
                        cause = f"the input is larger than the limit of {MAX_FILE_SIZE // MIB} MiB"
                        raise InputError(cause, "split it into several files, and give their folder", name)
                    file.write(piece)
        except OSError as error:
            cause = f"cannot be copied to a temporary file: {error.strerror}"
            raise InputError(cause, "save it as a file, and give that", name) from error
        yield copy
