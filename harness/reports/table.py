"""A table of results, and its renderings as plain text, CSV, Markdown and LaTeX.

Cells may hold text from users' files. Each rendering escapes it, so that it never becomes markup, a
spreadsheet formula or a terminal command.
"""

import csv
import io
import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple, Self, TypeGuard

from corefio.inert import printable
from harness.reports import latex

Cell = str | int | float | None
TableFormat = Literal["table", "csv", "markdown", "latex"]

UNDEFINED = "n/a"
_MARKDOWN = re.compile(
    r"[\\`*_\[\]<>|~$&#!@]"
    r"|:(?=\S)|(?<=www)\."  # these would make a link, or an emoji
)
_LIST_MARKER = re.compile(r"^(\d*)([-+.)])(?=\s|-|$)")
# Where a comma marks decimals, a spreadsheet starts a new cell at each semicolon.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[-+=@])')


class Undefined(float):
    """A figure with nothing to divide by. Readers see UNDEFINED, and programs get the official scorers' 0."""


class FigureText(str):
    """A figure that is already written out, such as an interval. Web pages align it like a number."""


class PaperFigure(FigureText):
    """A score as papers print it, such as "76.29 ± 0.20†". The best is set in bold where a format can."""

    mean: str
    sd: str
    is_best: bool
    is_marked: bool

    @classmethod
    def of(cls, value: float | None, sd: float | None, *, is_best: bool, is_marked: bool) -> Self:
        """Return the cell for a score, with its standard deviation over seeds unless that is None."""
        mean, spread = figure_text(value), "" if sd is None else figure_text(sd)
        cell = cls(mean + (f" ± {spread}" if spread else "") + ("†" if is_marked else ""))
        cell.mean, cell.sd, cell.is_best, cell.is_marked = mean, spread, is_best, is_marked
        return cell


