"""Writing a file whole or not at all, and never over an input."""

import glob
import gzip
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from corefio.errors import InputError
from corefio.reading import owner_of

PathLike = str | os.PathLike[str]
STANDARD_STREAM = "-"


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """A temporary path, whose content goes to `path` if the block ends well. `-` is standard output."""
    target = Path(os.path.realpath(path))  # a link stays a link
    try:
        to_stdout = os.fspath(path) == STANDARD_STREAM
        is_stream = to_stdout or (os.path.exists(path) and not os.path.isfile(path))
        if not is_stream:
            target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".writing-", dir=None if is_stream else target.parent) as folder:
            temporary = Path(folder, target.name or "output")
            yield temporary
            if to_stdout:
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
        fix = "name a file in a folder that you can write to"
        raise InputError(f"cannot be written: {error.strerror}", fix, os.fspath(path)) from error


def write_text(path: PathLike, text: str | Iterable[str]) -> None:
    """Write UTF-8, given whole or in pieces, and gzipped if the name ends in .gz."""
    opener = gzip.open if os.fspath(path).endswith(".gz") else open
    with replacing(path) as temporary, opener(temporary, "wt", encoding="utf-8", newline="\n") as file:
        file.writelines([text] if isinstance(text, str) else text)


def check_apart(output: PathLike, *inputs: PathLike) -> None:
    """Refuse an output that is an input under any name, or that lies in an input folder."""
    if os.fspath(output) == STANDARD_STREAM:
        return
    target = Path(os.path.realpath(output))
    written = {_identity(place) for place in (target, *target.parents)} - {None}
    for path in filter(os.fspath, inputs):
        places = [0] if os.fspath(path) == STANDARD_STREAM else _read_with(Path(path))
        if not written.isdisjoint(map(_identity, places)):
            cause = f"writing here would change the input, {os.fspath(path)}"
            raise InputError(
                cause, "choose another output, outside the input's folder if it is one", os.fspath(output)
            )


def _read_with(path: Path) -> list[Path]:
    """The path, and what is read along with it: a folder's files, or a stand-off file's companion."""
    if os.path.isdir(path):
        return [path, *path.rglob("*")]
    main = owner_of(path) or path
    beside = main.parent.glob(f"{glob.escape(main.name.partition('.')[0])}.*")
    return [path, main, *(file for file in beside if owner_of(file) == main)]


def _identity(place: PathLike | int) -> tuple[int, int] | None:
    try:
        status = os.stat(place)
    except OSError:
        return None
    return status.st_dev, status.st_ino
