"""Reading the columns of CoNLL-2012, and its dialects, such as those of LitBank, GUM, SemEval-2010 and CRAFT.

    #begin document (emma); part 000
    emma  0  0  Emma    (1)
    emma  0  1  loved   -
    emma  0  2  her     (2|(1)
    emma  0  3  father  2)

    #end document

Each word has a row, and a blank line ends a sentence. In the last column, `(2` opens a mention of entity 2,
`2)` closes one, and `(1)` does both. `layouts` finds the column of the word. Where the official scorer,
scorer.pl, accepts an oddity whose meaning is plain, this reader takes it in the same way. What scorer.pl
passes over at the risk of a wrong score is a fault, unless the source is to be read as scorer.pl would.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from corefio.document import Document, Entity, Mention, Origin, Span, genre_of
from corefio.files.blocks import utf8_blocks
from corefio.files.source import Source
from corefio.formats.common.cells import HASH, CellGrid, Ints
from corefio.formats.common.pieces import joined
from corefio.formats.conll2012.chain_cell import NO_MENTION, brackets_for_scorer_pl, brackets_in
from corefio.formats.conll2012.layouts import (
    NO_COLUMN,
    ONTONOTES,
    headerless_documents,
    multiword_tokens,
    word_columns,
)
from corefio.formats.conll2012.ontonotes import Columns
from corefio.problems import Notice, describe_place

BEGIN = r"#[ \t]*(?i:begin document)"

_MARKER = re.compile(rf"{BEGIN}(?P<name>.*)|#[ \t]*(?i:end document)")
_HEADER = re.compile(rf"^[ \t]*{BEGIN}", re.MULTILINE)
_ENDS_IN_OPENING = re.compile(r"^[^#\n].*[ \t]\(\d[\w()|]*+[ \t]*$", re.MULTILINE)
_NUMBER = re.compile(r"(?<![(+\d])\d++(?![+)])")
_LINES_TRIED = 30
_MEANT_AS_BRACKET = re.compile(r"\(\d|\d\)")
_MIXED = "separate the columns of a row either all by tabs or all by spaces"
_ADD_COLUMN = "end every row in a column that has '-', or items such as (7, 7) and (7)"
_UNANNOTATED = "the last column of a key file is not coreference, so the file has no mentions"
_AS_SCORER_PL = "a faulty row or a missing '#end document' was passed over, as scorer.pl does"


def recognises(source: Source) -> bool:
    """Return whether a line near the start begins a document, or the first rows all end in coreference."""
    if _HEADER.search(source.head):
        return True
    lines = source.head.split("\n", _LINES_TRIED)[:_LINES_TRIED]
    last_cells = [line.rsplit(None, 1)[-1] for line in lines if line.strip() and not line.startswith("#")]
    if len(last_cells) < 2 or any(brackets_in(cell) is None for cell in last_cells):
        return False
    # Rows that all end in _ may be CoNLL-U, so a mention must show that they are not.
    return set(last_cells) == {"-"} or _ENDS_IN_OPENING.search(source.head) is not None


def read(source: Source) -> Iterator[Document]:
    """Yield the file's documents, reading a block of whole documents at a time."""
    for first_line, text in utf8_blocks(source, BEGIN):
        # The list lets the block's working arrays be freed before its documents are used.
        yield from list(_Block(source, CellGrid(text), first_line).documents())


def word_rows(source: Source, text: str) -> tuple[list[tuple[int, bool]], bool]:
    """Return the rows of a key's text, and whether they have a column of coreference.

    A row is given by its line in the text, from 0, and by whether its coreference cell has any text.
    """
    block = _Block(source, CellGrid(text.encode()), 1)
    rows = list(zip(block.rows.tolist(), (~block.left_empty).tolist(), strict=True))
    return rows, block.has_brackets or not block.cells


