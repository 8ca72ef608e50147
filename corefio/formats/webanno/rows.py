"""The layers, words and rows of a WebAnno TSV 3 file. A token is cut into words where sub-tokens cut it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np

from corefio.document import Span
from corefio.files.source import Source
from corefio.formats.common.cells import HASH, CellGrid, Ints

TOKEN, OFFSETS, WORD, FIRST_FEATURE = range(4)

_LAYER = re.compile(r"#T_(SP|CH|RL)=(.*)")
_NOT_A_ROW = re.compile(r"\n(?!\d++-\d++(?:\.\d++)?\t\d{1,9}-\d{1,9}\t|[\t ]*+(?:#|\n|\Z))")
_ESCAPE = re.compile(r"\\(->|[\\\[\]|_;*])")


class Layer(NamedTuple):
    kind: str
    name: str
    features: list[str]
    """One for each column."""
    column: int
    line: int


class Rows:
    """Rows count from 0, and include those of sub-tokens."""

    def __init__(self, source: Source) -> None:
        self.source = source
        text = source.text().replace("\t\n", "\n")
        self._table = CellGrid(text)
        self.layers = list(self._layers())
        self._lines = self._sound_lines(text)
        self.tokens = self._table.cells(self._lines, TOKEN)
        forms = self._table.cells(self._lines, WORD)
        self._forms = [_ESCAPE.sub(r"\1", form) if "\\" in form else form for form in forms]
        self.words = self._forms
        self.starts: Sequence[int] = range(len(forms))
        self.ends: Sequence[int] = self.starts
        self._cut_offsets: list[Span] = []
        if "." in "".join(self.tokens):
            self._cut_tokens()

    def sentence_starts(self) -> tuple[int, ...]:
        starts = {self.starts[row] for row, name in enumerate(self.tokens) if name.endswith("-1")}
        return (0, *sorted(starts - {0, len(self.words)}))

    def space_after(self) -> list[bool]:
        offsets = self._cut_offsets or self._offsets()
        return [one[1] != other[0] for one, other in pairwise([*offsets, (-1, -1)])]

    def filled(self, *columns: int) -> Iterator[tuple[Any, ...]]:
        """Each row that has something in the first of these columns, followed by its cells in them."""
        rows = np.flatnonzero(~self._table.holds(self._lines, columns[0], "_"))
        return zip(rows.tolist(), *(self._table.cells(self._lines[rows], at) for at in columns), strict=True)

    def fault(self, cause: str, fix: str, row: int) -> None:
        self.source.fault(cause, fix, int(self._lines[row]) + 1)

    def _layers(self) -> Iterator[Layer]:
        lines, column = np.flatnonzero(self._table.first_bytes == HASH), FIRST_FEATURE
        for line, text in zip(lines.tolist(), self._table.lines(lines), strict=True):
            if found := _LAYER.match(text):
                name, *features = found[2].split("|")
                yield Layer(found[1], name, features or [""], column, line + 1)
                column += len(features) or 1
            elif text.startswith("#FORMAT=") and line > lines[0]:
                fix = "keep one in each file, and give their folder"
                raise self.source.error("a second document starts here", fix, line + 1)

    def _sound_lines(self, text: str) -> Ints:
        table, width = self._table, FIRST_FEATURE + sum(len(layer.features) for layer in self.layers)
        sound = ~table.blank & (table.first_bytes != HASH)
        line = done = 0
        for found in _NOT_A_ROW.finditer(f"\n{text}"):
            line, done = line + text.count("\n", done, found.start()), found.start()
            fix = "separate sentence-token, start-end, the word and its features by tabs"
            self.source.fault("this line is not a token's row", fix, line + 1)
            sound[line] = False
        odd = np.flatnonzero(sound & (table.widths != width))
        for line, row in zip(odd.tolist(), table.lines(odd), strict=True):
            if set(row.split("\t")[width:]) != {"_"}:  # some of GUM's rows have blanks to spare
                cause = f"this row has {table.widths[line]} columns"
                self.source.fault(cause, f"give it the {width} that the header declares", line + 1)
                sound[line] = False
        return np.flatnonzero(sound)

    def _offsets(self) -> list[Span]:
        """In UTF-16 units."""
        cells = (cell.partition("-") for cell in self._table.cells(self._lines, OFFSETS))
        return [(int(start), int(end)) for start, _, end in cells]

    def _cut_tokens(self) -> None:
        offsets, spans = self._offsets(), []
        self.words = []
        for _, group in groupby(range(len(offsets)), lambda row: self.tokens[row].partition(".")[0]):
            rows = list(group)
            (start, end), units = offsets[rows[0]], self._forms[rows[0]].encode("utf-16-le")
            bounds = [start, *sorted({cut for row in rows for cut in offsets[row] if start < cut < end}), end]
            places = {bound: word for word, bound in enumerate(bounds, len(self.words))}
            for left, right in pairwise(bounds):
                self.words.append(
                    units[2 * (left - start) : 2 * (right - start)].decode("utf-16-le", "replace")
                )
                self._cut_offsets.append((left, right))
            for row in rows:
                if not all(offset in places for offset in offsets[row]):
                    self.fault("this sub-token lies outside its token", "correct its offsets", row)
                spans.append([places.get(offset, 0) for offset in offsets[row]])
        self.starts, self.ends = [start for start, _ in spans], [stop - 1 for _, stop in spans]
