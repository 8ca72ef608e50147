"""The rows and columns of a block of tab-separated text.

Splitting every line in Python would be most of the cost of reading a CoNLL file. Here numpy finds the tabs
and line ends in the text's bytes, and only the cells that a reader asks for become strings.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]

TAB, NEWLINE, SPACE, HASH = b"\t\n #"
MAX_DIGITS = 9
_LONG_TEXT = 500_000
"""From this many words on, sharing equal strings saves enough memory to be worth its time."""
# A long text is worked on in steps, since the offsets of its bytes take many times its own memory.
_BYTES_AT_ONCE = 2**18
_CELLS_AT_ONCE = 2**14

# A row whose word is "#", followed by its coreference, as opposed to a comment.
_HASH_WORD_ROW = re.compile(r"#\S* +(?:[-_]|[\d|]*+[()][\d()|]*+)")
_BLANK_CELL = re.compile(r"(?<![^ \n])[^\S \t\n]++(?= |\t*$)", re.MULTILINE)
_PLAIN_ASCII = b"\t\n" + bytes(range(SPACE, 128))


class CellGrid:
    """An index of the cells of a text in UTF-8, in which every line is a row.

    Rows and columns count from 0. A line with under two tabs is split at spaces too, unless it is a comment.
    The methods take an array of rows, with either one column for all of them or a column for each.

    Attributes:
        widths: The number of cells in each row.
        first_bytes: The first byte of each row, by which comments are told.
        blank: Whether each row is empty.
        ends_in_tab: Whether each row ended in tabs. They are cut off, and add no cells.
    """

    def __init__(self, text: bytes) -> None:
        if BOM_UTF8[0] in text:  # files joined with `cat` keep their byte order marks
            text = text.replace(BOM_UTF8 + b"#", b"#")
        self._index(text)
        last_bytes = self._bytes[self._line_starts[1:] - 2]
        self.ends_in_tab: NDArray[np.bool_] = last_bytes == TAB
        padded = _any_of(self.first_bytes, b" \t") | _any_of(last_bytes, b" \t")
        spaced = (self.widths < 3) & ~self.blank & (self.first_bytes != HASH)
        if padded.any() or spaced.any():
            rows = np.flatnonzero(last_bytes == SPACE)
            self.ends_in_tab[rows] = [line.rstrip(" ").endswith("\t") for line in self.lines(rows)]
            self._index(tabbed(text))

    def _index(self, text: bytes) -> None:
        """Find where each line and each cell starts, and where one after the last would."""
        self._text = text if text.endswith(b"\n") else text + b"\n"
        self._bytes = np.frombuffer(self._text, np.uint8)
        zero = np.zeros(1, np.int32)  # the size limits keep all these numbers small
        cell_starts, line_starts, first_cells = [zero], [zero], [zero]
        cells_before = 0
        for offset in range(0, len(self._bytes), _BYTES_AT_ONCE):
            ends, is_newline = _separators(self._bytes[offset : offset + _BYTES_AT_ONCE])
            last_cells = np.flatnonzero(is_newline)
            cell_starts.append(np.add(ends, offset + 1, dtype=np.int32))
            line_starts.append(cell_starts[-1][last_cells])
            first_cells.append(np.add(last_cells, cells_before + 1, dtype=np.int32))
            cells_before += len(ends)
        self._line_starts, self._first_cells = np.concatenate(line_starts), np.concatenate(first_cells)
        # A document keeps its grid, and whole offsets would outweigh its text. Their lowest bits, as many as
        # the longest line needs, are enough to place a cell within its line.
        low_bits = np.min_scalar_type(np.diff(self._line_starts).max())
        self._cell_starts = np.concatenate(cell_starts, dtype=low_bits, casting="unsafe")
        self.widths: Ints = np.diff(self._first_cells)
        self.first_bytes = self._bytes[self._line_starts[:-1]]
        self.blank: NDArray[np.bool_] = self.first_bytes == NEWLINE

    def lines(self, rows: Ints) -> list[str]:
        """Return the whole text of each row."""
        bounds = zip(self._line_starts[rows].tolist(), self._line_starts[rows + 1].tolist(), strict=True)
        return [self._text[start : stop - 1].decode() for start, stop in bounds]

    def cells(self, rows: Ints, column: int | Ints) -> list[str]:
        """Return the text in this column of each row."""
        return list(_split(self._as_lines(rows, column)))

    def words(self, rows: Ints, column: int | Ints, *, strip: bool = False) -> tuple[str, ...]:
        """Return the cells, with `strip` less any spaces around them. A long text's equal ones are shared."""
        texts = self._as_lines(rows, column)
        words = _split(map(_stripped, texts) if strip else texts)
        return tuple(map(cache(str), words) if len(rows) >= _LONG_TEXT else words)

    def lengths(self, rows: Ints, column: int | Ints) -> Ints:
        """Return the length of each cell, in bytes."""
        starts, ends = self._bounds(rows, column)
        return ends - starts

    def holds(self, rows: Ints, column: int | Ints, *characters: str) -> NDArray[np.bool_]:
        """Return whether each cell is just one of these characters."""
        starts, ends = self._bounds(rows, column)
        return np.asarray((ends - starts == 1) & _any_of(self._bytes[starts], "".join(characters).encode()))

    def numbers(self, rows: Ints, column: int | Ints) -> Ints:
        """Return each cell as a whole number, or -1 where it is not one."""
        starts, ends = self._bounds(rows, column)
        values = np.zeros(len(rows), np.int64)
        valid = (ends > starts) & (ends - starts <= MAX_DIGITS)
        for place in range(MAX_DIGITS):
            active = np.flatnonzero(valid & (starts + place < ends))
            if not len(active):
                break
            digits = self._bytes[starts[active] + place] - np.uint8(ord("0"))
            valid[active] = digits < 10
            values[active] = values[active] * 10 + digits
        return np.where(valid, values, -1)

    def _bounds(self, rows: Ints, column: int | Ints) -> tuple[Ints, Ints]:
        """Return the offset of each cell's first byte, and of the byte after its last."""
        cells = np.add(self._first_cells[rows], column, dtype=np.intp)
        line_starts = self._line_starts[rows]
        low_starts = line_starts.astype(self._cell_starts.dtype)
        starts = line_starts + (self._cell_starts[cells] - low_starts)
        return starts, line_starts + (self._cell_starts[1:][cells] - low_starts - 1)

    def _as_lines(self, rows: Ints, column: int | Ints) -> Iterator[str]:
        """Yield texts that have a line for each of some of the cells."""
        columns = np.broadcast_to(column, rows.shape)
        for first in range(0, len(rows), _CELLS_AT_ONCE):
            some = slice(first, first + _CELLS_AT_ONCE)
            starts, ends = self._bounds(rows[some], columns[some])
            # Each cell is gathered with the byte after it, which becomes a newline.
            sizes = ends - starts + 1
            stops = np.cumsum(sizes)
            places = np.repeat(starts - (stops - sizes), sizes)
            places += np.arange(stops[-1])
            gathered = self._bytes.take(places)
            gathered[stops - 1] = NEWLINE
            yield str(gathered[:-1].data, "utf-8")