class Table(NamedTuple):
    """A header and rows of cells, with optional lines of text above and below them.

    Floats show two decimals, except in CSV. None is an undefined figure, and "" is an empty cell.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    title: str = ""
    note: str = ""
    """This line goes under the table. As a rule it is the signature of the scores."""
    settings: str = ""
    """This line goes above the table, and says in plain words what was scored and how."""
    caption: str = ""
    """These sentences say how to read the table, or what it shows. In LaTeX they make it a float."""
    groups: Sequence[str] = ()
    """A heading above each column's own, which neighbours may share, as MUC's P, R and F1 do."""

    def render(self, format: TableFormat = "table") -> str:
        """Return the table as text in this format, with no final newline."""
        return {"table": _plain, "csv": _csv, "markdown": _markdown, "latex": _latex}[format](self)

    def to_dict(self) -> dict[str, object]:
        """Return the fields for JSON, with each `FigureText` as a plain string."""
        rows = [[str(cell) if isinstance(cell, FigureText) else cell for cell in row] for row in self.rows]
        return self._asdict() | {"rows": rows}

    @property
    def columns(self) -> list[list[Cell]]:
        """The cells of each column, without its heading."""
        return [[row[column] for row in self.rows] for column in range(len(self.header))]

    @property
    def numeric(self) -> list[bool]:
        """Whether each column holds numbers, which are aligned to the right."""
        return [any(map(_is_number, column)) for column in self.columns]

    @property
    def texts(self) -> list[list[str]]:
        """The header and then the rows, with each cell as a reader sees it."""
        headings = zip_longest(self.groups, self.header, fillvalue="")
        header = [f"{group} {heading}" if group else heading for group, heading in headings]
        return [[_text(cell) for cell in row] for row in (header, *self.rows)]


def captioned(tables: Sequence[Table], settings: str, signature: str = "") -> list[Table]:
    """Return the tables with the settings above each, and the signature under the last."""
    return [
        table._replace(settings=settings, note=signature if place == len(tables) else table.note)
        for place, table in enumerate(tables, 1)
    ]


def markdown_text(text: str) -> str:
    """Return the text on one line, with a backslash before whatever Markdown would read as markup."""
    return _LIST_MARKER.sub(r"\1\\\2", _MARKDOWN.sub(r"\\\g<0>", printable(text).strip()))


def spreadsheet_text(text: str) -> str:
    """Return the text on one line, with an apostrophe where a spreadsheet would see a formula."""
    return _FORMULA.sub(r"\1'", printable(text))


def is_defined(figure: Cell) -> TypeGuard[float]:
    """Return whether the cell holds a real figure, and not None, `Undefined` or text."""
    return isinstance(figure, float) and not isinstance(figure, Undefined)


def figure_text(figure: float | None) -> str:
    """Return the figure with two decimals, or "n/a"."""
    return f"{figure:z.2f}" if is_defined(figure) else UNDEFINED


def _is_number(cell: Cell) -> bool:
    return isinstance(cell, PaperFigure) or not isinstance(cell, str)


def _text(cell: Cell) -> str:
    return figure_text(cell) if cell is None or isinstance(cell, float) else printable(str(cell))


def _plain(table: Table) -> str:
    texts = table.texts
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    aligners = [str.rjust if numeric else str.ljust for numeric in table.numeric]

    def line(row: Sequence[str]) -> str:
        cells = (align(text, width) for align, text, width in zip(aligners, row, widths, strict=True))
        return "  ".join(cells).rstrip()

    header, *rows = map(line, texts)
    rule = "  ".join("-" * width for width in widths)
    above, below = map(printable, (table.title, table.settings)), map(printable, (table.caption, table.note))
    lines = [*above, header, rule, *rows, *below]
    return "\n".join(filter(None, lines))


def _csv(table: Table) -> str:
    output = io.StringIO()
    rows = (
        [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row]
        for row in (table.header, *table.rows)
    )
    csv.writer(output, lineterminator="\n").writerows(rows)
    return output.getvalue().removesuffix("\n")


def _caption_with_bold(table: Table) -> str:
    """Return the caption for a format that has bold type, which a terminal lacks."""
    has_best = any(isinstance(cell, PaperFigure) and cell.is_best for row in table.rows for cell in row)
    return f"{table.caption} The best in each column is bold." if has_best else table.caption


def _markdown(table: Table) -> str:
    header = [markdown_text(text) for text in table.texts[0]]
    rows = [[_markdown_cell(cell) for cell in row] for row in table.rows]
    rule = ["---:" if numeric else "---" for numeric in table.numeric]
    paragraphs = []
    if table.title:
        paragraphs.append(f"**{markdown_text(table.title)}**")
    paragraphs.append(markdown_text(table.settings))
    paragraphs.append("\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows)))
    paragraphs.append(markdown_text(_caption_with_bold(table)))
    if table.note:
        # A backtick cannot be escaped inside a code span.
        note = printable(table.note).replace("`", "'")
        paragraphs.append(f"`{note}`")
    return "\n\n".join(filter(None, paragraphs))


def _markdown_cell(cell: Cell) -> str:
    if isinstance(cell, PaperFigure) and cell.is_best:
        return f"**{cell.mean}**{cell.removeprefix(cell.mean)}"
    return markdown_text(_text(cell))


def _latex(table: Table) -> str:
    rows = [[_latex_cell(cell) for cell in row] for row in table.rows]
    groups = table.groups or [""] * len(table.header)
    columns = [
        latex.Column(table.header[place], groups[place], is_numeric, [row[place] for row in rows])
        for place, is_numeric in enumerate(table.numeric)
    ]
    if table.caption:
        sentences = [f"{line}." for line in (table.title, table.settings) if line]
        body = latex.floating_table(columns, " ".join([*sentences, _caption_with_bold(table)]), table.note)
    else:
        body = latex.tabular(columns)
    title, settings, note = (
        f"% {printable(text)}" if text else "" for text in (table.title, table.settings, table.note)
    )
    return "\n".join(filter(None, [title, settings, body, note]))


def _latex_cell(cell: Cell) -> str:
    if isinstance(cell, PaperFigure):
        return latex.score(cell.mean, cell.sd, is_best=cell.is_best, is_marked=cell.is_marked)
    return latex.escaped(_text(cell))
