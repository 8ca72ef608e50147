"""Writing a file whole or not at all, and never over an input."""

import errno
import glob
import gzip
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from corefio.files.paths import STANDARD_STREAM as STANDARD_STREAM
from corefio.files.paths import PathLike as PathLike
from corefio.files.paths import owner_of
from corefio.files.source import GZIP_ENDINGS
from corefio.inert import without_controls
from corefio.problems import InputError

_STDIN_DESCRIPTOR = 0
UNFINISHED = ".writing-"
"""The name of a temporary folder that holds a file while it is written starts with this."""


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Give a temporary path to write to, whose content replaces `path` if the block ends without an error.

    The path "-" means standard output.
    """
    target = Path(os.path.realpath(path))  # Writing to a link's target leaves the link in place.
    is_stream = _is_stream(path)
    try:
        if not is_stream:
            target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=UNFINISHED, dir=None if is_stream else target.parent) as folder:
            temporary = Path(folder, target.name or "output")
            yield temporary
            if os.fspath(path) == STANDARD_STREAM and sys.stdout.isatty():
                sys.stdout.write(without_controls(temporary.read_text(encoding="utf-8", errors="replace")))
            elif os.fspath(path) == STANDARD_STREAM:
                sys.stdout.buffer.write(temporary.read_bytes())
            elif is_stream:
                Path(path).write_bytes(temporary.read_bytes())
            else:
                if target.exists():
                    shutil.copymode(target, temporary)
                temporary.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _unwritable(path, error.errno) from error


def check_writable(path: PathLike) -> None:
    """Raise an InputError if `replacing` is sure to fail on the path, so that no long work is wasted."""
    target = Path(os.path.realpath(path))
    folder = next(filter(os.path.exists, target.parents), target)
    if os.path.isdir(target):
        raise _unwritable(path, errno.EISDIR)
    if not os.path.isdir(folder):
        raise _unwritable(path, errno.ENOTDIR)
    if not (_is_stream(path) or os.access(folder, os.W_OK)):
        raise _unwritable(path, errno.EACCES)


def _is_stream(path: PathLike) -> bool:
    """Return whether the path is standard output, a pipe or a device, none of which can be replaced."""
    return os.fspath(path) == STANDARD_STREAM or (os.path.exists(path) and not os.path.isfile(path))


def _unwritable(path: PathLike, code: int | None) -> InputError:
    is_full = code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    fix = (
        "free some space, or write elsewhere" if is_full else "name a file in a folder that you can write to"
    )
    return InputError(f"cannot be written: {os.strerror(code or errno.EIO)}", fix, os.fspath(path))


def write_text(path: PathLike, text: str | Iterable[str]) -> None:
    """Write a text, given whole or in pieces, as UTF-8. It is gzipped if the name ends in .gz."""
    opener = gzip.open if os.fspath(path).endswith(GZIP_ENDINGS) else open
    with replacing(path) as temporary, opener(temporary, "wt", encoding="utf-8", newline="\n") as file:
        file.writelines([text] if isinstance(text, str) else text)


def check_not_an_input(output: PathLike, *inputs: PathLike) -> None:
    """Refuse an output that is an input under any name, or that lies in an input folder."""
    if os.fspath(output) == STANDARD_STREAM:
        return
    target = Path(os.path.realpath(output))
    written = {_identity(place) for place in (target, *target.parents)} - {None}
    for path in filter(os.fspath, inputs):
        places = [_STDIN_DESCRIPTOR] if os.fspath(path) == STANDARD_STREAM else _read_with(Path(path))
        if not written.isdisjoint(map(_identity, places)):
            cause = f"writing here would change the input, {os.fspath(path)}"
            raise InputError(
                cause, "choose another output, outside the input's folder if it is one", os.fspath(output)
            )


def _read_with(path: Path) -> list[Path]:
    """Return the path and what is read along with it: a folder's files, or a stand-off file's companions."""
    if os.path.isdir(path):
        return [path, *path.rglob("*")]
    main = owner_of(path) or path
    beside = main.parent.glob(f"{glob.escape(main.name.partition('.')[0])}.*")
    return [path, main, *(file for file in beside if owner_of(file) == main)]


def _identity(place: PathLike | int) -> tuple[int, int] | None:
    """Return the device and inode, which all the names of one file share, or None if there is no file."""
    try:
        status = os.stat(place)
    except OSError:
        return None
    return status.st_dev, status.st_ino
