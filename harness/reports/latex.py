"""Setting a table in LaTeX. The output needs the package booktabs, and no other."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby
from math import ceil
from typing import NamedTuple

from corefio.inert import printable

PAGE_WIDTH = 76
"""About how many letters of headings fit across a page, beside the systems' names."""
SCORE_WIDTH = 9
"""The width of a score with its standard deviation, in letters."""

_GREEK = {
    letter: rf"$\{unicodedata.name(letter).split()[-1].lower()}$" for letter in "αβγδεζηθικμνξπρστυφχψω"
}
_ESCAPES = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        **_GREEK,
        "λ": r"$\lambda$",  # Unicode spells it "lamda"
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        '"': r'\texttt{"}',
        "[": "{[}",
        "*": "{*}",
        "|": r"\textbar{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "³": r"\textsuperscript{3}",
        "∅": r"$\emptyset$",
        "±": r"$\pm$",
        "†": r"$\dagger$",
    }
)
_DASH = re.compile("-(?=-)")  # two hyphens would merge into one dash


class Column(NamedTuple):
    """A column of a table. Its headings are plain text, and its cells are LaTeX."""

    heading: str
    group: str
    is_numeric: bool
    cells: Sequence[str]


def escaped(text: str) -> str:
    """Return LaTeX that prints this text."""
    return _DASH.sub("-{}", printable(text).translate(_ESCAPES))


def score(mean: str, sd: str, *, is_best: bool, is_marked: bool) -> str:
    """Return a score with its standard deviation, if any. The dagger takes no room, so digits line up."""
    text = rf"\textbf{{{mean}}}" if is_best else mean
    if sd:
        text += rf"{{\tiny$\pm${sd}}}"
    return text + r"\rlap{$^\dagger$}" if is_marked else text


def tabular(columns: Sequence[Column]) -> str:
    """Return the columns as a `tabular` environment."""
    alignment = "".join("r" if column.is_numeric else "l" for column in columns)
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule"]
    if any(column.group for column in columns):
        lines += _group_headings(columns)
    lines += [_row([escaped(column.heading) for column in columns]), r"\midrule"]
    lines += map(_row, zip(*(column.cells for column in columns), strict=True))
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])


def floating_table(columns: Sequence[Column], caption: str, signature: str) -> str:
    """Return a table as wide as the page, whose caption ends in the signature."""
    caption = escaped(caption)
    if signature:
        # The signature has no spaces, so a line may break, and stretch, after each of its fields.
        breakable = escaped(signature).replace(r"\textbar{}", r"\textbar\hspace{0pt plus 2em}")
        caption += rf" Signature: {{\footnotesize\texttt{{{breakable}}}}}"
    # A box keeps the table centred even on a page that is too narrow for it.
    blocks = (f"\\makebox[\\linewidth]{{%\n{tabular(block)}}}" for block in _blocks(columns))
    lines = [
        r"\begin{table*}[tp]  % needs \usepackage{booktabs}",
        r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
        "\n\\par\\medskip\n".join(blocks),
        rf"\caption{{{caption}}}",
        r"\end{table*}",
    ]
    return "\n".join(lines)


def _blocks(columns: Sequence[Column]) -> list[Sequence[Column]]:
    """Cut a table that is too wide into even blocks, each of which repeats the first column."""
    names, *figures = columns
    if any(column.group for column in columns):
        return [columns]
    for count in range(1, len(figures) + 1):
        size = ceil(len(figures) / count)
        blocks = [figures[start : start + size] for start in range(0, len(figures), size)]
        if all(_width(block) <= PAGE_WIDTH for block in blocks):
            return [[names, *block] for block in blocks]
    return [columns]


def _width(columns: Sequence[Column]) -> int:
    return sum(max(len(column.heading), SCORE_WIDTH) for column in columns)


def _group_headings(columns: Sequence[Column]) -> list[str]:
    """Return the row of headings that span several columns, and the rules under them."""
    headings, rules, first = [], [], 1
    for group, members in groupby(column.group for column in columns):
        span = len(list(members))
        headings.append(rf"\multicolumn{{{span}}}{{c}}{{{escaped(group)}}}")
        if group:
            rules.append(rf"\cmidrule(lr){{{first}-{first + span - 1}}}")
        first += span
    return [_row(headings), " ".join(rules)]


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"
