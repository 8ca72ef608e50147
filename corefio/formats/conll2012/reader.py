"""Reading the columns of CoNLL-2012, and its dialects in LitBank, GUM, OntoGUM and WinoBias.

    #begin document (emma); part 000
    emma  0  0  Emma    (1)
    emma  0  1  loved   -
    emma  0  2  her     (2|(1)
    emma  0  3  father  2)

    #end document

Each word has a row, and a blank line ends a sentence. In the last column, `(2` opens a mention of entity 2,
`2)` closes one, and `(1)` does both. The word is in the fourth column, unless the rows are too narrow for
that. Where the official scorer, scorer.pl, accepts an oddity, this reader takes it in the same way.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefio.document import Document, Entity, Mention, Origin, genre_of
from corefio.files.source import Source
from corefio.formats.common.cells import HASH, CellGrid
from corefio.formats.conll2012.ontonotes import Columns

BEGIN = r"#[ \t]*(?i:begin document)"
WORD_COLUMN, NO_COLUMN = 3, -1

_MARKER = re.compile(rf"{BEGIN}(?P<name>.*)|#[ \t]*(?i:end document)")
_ITEM = re.compile(r"(\(?)([^()|\s]+)(\)?)")
_CELL = re.compile(r"(?:\([^()|\s]++\)?|[^()|\s]++\)|[|\s])*+")
# An entity's id, such as 7 or e7, or its type and id, such as person-7, which further fields may follow.
_LABEL = re.compile(r"(?:([A-Za-z]+)-)?([A-Za-z]*\d+)(?(1)(?:-.*)?)")
_PASSED_OVER = re.compile(r"\(\d+\+\d\)|\s#.*")  # as by scorer.pl: a split antecedent, and a comment
NO_MENTION = re.compile(r"[-_*–—\s]*")
_MEANT_AS_BRACKET = re.compile(r"\(\d|\d\)")
_MIXED = "separate the columns of a row either all by tabs or all by spaces"


class _Bracket(NamedTuple):
    """One item of a coreference cell. An item such as `(7)` both opens and closes its mention."""

    entity: str
    type: str | None
    opens: bool
    closes: bool


def recognises(source: Source) -> bool:
    """Return whether a line near the start begins a document."""
    return re.search(rf"^[ \t]*{BEGIN}", source.head, re.MULTILINE) is not None


def read(source: Source) -> Iterator[Document]:
    """Yield the file's documents, reading a block of whole documents at a time."""
    for first_line, text in source.blocks(BEGIN):
        yield from _Block(source, CellGrid(text), first_line).documents()


def word_rows(source: Source, text: str) -> list[tuple[int, bool]]:
    """Return each word's line in the text, from 0, and whether its coreference cell has any text."""
    block = _Block(source, CellGrid(text), 1)
    return list(zip(block.rows.tolist(), (~block.left_empty).tolist(), strict=True))


