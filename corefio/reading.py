"""Reading documents from a file, a gzipped file, a folder, a zip archive or standard input."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path

from corefio.document import Document
from corefio.files.copies import have_same_content, possible_originals, share_text
from corefio.files.paths import STANDARD_STREAM, files_at
from corefio.files.paths import PathLike as PathLike
from corefio.files.paths import files_in as files_in
from corefio.files.source import Role, Source, as_unicode, stem_of
from corefio.formats import FORMATS, Format, format_named, recognise
from corefio.problems import InputError


def read(path: PathLike, format: str | None = None, role: Role = "key") -> list[Document]:
    """Read all the documents in a file or folder. `harness.read` does so too, and also takes a corpus."""
    return list(stream(path, format, role))


def stream(
    path: PathLike, format: str | None = None, role: Role = "key", faults: list[InputError] | None = None
) -> Iterator[Document]:
    """Yield the documents that `read` would return, one at a time, so that few are in memory at once.

    If a list is given as `faults`, errors are added to it and reading goes on wherever it can.
    """
    with open_datasets(path, format, role, faults) as datasets:
        for documents in datasets.values():
            yield from documents


@contextmanager
def open_datasets(
    path: PathLike, format: str | None = None, role: Role = "key", faults: list[InputError] | None = None
) -> Iterator[dict[str, Iterator[Document]]]:
    """Give the documents of each file at `path`, under its dataset's name or, for a response, its path.

    The files are read as the documents are asked for, in any order, and only until the block ends.
    """
    named = format_named(format) if format else None

    def documents(source: Source, dataset: str) -> Iterator[Document]:
        unread.remove(source.path)
        try:
            for document in documents_in(replace(source, is_last=not unread), named):
                yield replace(document, dataset=dataset)
        except InputError as error:
            if faults is None:
                raise
            faults.append(error)

    with _open_sources(path, role, faults, named) as found:
        unread = {source.path for source in found}
        datasets = dataset_names([source.name for source in found])
        groups = defaultdict(list)
        for source, dataset in zip(found, datasets, strict=True):
            groups[dataset if role == "key" else source.name].append(documents(source, dataset))
        yield {name: chain.from_iterable(files) for name, files in groups.items()}


def dataset_names(files: Sequence[str]) -> list[str]:
    """Return each file's name without its extension, after its folders if another folder has that name too.

    >>> dataset_names(["gold/en.conllu", "gold/es.conllu"]), dataset_names(["en/dev.conll", "es/dev.conll"])
    (['en', 'es'], ['en/dev', 'es/dev'])
    """
    stems = list(map(stem_of, files))
    folders = list(map(os.path.dirname, files))
    if len(set(stems)) == len(set(zip(folders, stems, strict=True))):
        return stems
    top = os.path.commonpath(folders)
    return [
        Path(folder, stem).relative_to(top).as_posix() for folder, stem in zip(folders, stems, strict=True)
    ]


def sources(
    path: PathLike, role: Role = "key", faults: list[InputError] | None = None, named: Format | None = None
) -> Iterator[Source]:
    """Yield each file at `path` that is not a copy of another, ready to be read.

    A source that comes from a pipe can be read only until the next one is asked for.
    """
    with _open_sources(path, role, faults, named) as found:
        yield from found


@contextmanager
def _open_sources(
    path: PathLike, role: Role, faults: list[InputError] | None, named: Format | None
) -> Iterator[list[Source]]:
    with _files(os.fspath(path)) as files:
        seen: set[str] = set()
        found = {file: Source(file, as_unicode(name), role, faults, seen) for file, name in files}
        kept = [source for source in found.values() if not _is_copy(source, found, named)]
        yield [replace(source, alone=len(kept) == 1, is_last=source is kept[-1]) for source in kept]


def is_archive(path: PathLike) -> bool:
    """Return whether the path names a zip archive, which stands for the folder that it holds."""
    return os.fspath(path).lower().endswith(".zip") and not os.path.isdir(path)


def _files(path: str) -> AbstractContextManager[list[tuple[Path, str]]]:
    if not is_archive(path):
        return files_at(path)
    from corefio.files.archives import files_in_archive  # slow to import, and seldom needed

    return files_in_archive(path)


def _is_copy(source: Source, folder: Mapping[Path, Source], named: Format | None) -> bool:
    """Return whether a file named like a copy of another really is one. A changed copy is a fault."""
    if len(folder) == 1:
        return False
    paths = (source.path.parent / name for name in possible_originals(source.path.name))
    original = next((folder[path] for path in paths if path in folder), None)
    if original is None:
        return False
    try:
        copied, documents = _preview(source, named), _preview(original, named)
    except InputError:
        return False
    copied_ids = {document.id for document in copied} - {"", source.stem}
    if copied_ids and copied_ids.isdisjoint(document.id for document in documents):
        return False
    if have_same_content(copied, documents):
        return True
    if not share_text(copied, documents):
        return False
    cause = f"this looks like a copy of {original.path.name}, but the two differ"
    source.fault(cause, "move one of them out of the folder")
    return True


def _preview(source: Source, named: Format | None) -> list[Document]:
    """Return a file's documents, and leave its faults to be reported when it is read in earnest."""
    return list(documents_in(replace(source, faults=[], seen=set(), is_last=False), named))


def check_has_mentions(has_mentions: bool, path: PathLike) -> None:
    """Refuse the key at `path` if none of its documents has a mention, since every response would score 0."""
    if not has_mentions:
        raise InputError(
            "the key has no mentions, as in a blind test file, so every response would score 0",
            "give the file with the gold annotation first, and the response second",
            "stdin" if path == STANDARD_STREAM else os.fspath(path),
        )


def check_stdin_once(*inputs: object) -> None:
    """Raise an InputError if more than one of the inputs is "-", which means standard input."""
    paths = [os.fspath(given) for given in inputs if isinstance(given, str | os.PathLike)]
    if paths.count(STANDARD_STREAM) > 1:
        raise InputError("standard input can be read only once", "give the others as files")


def documents_in(source: Source, named: Format | None = None) -> Iterator[Document]:
    """Yield the documents of one file, in the named format or else the one that it is recognised as."""
    # brat leaves an empty .ann for a text with no mentions, so recognition comes first.
    if not source.head.strip() and recognise(source) is None:
        raise source.error("the file is empty", "check the program that wrote it")
    chosen = named or recognise(source)
    if chosen is None:
        fix = f"name its format ({', '.join(FORMATS)})"
        start = source.head.lstrip().partition("\n")[0][:40]
        cause = f"the format is not recognised: the file starts {start!r}"
        raise source.error(cause, fix if source.alone else f"move it away, or {fix}")
    earlier_faults = len(source.faults or ())
    found = False
    for document in chosen.read(source):
        found = True
        if document.origin.format is None:
            document = replace(document, origin=document.origin._replace(format=chosen.name))
        yield document
    if not found and len(source.faults or ()) == earlier_faults:
        raise source.error(f"read as {chosen.name}, the file is empty of documents", "check what wrote it")
