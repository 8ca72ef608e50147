"""The rows and columns of a block of tab-separated text.

Splitting every line in Python would be most of the cost of reading a CoNLL file. Here numpy finds the tabs
and line ends in the text's bytes, and only the cells that a reader asks for become strings.
"""

import re

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]

TAB, NEWLINE, SPACE, HASH = b"\t\n #"
MAX_DIGITS = 9

# A row whose word is "#", followed by its coreference, as opposed to a comment.
_HASH_WORD_ROW = re.compile(r"#\S* +(?:[-_]|[\d|]*+[()][\d()|]*+)")


class CellGrid:
    """An index of the cells of a text, in which every line is a row.

    Rows and columns count from 0. A line with under two tabs is split at spaces too, unless it is a comment.
    The methods take an array of rows, with either one column for all of them or a column for each.

    Attributes:
        widths: The number of cells in each row.
        first_bytes: The first byte of each row, by which comments are told.
        blank: Whether each row is empty.
        ends_in_tab: Whether each row ended in tabs. They are cut off, and add no cells.
    """

    def __init__(self, text: str) -> None:
        if "\ufeff" in text:  # files joined with `cat` keep their byte order marks
            text = text.replace("\ufeff#", "#")
        self._index(text)
        last_bytes = self._bytes[self._line_ends - 1]
        self.ends_in_tab: NDArray[np.bool_] = last_bytes == TAB
        padded = _any_of(self.first_bytes, b" \t") | _any_of(last_bytes, b" \t")
        spaced = (self.widths < 3) & ~self.blank & (self.first_bytes != HASH)
        if padded.any() or spaced.any():
            lines = text.split("\n")
            for row in np.flatnonzero(last_bytes == SPACE).tolist():
                self.ends_in_tab[row] = lines[row].rstrip(" ").endswith("\t")
            self._index("\n".join(map(tabbed, lines)))

    def _index(self, text: str) -> None:
        """Find the separators. A newline is put at each end, so that every cell lies between two."""
        self._data = f"\n{text}\n".encode()
        self._bytes = np.frombuffer(self._data, np.uint8)
        separators = np.flatnonzero(self._bytes <= NEWLINE)
        kinds = self._bytes[separators]
        if kinds.min() < TAB:  # control characters are text
            separators, kinds = separators[kinds >= TAB], kinds[kinds >= TAB]
        self._separators = separators.astype(np.int32)  # the size limits keep them small
        newlines = np.flatnonzero(kinds == NEWLINE)
        self._first_cells = newlines[:-1]
        self._line_ends = separators[newlines[1:]]
        self.widths: Ints = np.diff(newlines)
        self.first_bytes = self._bytes[self._separators[self._first_cells] + 1]
        self.blank: NDArray[np.bool_] = self.first_bytes == NEWLINE

    def lines(self, rows: Ints) -> list[str]:
        """Return the whole text of each row."""
        return self._strings(self._bounds(rows, 0)[0], self._line_ends[rows])

    def cells(self, rows: Ints, column: int | Ints) -> list[str]:
        """Return the text in this column of each row."""
        return self._strings(*self._bounds(rows, column))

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
        cells = self._first_cells[rows] + column
        return self._separators[cells].astype(np.int64) + 1, self._separators[cells + 1].astype(np.int64)

    def _strings(self, starts: Ints, ends: Ints) -> list[str]:
        if not len(starts):
            return []
        # Gather every range with the byte after it, which becomes a newline to split at.
        sizes = ends - starts + 1
        stops = np.cumsum(sizes)
        gathered = self._bytes[np.repeat(starts - (stops - sizes), sizes) + np.arange(stops[-1])]
        gathered[stops - 1] = NEWLINE
        return str(gathered[:-1].data, "utf-8").split("\n")


def _any_of(values: NDArray[np.uint8], wanted: bytes) -> NDArray[np.bool_]:
    table = np.zeros(256, bool)
    table[list(wanted)] = True
    return table[values]


def tabbed(line: str) -> str:
    """Return the line with one tab between its cells, and nothing around them."""
    cells = line.strip(" \t")
    if not cells or cells.count("\t") > 1:
        return cells
    is_comment = cells.startswith("#") and not _HASH_WORD_ROW.fullmatch(cells)
    if is_comment:
        return cells
    # Not str.split(), which would also cut a word at a non-breaking space.
    return "\t".join(filter(str.strip, cells.replace("\t", " ").split(" ")))
