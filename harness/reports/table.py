"""A table of results, and its renderings as plain text, CSV, Markdown and LaTeX.

Cells may hold text from users' files. Each rendering escapes it, so that it never becomes markup, a
spreadsheet formula or a terminal command.
"""

import csv
import io
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeGuard

from corefio.inert import printable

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
_LATEX = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "[": "{[}",
    "*": "{*}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "³": r"\textsuperscript{3}",
    "∅": r"$\emptyset$",
}


class Undefined(float):
    """A figure with nothing to divide by. Readers see UNDEFINED, and programs get the official scorers' 0."""


class FigureText(str):
    """A figure that is already written out, such as an interval. Web pages align it like a number."""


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
        return [any(not isinstance(cell, str) for cell in column) for column in self.columns]

    @property
    def texts(self) -> list[list[str]]:
        """The header and then the rows, with each cell as a reader sees it."""
        return [[_text(cell) for cell in row] for row in (self.header, *self.rows)]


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
    lines = [printable(table.title), printable(table.settings), header, rule, *rows, printable(table.note)]
    return "\n".join(filter(None, lines))


def _csv(table: Table) -> str:
    output = io.StringIO()
    rows = (
        [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row]
        for row in (table.header, *table.rows)
    )
    csv.writer(output, lineterminator="\n").writerows(rows)
    return output.getvalue().removesuffix("\n")


def _markdown(table: Table) -> str:
    header, *rows = ([markdown_text(text) for text in row] for row in table.texts)
    rule = ["---:" if numeric else "---" for numeric in table.numeric]
    paragraphs = []
    if table.title:
        paragraphs.append(f"**{markdown_text(table.title)}**")
    paragraphs.append(markdown_text(table.settings))
    paragraphs.append("\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows)))
    if table.note:
        # A backtick cannot be escaped inside a code span.
        note = printable(table.note).replace("`", "'")
        paragraphs.append(f"`{note}`")
    return "\n\n".join(filter(None, paragraphs))


def _latex(table: Table) -> str:
    escapes = str.maketrans(_LATEX)
    header, *rows = (" & ".join(text.translate(escapes) for text in row) + r" \\" for row in table.texts)
    columns = "".join("r" if numeric else "l" for numeric in table.numeric)
    title, settings, note = (
        f"% {printable(text)}" if text else "" for text in (table.title, table.settings, table.note)
    )
    lines = [
        title,
        settings,
        rf"\begin{{tabular}}{{{columns}}}",
        r"\hline",
        header,
        r"\hline",
        *rows,
        r"\hline",
        r"\end{tabular}",
    ]
    return "\n".join(filter(None, [*lines, note]))
