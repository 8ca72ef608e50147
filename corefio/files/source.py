"""One input file as a format's reader sees it: its text, and the place where its faults are reported.

The text is decompressed and decoded here, within limits that keep a hostile file from using up the memory.
"""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal

from corefio.problems import InputError

Role = Literal["key", "response"]

MIB = 2**20
MAX_FILE_SIZE = 1024 * MIB
"""No file may be larger than this once it is decompressed."""
MAX_HELD_SIZE = 256 * MIB
"""This limits what must be in memory at once: a document, or a file in a format that does not stream."""
MAX_HELD_LINES = 10_000_000
"""This limits the lines in memory at once, since a blank line costs far more to index than its one byte."""
MAX_SPARE_TABS = 1_000_000
TABS_PER_LINE = 100
"""A text in memory may have this many tabs for each of its lines, and MAX_SPARE_TABS more."""
MAX_ELEMENTS = 10_000_000
"""This limits the elements of XML or SGML in a file, since each costs far more to parse than its bytes."""
MAX_FAULTS = 10_000
MAX_NESTING = 200
"""XML elements, JSON values and bracketed trees may be nested this deep."""
BLOCK_SIZE = MIB // 2
HEAD_SIZE = 64 * 1024
GZIP_ENDINGS = (".gz", ".GZ")
_GZIP_MAGIC = b"\x1f\x8b"


def as_unicode(file: str) -> str:
    """Return a file's name with U+FFFD for any byte that is not UTF-8, since JSON could not hold that."""
    return file.encode(errors="surrogateescape").decode(errors="replace")


def without_gz(file: str) -> str:
    """Return a file's name without a final .gz, in either case."""
    return file.rpartition(".")[0] if file.endswith(GZIP_ENDINGS) else file


def spellings(ending: str) -> list[str]:
    """Return the ways in which a file's ending, such as .txt, may be written: in any case, and gzipped."""
    return [spelt + gz for gz in ("", *GZIP_ENDINGS) for spelt in (ending, ending.upper(), ending.title())]


@lru_cache
def stem_of(file: str) -> str:
    """Return a file's name without its extension, which is the id of a document that has no other."""
    return as_unicode(Path(without_gz(file)).stem)


@dataclass(frozen=True)
class Source:
    """A file that is being read.

    Attributes:
        path: Where the file is.
        name: What messages call the file, such as "stdin".
        role: Whether the gold chains or the predicted ones are read, if the file holds both.
        faults: A list in which faults are collected while reading goes on, or None to raise the first.
        seen: A set that a folder's files share, in which a reader notes whatever they must agree on.
        alone: Whether the file is the whole input, rather than one file of a folder.
        is_last: Whether no file follows this one, so that `seen` describes the whole input.
        as_scorer_pl: Whether the faults that scorer.pl passes over in CoNLL-2012 are only warned of.
    """

    path: Path
    name: str
    role: Role = "key"
    faults: list[InputError] | None = None
    seen: set[str] = field(default_factory=set, compare=False)
    alone: bool = True
    is_last: bool = True
    as_scorer_pl: bool = False

    @property
    def stem(self) -> str:
        return stem_of(self.path.name)

    def ends_in(self, *extensions: str) -> bool:
        """Return whether the file has one of these extensions, in any letter case, and perhaps gzipped."""
        return without_gz(self.name).lower().endswith(extensions)

    def error(self, cause: str, fix: str, line: int | None = None, document: str | None = None) -> InputError:
        """Return an InputError that points to this file."""
        return InputError(cause, fix, self.name, line, document)

    def fault(self, cause: str, fix: str, line: int | None = None, document: str | None = None) -> None:
        """Report a fault that the reader can step over."""
        if self.faults is None:
            raise self.error(cause, fix, line, document)
        if len(self.faults) >= MAX_FAULTS:
            cause = f"there are more than {MAX_FAULTS:,} faults, so reading stopped here"
            raise self.error(cause, "mend those before this line, and check again", line)
        self.faults.append(self.error(cause, fix, line, document))

    @cached_property
    def head(self) -> str:
        """The start of the text, by which a format is recognised."""
        return self._decoded(HEAD_SIZE)

    def text(self, *, keep_line_ends: bool = False) -> str:
        """Return the whole text, with Unix line ends unless the file's own are to be kept."""
        self.check_size(MAX_HELD_SIZE)
        text = self._decoded(newline="" if keep_line_ends else None)
        self.check_shape(text.count("\n"), text.count("\t"), 1)
        if (tags := text.count("<")) > MAX_ELEMENTS and tags - text.count("</") > MAX_ELEMENTS:
            cause = f"the file has more than the limit of {MAX_ELEMENTS:,} elements"
            raise self.error(cause, "split it into several files, and give their folder")
        return text

    def _decoded(self, size: int = -1, newline: str | None = None) -> str:
        with self.open() as file, io.TextIOWrapper(file, "utf-8", newline=newline) as text:
            return text.read(size)

    def check_shape(self, lines: int, tabs: int, first_line: int) -> None:
        """Refuse a text with so many lines or tabs that indexing them would use up the memory."""
        if lines > MAX_HELD_LINES:
            cause = f"the text that starts here runs past the limit of {MAX_HELD_LINES:,} lines"
            raise self.error(cause, "shorten any runs of blank lines, or split it into documents", first_line)
        if tabs > TABS_PER_LINE * lines + MAX_SPARE_TABS:
            cause = f"the text that starts here runs far past the limit of {TABS_PER_LINE} tabs to a line"
            raise self.error(cause, "remove any runs of tabs, and end each row with a line break", first_line)

    def check_size(self, limit: int) -> None:
        """Refuse a file that has more bytes than this once it is decompressed."""
        with self._as_input_errors():
            if self._compressed:
                with gzip.open(self.path) as file:
                    size = file.seek(limit + 1)  # decompresses in constant memory
            else:
                size = self.path.stat().st_size
        if size > limit:
            raise self.error(
                f"the text is larger than the limit of {limit // MIB} MiB",
                "split it into several files, and give their folder",
            )

    @cached_property
    def _compressed(self) -> bool:
        with self.path.open("rb") as file:
            return file.read(2) == _GZIP_MAGIC

    @cached_property
    def has_byte_order_mark(self) -> bool:
        """Whether the text starts with the mark that Windows' editors add. It is never read as text."""
        with self._open_whole() as file:
            return file.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader | gzip.GzipFile]:
        """Give the file's bytes, decompressed and without a byte order mark."""
        with self._open_whole() as file:
            file.seek(len(codecs.BOM_UTF8) if self.has_byte_order_mark else 0)
            yield file

    @contextmanager
    def _open_whole(self) -> Iterator[io.BufferedReader | gzip.GzipFile]:
        with self._as_input_errors(), (gzip.open if self._compressed else open)(self.path, "rb") as file:
            yield file

    @contextmanager
    def _as_input_errors(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError as error:
            raise self.error("the file is not UTF-8 text", "save it with the encoding UTF-8") from error
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise self.error(f"the gzip data is damaged ({error})", "compress or copy it again") from error
        except OSError as error:
            raise self.error(f"cannot be read: {error.strerror}", "check the path and permissions") from error