def _split(texts: Iterable[str]) -> Iterator[str]:
    return chain.from_iterable(text.split("\n") for text in texts)


def _stripped(text: str) -> str:
    return "\n".join(line.strip(" ") for line in text.split("\n")) if " " in text else text


def _separators(text: NDArray[np.uint8]) -> tuple[Ints, NDArray[np.bool_]]:
    """Return the offset of each tab or newline, and whether it is a newline."""
    places = np.flatnonzero(text - TAB <= NEWLINE - TAB)  # lower bytes wrap around
    return places, text.take(places) == NEWLINE


def _any_of(values: NDArray[np.uint8], wanted: bytes) -> NDArray[np.bool_]:
    return np.asarray(np.logical_or.reduce([values == byte for byte in wanted]))


def tabbed(text: bytes) -> bytes:
    """Return the lines with one tab between their cells, nothing around them, and a newline after each."""
    lines = [line.strip(b" \t") for line in _without_blank_cells(text).removesuffix(b"\n").split(b"\n")]
    codes = np.frombuffer(b"\n".join([*lines, b""]), np.uint8)
    starts = np.append(0, np.flatnonzero(codes == NEWLINE) + 1)
    tabs = np.diff(np.searchsorted(np.flatnonzero(codes == TAB), starts))
    is_spaced = tabs < 2
    for row in np.flatnonzero(is_spaced & (codes[starts[:-1]] == HASH)).tolist():
        is_spaced[row] = _HASH_WORD_ROW.fullmatch(lines[row].decode()) is not None
    is_gap = np.repeat(is_spaced, np.diff(starts)) & ((codes == SPACE) | (codes == TAB))
    with_tabs = codes - is_gap * (codes - TAB)  # np.where takes several times as long
    return bytes(with_tabs.compress(~(is_gap & np.roll(is_gap, 1))))


def _without_blank_cells(text: bytes) -> bytes:
    """Remove the other kinds of space where they stand alone, as in columns copied from a web page.

    One within a word, such as the non-breaking space in a number, stays.
    """
    if not any(map(str.isspace, set(text.translate(None, _PLAIN_ASCII).decode()))):
        return text
    return _BLANK_CELL.sub("", text.decode()).encode()