class _Block:
    """A run of whole documents, indexed together so that many short ones cost no more than a long one.

    The rows are the lines that hold a word, and they count through the block.

    Attributes:
        markers: The line of each `#begin document` with its name, and of each `#end document` with None.
        rows: The line of each row.
        sentence_starts: The rows that start a sentence.
        stops: How many rows come before each marker, and before the end.
        left_empty: Whether each row's coreference cell is empty, without even a dash.
        widths: The number of columns in each row, counting such an empty cell.
        marked: The rows whose coreference cell may hold brackets.
        cells: The coreference cell of each of those.
        has_brackets: Whether any cell does hold one.
        word_columns: The column of each row's word.
        words: The word of each row.
    """

    def __init__(self, source: Source, table: CellGrid, first_line: int) -> None:
        self.source, self.table, self.first_line = source, table, first_line
        self.notices: list[Notice] = []
        hashed = np.flatnonzero(table.first_bytes == HASH)
        comments = dict(zip(hashed.tolist(), table.lines(hashed), strict=True))
        self.markers = [
            (line, found["name"]) for line, text in comments.items() if (found := _MARKER.match(text))
        ]
        marker_lines = [line for line, _ in self.markers]
        self.rows = self._rows(
            [*marker_lines, *(line for line, text in comments.items() if text[:2] == "# ")]
        )
        self.stops: list[int] = np.searchsorted(self.rows, [*marker_lines, len(table.blank)]).tolist()
        after_blank = np.searchsorted(self.rows, np.append(0, np.flatnonzero(table.blank)))
        self.sentence_starts: list[int] = sorted({*after_blank.tolist()} - {len(self.rows)})

        self.widths = table.widths[self.rows]
        filled = ~table.holds(self.rows, self.widths - 1, "-", "_")
        self.left_empty = self._left_empty(filled)
        marked = np.flatnonzero(filled & ~self.left_empty)
        self.marked: list[int] = marked.tolist()
        self.cells = table.cells(self.rows[marked], self.widths[marked] - 1)
        self.widths += self.left_empty
        self.has_brackets = any(map(brackets_in, self.cells))
        if self.cells and not self.has_brackets:
            self._take_as_unannotated()
        self.word_columns = word_columns(table, self.rows, self.widths, self.stops)
        self.words = self._words()

    def documents(self) -> Iterator[Document]:
        """Yield each document, and report rows that lie outside any."""
        if len(self.rows) and not self.markers and not _HEADER.search(self.source.head):
            yield from self._headerless_documents()
            return
        begun: tuple[int, str] | None = None
        start = 0
        end_of_block = (-1, "")  # like another `#begin document`, it shows that an open one never ended
        for (line, name), stop in zip([*self.markers, end_of_block], self.stops, strict=True):
            if begun is not None:
                if name is not None:
                    cause = "this document never ends, so the file may be cut short"
                    fix = "check that no rows are missing, and add '#end document' after its last row"
                    is_last = (line, name) == end_of_block
                    (self._oddity if is_last else self._fault)(cause, fix, begun[0])
                yield self._document(*begun, start, stop)
            elif stop > start:
                cause = "this row is outside any document"
                self._oddity(cause, "put '#begin document (NAME); part 000' before it", self.rows[start])
            begun = None if name is None else (line, name.strip())
            start = stop

    def _rows(self, comments: list[int]) -> Ints:
        """Return the lines that hold a word, given those that are surely comments."""
        table = self.table
        is_row = ~table.blank & ((table.first_bytes != HASH) | (table.widths > 1))  # the word # has columns
        is_row[comments] = False
        if not self.source.as_scorer_pl:
            is_row[multiword_tokens(table, np.flatnonzero(is_row))] = False
        return np.flatnonzero(is_row)

    def _headerless_documents(self) -> Iterator[Document]:
        first_rows = self.rows[self.sentence_starts]
        word_column = min(self.word_columns[0], self.table.widths[first_rows].min() - 1)
        names = headerless_documents(self.table, first_rows, int(word_column))
        starts = [self.sentence_starts[sentence] for sentence in names]
        for name, start, stop in zip(names.values(), starts, [*starts[1:], len(self.rows)], strict=True):
            yield self._document(int(self.rows[start]), name, start, stop)

    def _document(self, line: int, name: str, start: int, stop: int) -> Document:
        name = name or self.source.stem
        words = self.words[start:stop]
        later_starts = self.sentence_starts[_between(self.sentence_starts, start + 1, stop)]
        sentence_starts = (0, *[word - start for word in later_starts])
        is_ontonotes = start < stop and self.word_columns[start] == ONTONOTES
        tagged_rows = self.rows[start:stop] if is_ontonotes else self.rows[:0]
        columns = Columns(self.table, tagged_rows, words, sentence_starts, self.source, self.first_line)
        entities = self._entities(start, stop)
        notices, self.notices = tuple(self.notices), []
        return Document(
            id=name,
            words=words,
            sentence_starts=sentence_starts,
            speakers=columns.speakers(),
            syntax=columns.syntax(),
            genre=genre_of(name),
            entities=entities,
            origin=Origin(self.source.name, self.first_line + line),
            notices=notices,
        )

    def _left_empty(self, filled: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Return whether each row ends in a tab that leads to an empty coreference cell.

        It leads to one if the row is narrower than its document's rows without such a tab, or if the cell
        before the tab cannot be coreference.
        """
        widths, tabbed = self.widths, self.table.ends_in_tab[self.rows]
        if not tabbed.any():
            return tabbed
        documents = np.repeat(np.arange(len(self.stops)), np.diff(self.stops, prepend=0))
        narrowest = np.full(len(self.stops), np.inf)
        np.minimum.at(narrowest, documents[~tabbed], widths[~tabbed].astype(np.float64))
        empty: NDArray[np.bool_] = tabbed & (widths < np.nan_to_num(narrowest, posinf=0)[documents])
        unsure = np.flatnonzero(tabbed & filled & ~empty)
        cells = self.table.cells(self.rows[unsure], widths[unsure] - 1)
        empty[unsure] = [not (brackets_in(cell) or _could_be_coreference(cell)) for cell in cells]
        return empty

    def _take_as_unannotated(self) -> None:
        """Deal with a last column that has no brackets, and so is not coreference unless it is blank.

        A key may lack that column, as a blind test file does. A response that lacked it would score 0.
        """
        texts = [at for at, cell in enumerate(self.cells) if not NO_MENTION.fullmatch(cell)]
        if not texts or any(_MEANT_AS_BRACKET.search(self.cells[at]) for at in texts):
            return
        if self.source.role == "response":
            cause = f"the last column, {self.cells[texts[0]][:40]!r}, is not coreference"
            self._oddity(cause, _ADD_COLUMN, self.rows[self.marked[texts[0]]])
        else:
            self.notices.append(Notice(_UNANNOTATED, self.source.name))
        self.marked = []
        self.widths = self.table.widths[self.rows] + 1

    def _words(self) -> tuple[str, ...]:
        columns = self.word_columns
        for row in self.rows[self.widths < columns + 2]:
            self._oddity("this row has too few columns", "give it the columns of the other rows", row)
        last_columns = self.table.widths[self.rows] - 1
        words = self.table.words(self.rows, np.minimum(columns.clip(0), last_columns), strip=True)
        if NO_COLUMN not in columns:
            return words
        return tuple("" if column == NO_COLUMN else word for word, column in zip(words, columns, strict=True))

    def _entities(self, start: int, stop: int) -> tuple[Entity, ...]:
        in_document = _between(self.marked, start, stop)
        entities: dict[str, list[Mention]] = {}
        opened: dict[str, list[int]] = {}
        pieces: dict[tuple[str, str], list[Span]] = {}
        cells = self.cells[in_document]
        for row, cell, brackets in zip(self.marked[in_document], cells, map(brackets_in, cells), strict=True):
            word = row - start
            # A bare number outside a mention of its entity may be a mention that lost its brackets.
            if brackets is None or (not brackets and not all(map(opened.get, _NUMBER.findall(cell)))):
                cause = f"the last column, {cell[:40]!r}, is not coreference"
                self._oddity(cause, _MIXED if " " in cell.strip() else _ADD_COLUMN, self.rows[row])
                brackets = brackets_for_scorer_pl(cell) if self.source.as_scorer_pl else ()
            for entity, opens, closes, entity_type, piece_of in brackets:
                if entity not in entities:
                    entities[entity], opened[entity] = [], []
                if not closes:
                    opened[entity].append(word)
                elif opens or opened[entity]:
                    first = word if opens else opened[entity].pop()
                    if piece_of:
                        pieces.setdefault((entity, piece_of), []).append((first, word))
                    else:
                        entities[entity].append(Mention(first, word, entity_type))
                else:
                    cause = f"a mention of entity {entity} closes here but never opened"
                    fix = f"add '({entity}' to the last column of its first token"
                    self._fault(cause, fix, self.rows[start + word])
        for (entity, letters), spans in pieces.items():
            if len(spans) == 1:
                cause = f"{entity}{letters} is not coreference, as no other piece has that label"
                self._fault(
                    cause, f"label the other pieces, or write {entity} alone", self.rows[start + spans[0][0]]
                )
            entities[entity].append(joined(spans))
        unclosed = [(word, entity) for entity, words in opened.items() for word in words]
        for word, entity in sorted(unclosed):
            cause = f"a mention of entity {entity} opens here and never closes"
            fix = f"add '{entity})' to the last column of its final token"
            self._fault(cause, fix, self.rows[start + word])
        return tuple(map(tuple, filter(None, entities.values())))

    def _oddity(self, cause: str, fix: str, line: int) -> None:
        """Report a fault that scorer.pl passes over."""
        if self.source.as_scorer_pl:
            place = describe_place(self.source.name, self.first_line + int(line))
            self.notices.append(Notice(_AS_SCORER_PL, place))
        else:
            self._fault(cause, fix, line)

    def _fault(self, cause: str, fix: str, line: int) -> None:
        self.source.fault(cause, fix, self.first_line + int(line))


def _between(ordered: list[int], start: int, stop: int) -> slice:
    """Return the slice of a sorted list whose values lie from `start` up to `stop`."""
    return slice(bisect_left(ordered, start), bisect_left(ordered, stop))


def _could_be_coreference(cell: str) -> bool:
    return bool(NO_MENTION.fullmatch(cell) or _MEANT_AS_BRACKET.search(cell))
