"""The drawings of the Patterns page: what CANDEL learned, and the path to a candidate on its tree.

CANDEL resolves a pronoun by the path through the parse tree to each candidate antecedent. It learns patterns
over such paths from positive and negative training pairs. A position addresses a node of the tree by the
child to take at each level below the root.
"""

from collections.abc import Sequence
from typing import Any

from nltk import Tree
from pandas import DataFrame

from corefio.syntax.treebank.tags import BRACKETS
from harness.reports.charts.patterns import pattern_chart
from harness.reports.panels.panel import Panel, frame_of
from harness.reports.table import Table
from harness.systems.pronouns.decisions import (
    PatternRecord,
    Position,
    TypeDescription,
    route,
)

PATTERNS_DRAWN = 12
FOLDED_LETTERS = 14
LETTERS_BETWEEN_WORDS = 2
CAPITAL_WIDTH = 1.4
"""A letter of a constituent's label is as wide as this many of a word's."""


def pattern_table(patterns: Sequence[PatternRecord]) -> Table:
    """Return a table of patterns, each with the training pairs that it matches."""
    rows = [(found["pattern"], found["origin"], found["positives"], found["negatives"]) for found in patterns]
    return Table(["Pattern", "Origin", "Positives", "Negatives"], rows)


def learned_panel(learned: TypeDescription) -> Panel:
    """Return the patterns that were learned for one type of pronoun, with a chart of the best."""
    table = pattern_table(learned["patterns"])
    frame = frame_of(table).drop_duplicates("Pattern").head(PATTERNS_DRAWN)
    note = (
        "A pattern describes paths from a pronoun to a candidate. S holds the most specific ones, G the most "
        "general, and the interior lies between. The best are drawn; the table has more."
    )
    return Panel("What it learned", note, table, [pattern_chart(frame)] if table.rows else [])


def tree_frame(bracketed: str, start: Position, end: Position, *, whole: bool = False) -> DataFrame:
    """Lay out a bracketed tree for `tree_chart`, with the path from `start` to `end` marked.

    The words stand in a row, and each constituent is centred above its children. Unless the `whole` tree is
    wanted, each subtree beside the path is folded into its words.
    """
    path = set(route(start, end))
    ends = (tuple(start), tuple(end))
    rows: list[dict[str, Any]] = []
    letters_used = 0.0

    def place(node: Tree | str, position: tuple[int, ...], room: float = 0) -> dict[str, Any]:
        """Lay out a subtree. Each word gets at least the `room` that the labels right above it need."""
        nonlocal letters_used
        if isinstance(node, str):
            label = _shortened(node)
            marked = any(_is_below(position, path_end) for path_end in ends)
            width = max(len(label), room) + LETTERS_BETWEEN_WORDS
            x = letters_used + width / 2
            letters_used += width
        else:
            label = node.label()
            marked = position in path
            unfolded = whole or any(_is_below(path_end, position) for path_end in ends)
            below = node if unfolded else [" ".join(node.leaves())]
            room = max(CAPITAL_WIDTH * len(label), room) if len(below) == 1 else 0
            children = [place(child, (*position, index), room) for index, child in enumerate(below)]
            x = (children[0]["x"] + children[-1]["x"]) / 2 if children else letters_used
            for child in children:
                child["parent_x"] = x
        is_root, parent = not position, position[:-1]
        row = {
            "Label": label,
            "x": x,
            "right": letters_used,
            "y": len(position),
            "word": isinstance(node, str),
            "marked": marked,
            "walked": not is_root and position in path and parent in path,
        }
        rows.append(row)
        return row

    place(Tree.fromstring(bracketed), ())
    return DataFrame(rows)


def _is_below(position: tuple[int, ...], ancestor: tuple[int, ...]) -> bool:
    return len(position) > len(ancestor) and position[: len(ancestor)] == ancestor


def _shortened(words: str) -> str:
    for name, bracket in BRACKETS.items():
        words = words.replace(name, bracket)
    return words if len(words) <= FOLDED_LETTERS else f"{words[: FOLDED_LETTERS - 1]}…"
