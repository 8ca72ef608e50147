"""The layers, rows and words of a WebAnno TSV 3 file.

    #T_SP=webanno.custom.Mention|entity
    1-1    0-9  pro-Alice  _
    1-1.1  4-9  Alice      person

A `#T_` line declares a layer of annotation and its features. A row has a sentence and token number, offsets,
the token, and a cell for each feature. A sub-token, such as 1-1.1, annotates part of a token. The token is
then cut into several words, so that every annotation covers whole words.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np

from corefio.document import Span
from corefio.files.source import Source
from corefio.formats.common.cells import HASH, CellGrid, Ints

TOKEN, OFFSETS, WORD, FIRST_FEATURE = range(4)
SPANS, CHAINS, RELATIONS = "SP", "CH", "RL"

_LAYER = re.compile(r"#T_(SP|CH|RL)=(.*)")
_NOT_A_ROW = re.compile(r"\n(?!\d++-\d++(?:\.\d++)?\t\d{1,9}-\d{1,9}\t|[\t ]*+(?:#|\n|\Z))")
_ESCAPE = re.compile(r"\\(->|[\\\[\]|_;*])")


class Layer(NamedTuple):
    """A layer of spans, chains or relations. Its features have a column each, starting at `column`."""

    kind: str
    name: str
    features: list[str]
    column: int
    line: int

    @property
    def last_column(self) -> int:
        """The column of the last feature, which holds the sources of a relation layer's links."""
        return self.column + len(self.features) - 1


class Rows:
    """The rows of one file, which count from 0 and include those of sub-tokens.

    For each row, `tokens` has its number, such as 1-1, and `starts` and `ends` have its first and last word.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        text = source.text().replace("\t\n", "\n")
        self._table = CellGrid(text.encode())
        self.layers = list(self._layers())
        self._lines = self._well_formed_lines(text)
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
        """Return the first word of each sentence."""
        starts = {self.starts[row] for row, name in enumerate(self.tokens) if name.endswith("-1")}
        return (0, *sorted(starts - {0, len(self.words)}))

    def space_after(self) -> list[bool]:
        """Return whether a space follows each word."""
        offsets = self._cut_offsets or self._offsets()
        return [one[1] != other[0] for one, other in pairwise([*offsets, (-1, -1)])]

    def filled(self, *columns: int) -> Iterator[tuple[Any, ...]]:
        """Yield each row that has something in the first of these columns, followed by its cells in them."""
        rows = np.flatnonzero(~self._table.holds(self._lines, columns[0], "_"))
        return zip(rows.tolist(), *(self._table.cells(self._lines[rows], at) for at in columns), strict=True)

    def fault(self, cause: str, fix: str, row: int) -> None:
        """Report a fault at this row's line."""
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

    def _well_formed_lines(self, text: str) -> Ints:
        table, width = self._table, FIRST_FEATURE + sum(len(layer.features) for layer in self.layers)
        well_formed = ~table.blank & (table.first_bytes != HASH)
        line = done = 0
        for found in _NOT_A_ROW.finditer(f"\n{text}"):
            line, done = line + text.count("\n", done, found.start()), found.start()
            fix = "separate sentence-token, start-end, the word and its features by tabs"
            self.source.fault("this line is not a token's row", fix, line + 1)
            well_formed[line] = False
        odd = np.flatnonzero(well_formed & (table.widths != width))
        for line, row in zip(odd.tolist(), table.lines(odd), strict=True):
            if set(row.split("\t")[width:]) != {"_"}:  # some of GUM's rows have blanks to spare
                cause = f"this row has {table.widths[line]} columns"
                self.source.fault(cause, f"give it the {width} that the header declares", line + 1)
                well_formed[line] = False
        return np.flatnonzero(well_formed)

    def _offsets(self) -> list[Span]:
        """Return each row's start and end, which count UTF-16 units."""
        cells = (cell.partition("-") for cell in self._table.cells(self._lines, OFFSETS))
        return [(int(start), int(end)) for start, _, end in cells]

    def _cut_tokens(self) -> None:
        """Cut each token into words wherever one of its sub-tokens starts or ends."""
        offsets, spans = self._offsets(), []
        self.words = []
        for _, group in groupby(range(len(offsets)), lambda row: self.tokens[row].partition(".")[0]):
            rows = list(group)
            start, end = offsets[rows[0]]
            encoded = self._forms[rows[0]].encode("utf-16-le")  # two bytes for each unit of the offsets
            bounds = [start, *sorted({cut for row in rows for cut in offsets[row] if start < cut < end}), end]
            places = {bound: word for word, bound in enumerate(bounds, len(self.words))}
            for left, right in pairwise(bounds):
                piece = encoded[2 * (left - start) : 2 * (right - start)]
                self.words.append(piece.decode("utf-16-le", "replace"))
                self._cut_offsets.append((left, right))
            for row in rows:
                if not all(offset in places for offset in offsets[row]):
                    self.fault("this sub-token lies outside its token", "correct its offsets", row)
                spans.append([places.get(offset, 0) for offset in offsets[row]])
        self.starts, self.ends = [start for start, _ in spans], [stop - 1 for _, stop in spans]
