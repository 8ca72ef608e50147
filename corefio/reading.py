"""Reading documents from a file, a gzipped file, a folder or standard input."""

import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

from corefio.document import Document
from corefio.files.copies import have_same_content, possible_originals, share_text, without_backups
from corefio.files.source import BLOCK_SIZE, MAX_FILE_SIZE, MIB, Role, Source, as_unicode
from corefio.formats import FORMATS, Format, format_named, recognise
from corefio.problems import InputError

PathLike = str | os.PathLike[str]

_BELONGS_TO = {
    ".txt": (".ann", ".entities", ".txt.json"),
    ".sgm": (".apf.xml",),
    **dict.fromkeys((".tokens", ".quotes", ".supersense", ".book", ".book.html"), (".entities",)),
}
"""A file with such an ending is part of the document in the file beside it with one of those."""
_HIDDEN = re.compile(r"\..*|__MACOSX|__pycache__")
_NOT_DATA = re.compile(
    r"(?:readme|licen[cs]e)(?:\.(?:md|txt|rst))?|(?:annotation|visual|tools|kb_shortcuts)\.conf"
    r"|thumbs\.db|desktop\.ini",
    re.IGNORECASE,
)


def read(path: PathLike, format: str | None = None, role: Role = "key") -> list[Document]:
    """All documents at `path`. The format is recognised by content unless it is named."""
    return list(stream(path, format, role))


def stream(
    path: PathLike, format: str | None = None, role: Role = "key", faults: list[InputError] | None = None
) -> Iterator[Document]:
    """The documents at `path`, one at a time. If `faults` is given, it collects those of every file."""
    named = format_named(format) if format else None
    for source in sources(path, role, faults, named):
        try:
            yield from documents_in(source, named)
        except InputError as error:
            if faults is None:
                raise
            faults.append(error)


def sources(
    path: PathLike, role: Role = "key", faults: list[InputError] | None = None, named: Format | None = None
) -> Iterator[Source]:
    """Each file at `path`, less copies. One from a pipe can be read only until the next is asked for."""
    with _files(os.fspath(path)) as files:
        seen: set[str] = set()
        found = {file: Source(file, as_unicode(name), role, faults, seen) for file, name in files}
        kept = [source for source in found.values() if not _is_copy(source, found, named)]
        for source in kept:
            yield replace(source, alone=len(kept) == 1, is_last=source is kept[-1])


def _is_copy(source: Source, folder: Mapping[Path, Source], named: Format | None) -> bool:
    """Whether it repeats the file that its name points to. A copy that was changed is a fault."""
    paths = (source.path.parent / name for name in possible_originals(source.path.name))
    original = next((folder[path] for path in paths if path in folder), None)
    if original is None:
        return False
    # Their faults are reported when they are read in earnest.
    try:
        copied, documents = (
            list(documents_in(replace(file, faults=[], seen=set(), is_last=False), named))
            for file in (source, original)
        )
    except InputError:
        return False
    own_ids = {document.id for document in copied} - {"", source.stem}
    if own_ids and own_ids.isdisjoint(document.id for document in documents):
        return False
    if have_same_content(copied, documents):
        return True
    if not share_text(copied, documents):
        return False
    cause = f"this looks like a copy of {original.path.name}, but the two differ"
    source.fault(cause, "move one of them out of the folder")
    return True


def stream_key(path: PathLike, format: str | None = None) -> Iterator[Document]:
    """The documents of a key to score against.

    Raises:
        InputError: After the last document, if none has a mention. Every response would score 0.
    """
    has_mentions = False
    for document in stream(path, format):
        has_mentions = has_mentions or any(document.entities)
        yield document
    if not has_mentions:
        raise InputError(
            "the key has no mentions, as in a blind test file, so every response would score 0",
            "give the file with the gold annotation first, and the response second",
            "stdin" if path == "-" else os.fspath(path),
        )


def check_stdin_once(*inputs: object) -> None:
    if [os.fspath(given) for given in inputs if isinstance(given, str | os.PathLike)].count("-") > 1:
        raise InputError("standard input can be read only once", "give the others as files")


def files_in(folder: Path) -> list[Path]:
    """The files that hold documents, at any depth, less backups and those read along with another."""
    files, visited = [], set()
    for parent, folders, names in os.walk(folder, onerror=_refuse_folder, followlinks=True):
        if (real := os.path.realpath(parent)) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not _HIDDEN.fullmatch(name))
        files += [
            Path(parent, name)
            for name in without_backups(names)
            if not (_HIDDEN.fullmatch(name) or _NOT_DATA.fullmatch(name))
        ]
    return sorted(file for file in files if owner_of(file) is None)


def _refuse_folder(error: OSError) -> None:
    raise InputError(f"cannot be read: {error.strerror}", "check the permissions", error.filename)


def owner_of(file: Path) -> Path | None:
    """The file beside this one that it is a companion of, if any."""
    name = file.name.removesuffix(".gz")
    owners = (
        file.with_name(name[: -len(ending)] + other + compressed)
        for ending, others in _BELONGS_TO.items()
        if name.lower().endswith(ending)
        for other in others
        for compressed in ("", ".gz")
    )
    return next(filter(os.path.isfile, owners), None)


@contextmanager
def _files(path: str) -> Iterator[list[tuple[Path, str]]]:
    """Each file to read, with what messages call it."""
    if not path:
        raise InputError("the path is empty", "give a file, a folder, or - for standard input")
    if path == "-" or (os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)):
        name = "stdin" if path == "-" else path
        with _spooled(path, name) as copy:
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
def _spooled(path: str, name: str) -> Iterator[Path]:
    """A pipe can be read only once, and recognising a format takes a first look."""
    from tempfile import TemporaryDirectory  # slow to import, and seldom needed

    with TemporaryDirectory() as folder:
        copy = Path(folder, Path(name).name)
        try:
            with (
                nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as pipe,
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


def documents_in(source: Source, named: Format | None = None) -> Iterator[Document]:
    """The documents of one file, in the named format or the one that it is recognised as."""
    # brat leaves an empty .ann for a text with no mentions, so recognition comes first.
    if not source.head.strip() and recognise(source) is None:
        raise source.error("the file is empty", "check the program that wrote it")
    chosen = named or recognise(source)
    if chosen is None:
        fix = f"name its format ({', '.join(FORMATS)})"
        start = source.head.lstrip().partition("\n")[0][:40]
        cause = f"the format is not recognised: the file starts {start!r}"
        raise source.error(cause, fix if source.alone else f"move it away, or {fix}")
    earlier_faults, found = len(source.faults or ()), False
    for document in chosen.read(source):
        found = True
        if document.origin.format is None:
            document = replace(document, origin=document.origin._replace(format=chosen.name))
        yield document
    if not found and len(source.faults or ()) == earlier_faults:
        raise source.error(f"read as {chosen.name}, the file is empty of documents", "check what wrote it")
