"""Working out how CoNLL rows are laid out, where nothing in the file says.

The word stands in a different column in each corpus, but always right after the column that counts the words.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from corefio.formats.common.cells import CellGrid, Ints

ONTONOTES, NO_COLUMN = 3, -1

# The column of the word in each known order of five columns or more. The first that fits is taken.
_WORD_COLUMNS = (
    ONTONOTES,  # document, part, number, word
    1,  # number, word: SemEval-2010 and ANCOR
    2,  # document, number, word
    5,  # topic, subtopic, document, sentence, number, word: ECB+
    4,  # document, part, sentence, number, word
)
_NARROW = 4
_ROWS_TRIED = 24


def multiword_tokens(table: CellGrid, rows: Ints) -> Ints:
    """Return the unmarked rows such as ANCOR's `46-47 au`, which only repeat the words that follow them."""
    if table.numbers(rows[:2], 0).max(initial=-1) < 0:  # The first column does not count words.
        return rows[:0]
    numbers = table.numbers(rows, 0)
    before_word = np.flatnonzero((numbers[:-1] < 0) & (numbers[1:] >= 0))
    others, next_numbers = rows[before_word], numbers[before_word + 1].tolist()
    ids = zip(table.cells(others, 0), next_numbers, strict=True)
    is_range = np.array([cell.startswith(f"{number}-") for cell, number in ids], bool)
    ranges: Ints = others[is_range & table.holds(others, table.widths[others] - 1, "-", "_")]
    return ranges


def word_columns(table: CellGrid, rows: Ints, widths: Ints, stops: list[int]) -> NDArray[np.int8]:
    """Return the column of each row's word, or NO_COLUMN. Each document's rows end at one of `stops`."""
    bounds = np.array(sorted({0, *stops}))  # np.unique would import numpy.ma, which is slow
    starts, lengths = bounds[:-1], np.diff(bounds)
    if not len(starts):
        return np.zeros(0, np.int8)
    widest = np.maximum.reduceat(widths, starts)
    # Each document's first rows are enough to judge by. A shorter one repeats its last.
    tried = rows[starts[:, None] + np.minimum(np.arange(_ROWS_TRIED), lengths[:, None] - 1)].ravel()
    last_cells = table.widths[tried] - 1
    columns = np.full(len(starts), ONTONOTES, np.int8)
    undecided = widest > _NARROW
    for column in _WORD_COLUMNS:
        if not undecided.any():
            break
        before = table.numbers(tried, np.minimum(column - 1, last_cells)).reshape(-1, _ROWS_TRIED)
        goes_up = (np.diff(before) == 1) & (before[:, 1:] > 0)
        counts_words = 2 * goes_up.sum(axis=1) >= np.minimum(lengths, _ROWS_TRIED)
        has_text = _has_text(table, tried, column).reshape(-1, _ROWS_TRIED).any(axis=1)
        fits = undecided & counts_words & has_text & (column < widest - 1)
        columns[fits] = column
        undecided &= ~fits
    for document in np.flatnonzero(widest <= _NARROW).tolist():
        own = slice(bounds[document], bounds[document + 1])
        width = int(widest[document])
        columns[document] = _narrow_word_column(table, rows[own][widths[own] == width], width)
    return np.repeat(columns, lengths)


def _has_text(table: CellGrid, rows: Ints, column: int) -> NDArray[np.bool_]:
    """Return whether each row's cell in this column is neither a number nor a dash."""
    columns = np.minimum(column, table.widths[rows] - 1)
    return (table.numbers(rows, columns) < 0) & ~table.holds(rows, columns, "-")


def _narrow_word_column(table: CellGrid, rows: Ints, width: int) -> int:
    """Find the word among four columns or fewer. It follows the columns of numbers, or is missing."""
    numeric = [column for column in range(width - 1) if table.numbers(rows, column).min() >= 0]
    column = numeric[-1] + 1 if numeric else 0
    return column if column < width - 1 else NO_COLUMN


def headerless_documents(table: CellGrid, first_rows: Ints, word_column: int) -> dict[int, str]:
    """Return the name of each document in a file with no headers, by the number of its first sentence.

    A document starts where the columns of the name and part change. A file's only document gets no name.

    Args:
        first_rows: The first row of each sentence.
    """
    if word_column < 2 or table.numbers(first_rows, 0).min() >= 0:  # no column names the document
        return {0: ""}
    names = table.cells(first_rows, 0)
    parts = table.numbers(first_rows, 1).clip(0).tolist()
    counts_sentences = all(one != other for one, other in pairwise(zip(names, parts, strict=True)))
    if word_column != ONTONOTES or counts_sentences:
        parts = [0] * len(names)
    ids = [f"({name}); part {part:03}" for name, part in zip(names, parts, strict=True)]
    starts = {at: name for at, name in enumerate(ids) if at == 0 or name != ids[at - 1]}
    return starts if len(starts) > 1 else {0: ""}
