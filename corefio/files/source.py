"""One input file: its text, within the size limits, and the place where its faults are reported."""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import IO, Literal

from corefio.problems import InputError

Role = Literal["key", "response"]

MIB = 2**20
MAX_FILE_SIZE = 1024 * MIB
"""After decompression."""
MAX_HELD_SIZE = 256 * MIB
"""What must be in memory at once: one document, or a file in a format that does not stream."""
MAX_HELD_LINES = 10_000_000
"""Likewise. A blank line costs far more to index than its one byte."""
MAX_FAULTS = 10_000
MAX_NESTING = 200
"""Of XML elements, JSON values and bracketed trees."""
BLOCK_SIZE = MIB // 2
HEAD_SIZE = 64 * 1024


def as_unicode(file: str) -> str:
    """A file's name with U+FFFD for any byte that is not UTF-8, since JSON could not hold that."""
    return file.encode(errors="surrogateescape").decode(errors="replace")


@lru_cache
def stem_of(file: str) -> str:
    """A file's name without its extension: the id of a document that has no other."""
    return as_unicode(Path(file.removesuffix(".gz")).stem)


@dataclass(frozen=True)
class Source:
    path: Path
    name: str
    """What messages call it."""
    role: Role = "key"
    """Decides which is read from a file that holds both gold chains and a prediction."""
    faults: list[InputError] | None = None
    """If given, faults are collected here and reading goes on."""
    seen: set[str] = field(default_factory=set, compare=False)
    """Shared by the files of a folder, for a reader that must find them all alike in some way."""
    alone: bool = True
    """Whether it is the whole input, rather than one file of a folder."""
    is_last: bool = True
    """Whether no file follows it, so that `seen` describes the whole input."""

    @property
    def stem(self) -> str:
        return stem_of(self.path.name)

    def error(self, cause: str, fix: str, line: int | None = None, document: str | None = None) -> InputError:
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
        with self._open() as file:
            return file.read(HEAD_SIZE)

    def text(self, *, keep_line_ends: bool = False) -> str:
        self._check_size(MAX_HELD_SIZE)
        with self._open(newline="" if keep_line_ends else None) as file:
            text = file.read()
        self._check_lines(text.count("\n"), 1)
        return text

    def blocks(self, boundary: str) -> Iterator[tuple[int, str]]:
        """The text in pieces, each with its first line's number, cut only where a line matches `boundary`."""
        self._check_size(MAX_FILE_SIZE)
        last_boundary = re.compile(rf"(?s:.*)\n(?={boundary})")
        line, held, held_lines = 1, list[str](), 0
        with self._open() as file:
            while piece := file.read(BLOCK_SIZE):
                if len(piece) == BLOCK_SIZE and (cut := last_boundary.match(piece)):
                    block = "".join([*held, piece[: cut.end()]])
                    next_line = line + held_lines + piece.count("\n", 0, cut.end())
                    held, held_lines, piece = [], 0, piece[cut.end() :]
                    yield line, block
                    line = next_line
                held.append(piece)
                held_lines += piece.count("\n")
                self._check_lines(held_lines, line)
                if len(held) * BLOCK_SIZE > MAX_HELD_SIZE:
                    raise self.error(
                        f"a document is larger than the limit of {MAX_HELD_SIZE // MIB} MiB",
                        "split it into several documents",
                        line,
                    )
        block = "".join(held)
        del held
        yield line, block

    def _check_lines(self, count: int, line: int) -> None:
        if count > MAX_HELD_LINES:
            cause = f"the text that starts here runs past the limit of {MAX_HELD_LINES:,} lines"
            raise self.error(cause, "remove its blank lines, or split it into several documents", line)

    def _check_size(self, limit: int) -> None:
        with self._explained():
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
            return file.read(2) == b"\x1f\x8b"

    @contextmanager
    def _open(self, newline: str | None = None) -> Iterator[IO[str]]:
        with self._explained():
            opener = gzip.open if self._compressed else open
            with opener(self.path, "rt", encoding="utf-8-sig", newline=newline) as file:
                yield file

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError as error:
            raise self.error("the file is not UTF-8 text", "save it with the encoding UTF-8") from error
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise self.error(f"the gzip data is damaged ({error})", "compress or copy it again") from error
        except OSError as error:
            raise self.error(f"cannot be read: {error.strerror}", "check the path and permissions") from error