class _Block:
    """A run of whole documents, indexed together so that many short ones cost no more than a long one.

    The rows are the lines that hold a word, and they count through the block.

    Attributes:     markers: The line of each `#begin document` with its name, and of each `#end document`
    with None.     rows: The line of each row.     sentence_starts: The rows that start a sentence.     stops:
    How many rows come before each marker, and before the end.     left_empty: Whether each row's coreference
    cell is empty, without even a dash.     widths: The number of columns in each row, counting such an empty
    cell.     marked: The rows whose coreference cell may hold brackets.     cells: The coreference cell of
    each of those.     words: The word of each row.
    """

    def __init__(self, source: Source, table: CellGrid, first_line: int) -> None:
        self.source, self.table, self.first_line = source, table, first_line
        hashed = np.flatnonzero(table.first_bytes == HASH)
        comments = dict(zip(hashed.tolist(), table.lines(hashed), strict=True))
        self.markers = [
            (line, found["name"]) for line, text in comments.items() if (found := _MARKER.match(text))
        ]
        is_row = ~table.blank & ((table.first_bytes != HASH) | (table.widths > 1))  # the word # has columns
        is_row[[line for line, text in comments.items() if text.startswith("# ")]] = False
        marker_lines = [line for line, _ in self.markers]
        is_row[marker_lines] = False
        self.rows = np.flatnonzero(is_row)

        blank_lines_before = np.cumsum(table.blank)[self.rows]
        self.sentence_starts = np.flatnonzero(np.diff(blank_lines_before, prepend=-1)).tolist()
        self.stops: list[int] = np.searchsorted(self.rows, [*marker_lines, len(is_row)]).tolist()

        last_columns = table.widths[self.rows] - 1
        filled = ~table.holds(self.rows, last_columns, "-", "_")
        self.left_empty = self._left_empty(filled)
        self.widths = last_columns + 1 + self.left_empty
        marked = np.flatnonzero(filled & ~self.left_empty)
        self.marked: list[int] = marked.tolist()
        self.cells = table.cells(self.rows[marked], last_columns[marked])
        self.words = self._words()

    def documents(self) -> Iterator[Document]:
        """Yield each document, and report rows that lie outside any."""
        begun: tuple[int, str] | None = None
        start = 0
        end_of_block = (-1, "")  # like another `#begin document`, it shows that an open one never ended
        for (line, name), stop in zip([*self.markers, end_of_block], self.stops, strict=True):
            if begun is not None:
                if name is not None:
                    cause = "this document never ends, so the file may be cut short"
                    self._fault(cause, "add '#end document' after its last row", begun[0])
                yield self._document(*begun, start, stop)
            elif stop > start:
                cause = "this row is outside any document"
                self._fault(cause, "put '#begin document (NAME); part 000' before it", self.rows[start])
            begun = None if name is None else (line, name.strip())
            start = stop

    def _document(self, line: int, name: str, start: int, stop: int) -> Document:
        name = name or self.source.stem
        words = tuple(self.words[start:stop])
        later_starts = self.sentence_starts[_between(self.sentence_starts, start + 1, stop)]
        sentence_starts = (0, *[word - start for word in later_starts])
        columns = Columns(self.table, self.rows[start:stop], words, sentence_starts, self._fault)
        return Document(
            id=name,
            words=words,
            sentence_starts=sentence_starts,
            speakers=columns.speakers(),
            syntax=columns.syntax(),
            genre=genre_of(name),
            entities=self._entities(start, stop),
            origin=Origin(self.source.name, self.first_line + line),
        )

    def _left_empty(self, filled: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Return whether each row ends in a tab that leads to an empty coreference cell.

        It leads to one if the row is narrower than its document's rows without such a tab, or if the cell
        before the tab cannot be coreference.
        """
        widths, tabbed = self.table.widths[self.rows], self.table.ends_in_tab[self.rows]
        if not tabbed.any():
            return tabbed
        documents = np.repeat(np.arange(len(self.stops)), np.diff(self.stops, prepend=0))
        narrowest = np.full(len(self.stops), np.inf)
        np.minimum.at(narrowest, documents[~tabbed], widths[~tabbed].astype(np.float64))
        empty: NDArray[np.bool_] = tabbed & (widths < np.nan_to_num(narrowest, posinf=0)[documents])
        unsure = np.flatnonzero(tabbed & filled & ~empty)
        cells = self.table.cells(self.rows[unsure], widths[unsure] - 1)
        empty[unsure] = [_brackets(cell) is None and not _MEANT_AS_BRACKET.search(cell) for cell in cells]
        return empty

    def _words(self) -> list[str]:
        columns = np.full(len(self.rows), WORD_COLUMN)
        bounds = [0, *self.stops]
        wide_rows_before = np.append(0, np.cumsum(self.widths > WORD_COLUMN + 1))
        wide_rows_by_document = np.diff(wide_rows_before[bounds]).tolist()
        for (start, stop), wide_rows in zip(pairwise(bounds), wide_rows_by_document, strict=True):
            if start < stop and not wide_rows:
                columns[start:stop] = self._narrow_word_column(slice(start, stop))
        for row in self.rows[self.widths < columns + 2]:
            self._fault("this row has too few columns", "give it the columns of the other rows", row)
        cells = self.table.cells(self.rows, np.clip(columns, 0, self.table.widths[self.rows] - 1))
        words = [cell.strip(" ") for cell in cells] if " " in "".join(cells) else cells
        for row in np.flatnonzero(columns == NO_COLUMN).tolist():
            words[row] = ""
        return words

    def _narrow_word_column(self, document: slice) -> int:
        """Find the word among four columns or fewer. It follows the columns of numbers, or is missing."""
        width = int(self.widths[document].max())
        full = self.rows[document][self.widths[document] == width]
        numeric = [column for column in range(width - 1) if self.table.numbers(full, column).min() >= 0]
        column = numeric[-1] + 1 if numeric else 0
        return column if column < width - 1 else NO_COLUMN

    def _entities(self, start: int, stop: int) -> tuple[Entity, ...]:
        in_document = _between(self.marked, start, stop)
        entities: dict[str, list[Mention]] = {}
        opened: dict[str, list[int]] = {}
        for row, cell in zip(self.marked[in_document], self.cells[in_document], strict=True):
            word = row - start
            brackets = _brackets(cell)
            if brackets is None:
                cause = f"the last column, {cell[:40]!r}, is not coreference"
                fix = _MIXED if " " in cell.strip() else "write '-', or items such as (7, 7) and (7)"
                self._fault(cause, fix, self.rows[start + word])
                continue
            for entity, entity_type, opens, closes in brackets:
                if entity not in entities:
                    entities[entity], opened[entity] = [], []
                if not closes:
                    opened[entity].append(word)
                elif opens:
                    entities[entity].append(Mention(word, word, entity_type))
                elif opened[entity]:
                    entities[entity].append(Mention(opened[entity].pop(), word, entity_type))
                else:
                    cause = f"a mention of entity {entity} closes here but never opened"
                    fix = f"add '({entity}' to the last column of its first token"
                    self._fault(cause, fix, self.rows[start + word])
        unclosed = [(word, entity) for entity, words in opened.items() for word in words]
        for word, entity in sorted(unclosed):
            cause = f"a mention of entity {entity} opens here and never closes"
            fix = f"add '{entity})' to the last column of its final token"
            self._fault(cause, fix, self.rows[start + word])
        return tuple(tuple(mentions) for mentions in entities.values() if mentions)

    def _fault(self, cause: str, fix: str, line: int) -> None:
        self.source.fault(cause, fix, self.first_line + int(line))


def _between(ordered: list[int], start: int, stop: int) -> slice:
    """Return the slice of a sorted list whose values lie from `start` up to `stop`."""
    return slice(bisect_left(ordered, start), bisect_left(ordered, stop))


@lru_cache(maxsize=2**16)
def _brackets(cell: str) -> tuple[_Bracket, ...] | None:
    """Return a coreference cell's brackets, or None if it is malformed.

    They come in the order in which scorer.pl takes them: mentions of one word, openings, then closings.
    """
    cell = _PASSED_OVER.sub("", cell)
    if not _CELL.fullmatch(cell):
        return () if NO_MENTION.fullmatch(cell) else None
    brackets = []
    for opens, label, closes in _ITEM.findall(cell):
        if not (found := _LABEL.fullmatch(label)):
            return None
        entity_type, entity = found.groups()
        brackets.append(_Bracket(entity, entity_type, bool(opens), bool(closes)))
    return tuple(sorted(brackets, key=lambda bracket: (not bracket.opens, not bracket.closes)))
