import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefio.formats.common import cells
from corefio.formats.common.cells import CellGrid

# Long cells take a line past the offsets that one byte and two bytes can hold.
CELL = st.builds(
    str.__mul__, st.text("a7é“\x01", min_size=1, max_size=3), st.sampled_from([1, 1, 84, 22_000])
)
ROWS = st.lists(st.lists(CELL, min_size=3, max_size=5), min_size=1, max_size=6)


@given(ROWS, st.sampled_from(["", "\n"]))
def test_a_grid_gives_back_the_cells_that_its_text_was_made_of(rows, ending):
    lines = ["\t".join(row) for row in rows]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cells, "_BYTES_AT_ONCE", 1000)
        patch.setattr(cells, "_CELLS_AT_ONCE", 2)
        grid, every = CellGrid(("\n".join(lines) + ending).encode()), np.arange(len(rows))
        assert grid.widths.tolist() == list(map(len, rows))
        assert grid.lines(every) == lines
        assert grid.cells(every, 0) == [row[0] for row in rows]
        assert grid.cells(every, grid.widths - 1) == [row[-1] for row in rows]


@pytest.mark.parametrize("length", [*range(253, 258), *range(65_533, 65_538)])
def test_the_last_cell_is_found_in_a_line_at_the_edge_of_an_offset_size(length):
    grid = CellGrid(b"a\tb\tc\n" + b"x" * (length - 4) + b"\ty\tz\n")
    assert grid.cells(np.arange(2), 2) == ["c", "z"]


def test_equal_words_of_a_long_text_are_one_string(monkeypatch):
    monkeypatch.setattr(cells, "_LONG_TEXT", 3)
    first, other, again = CellGrid(b"1\tmill\t-\n2\triver\t-\n3\tmill\t-\n").words(np.arange(3), 1)
    assert (first, other) == ("mill", "river")
    assert first is again


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("  d   0  Ann \t (1) ", "d\t0\tAnn\t(1)"),
        ("1\tNew York\t\t(1)\t", "1\tNew York\t\t(1)"),
        (" \t ", ""),
        ("#begin document (two  words)", "#begin document (two  words)"),
        ("#  (3)", "#\t(3)"),
        ("d 10\xa0000 -", "d\t10\xa0000\t-"),
        ("\xa0 d \xa0 \xa0\xa0 Ann (1) \u3000", "d\tAnn\t(1)"),
        ("1\t\xa0\t-", "1\t\xa0\t-"),
        ("\xa0", ""),
        (" \xa0\t", ""),
    ],
)
@pytest.mark.parametrize("ending", ["", "\n"])
def test_each_line_is_split_by_its_own_separators(line, expected, ending):
    text = f"a b\n{line}\n1\tc d\te\n{line}\nf g{ending}"
    assert cells.tabbed(text.encode()).decode() == f"a\tb\n{expected}\n1\tc d\te\n{expected}\nf\tg\n"
