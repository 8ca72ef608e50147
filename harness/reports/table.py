"""A table of results, and its renderings. In each of them, text from users' files stays text."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeGuard

from corefio.inert import printable as printable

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


class Table(NamedTuple):
    """Floats show two decimals, except in CSV. None is an undefined figure, and "" an empty cell."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    title: str = ""
    note: str = ""
    """Goes under the table: the signature, as a rule."""
    settings: str = ""
    """Goes above the table: what was scored and how, in plain words."""

    def render(self, format: TableFormat = "table") -> str:
        return {"table": _plain, "csv": _csv, "markdown": _markdown, "latex": _latex}[format](self)

    @property
    def numeric(self) -> list[bool]:
        return [any(not isinstance(row[at], str) for row in self.rows) for at in range(len(self.header))]

    @property
    def texts(self) -> list[list[str]]:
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
    return isinstance(figure, float) and not isinstance(figure, Undefined)


def figure_text(figure: float | None) -> str:
    return f"{figure:z.2f}" if is_defined(figure) else UNDEFINED


def _text(cell: Cell) -> str:
    return figure_text(cell) if cell is None or isinstance(cell, float) else printable(str(cell))


def _plain(table: Table) -> str:
    texts = table.texts
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    layout = "  ".join(
        f"{{:{'<>'[right]}{width}}}" for right, width in zip(table.numeric, widths, strict=True)
    )
    header, *rows = (layout.format(*row).rstrip() for row in texts)
    rule = "  ".join("-" * width for width in widths)
    above = map(printable, [table.title, table.settings])
    return "\n".join(filter(None, [*above, header, rule, *rows, printable(table.note)]))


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
    rule = ["---:" if right else "---" for right in table.numeric]
    body = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
    title = table.title and f"**{markdown_text(table.title)}**"
    note = table.note and f"`{printable(table.note).replace('`', chr(39))}`"
    return "\n\n".join(filter(None, [title, markdown_text(table.settings), body, note]))


def _latex(table: Table) -> str:
    escapes = str.maketrans(_LATEX)
    header, *rows = (" & ".join(text.translate(escapes) for text in row) + r" \\" for row in table.texts)
    columns = "".join("lr"[right] for right in table.numeric)
    title, settings, note = (
        text and f"% {printable(text)}" for text in (table.title, table.settings, table.note)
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
