"""What did CANDEL learn, and why did it choose this antecedent?"""

from collections.abc import Sequence
from typing import cast

from nltk import Tree
from pandas import DataFrame

from corefio import Document, Text
from corefio.english.pronouns import PronounType
from harness.reports.charts.patterns import pattern_chart
from harness.reports.panels.panel import Panel, frame_of
from harness.reports.panels.selection import OpenRun
from harness.reports.table import Table
from harness.runs.run import Run
from harness.scorers.analysis import find_links
from harness.systems.pronouns.decisions import (
    Decision,
    Explanation,
    PatternRecord,
    Position,
    TypeDescription,
    route,
)

PATTERNS_DRAWN = 12
FOLDED_LETTERS = 20
_WORD_BRACKETS = {"-LRB-": "(", "-RRB-": ")"}


def learned_by(run: Run, system: str) -> dict[PronounType, TypeDescription]:
    """Empty for a system that learns no patterns."""
    return cast(dict[PronounType, TypeDescription], run.systems[system].description.get("pronoun_types", {}))


def explanations_by(opened: OpenRun, system: str) -> dict[str, Explanation]:
    """For the documents that have a tree to draw. A user's system may explain itself in another shape."""
    return {
        name: cast(Explanation, found)
        for name, found in opened.explanations(system).items()
        if isinstance(found, dict) and found.keys() >= Explanation.__required_keys__ and found["trees"]
    }


def mistakes(opened: OpenRun, system: str, key: Document) -> dict[int, str]:
    """What the key says of each pronoun that the system got wrong, by its word."""
    links = find_links([key], opened.predictions(system), opened.run.settings.protocol, pronouns_only=True)
    wrong = {link.anaphor.start: "The key gives it no antecedent." for link in links}
    missed = (link for link in links if link.error == "missed")
    return wrong | {
        link.anaphor.start: f"The key has “{key.quote(*link.antecedent.span)}”." for link in missed
    }


def pattern_table(patterns: Sequence[PatternRecord]) -> Table:
    rows = [(found["pattern"], found["origin"], found["positives"], found["negatives"]) for found in patterns]
    return Table(["Pattern", "Origin", "Positives", "Negatives"], rows)


def learned_panel(learned: TypeDescription) -> Panel:
    table = pattern_table(learned["patterns"])
    frame = frame_of(table).drop_duplicates("Pattern").head(PATTERNS_DRAWN)
    note = (
        "A pattern describes paths from a pronoun to a candidate. S holds the most specific ones, G the most "
        "general, and the interior lies between. The best are drawn; the table has more."
    )
    return Panel("What it learned", note, table, [pattern_chart(frame)] if table.rows else [])


def candidate_table(text: Text, decision: Decision) -> Table:
    rows = [
        (rank, text.quote(*found["span"]), found["path"], found["score"], found["reason"])
        for rank, found in enumerate(decision["candidates"], 1)
    ]
    return Table(["Rank", "Candidate", "Path", "Score", "Why"], rows)


def tree_frame(bracketed: str, start: Position, end: Position, *, whole: bool = False) -> DataFrame:
    """A layout for `tree_chart`. Unless `whole`, each subtree beside the path is folded into its words."""
    path = set(route(start, end))
    ends = (tuple(start), tuple(end))
    rows: list[dict[str, object]] = []
    used = 0

    def place(node: Tree | str, position: tuple[int, ...]) -> dict[str, object]:
        nonlocal used
        if isinstance(node, str):
            label, marked = _shortened(node), any(position[: len(one)] == one for one in ends)
            x = used + (len(label) + 3) / 2
            used += len(label) + 3
        else:
            label, marked = node.label(), position in path
            above_path = any(one[: len(position)] == position != one for one in ends)
            below = node if whole or above_path else [" ".join(node.leaves())]
            first = used
            children = [place(child, (*position, at)) for at, child in enumerate(below)]
            x = (cast(float, children[0]["x"]) + cast(float, children[-1]["x"])) / 2 if children else first
            for child in children:
                child["parent_x"] = x
        walked = bool(position) and {position, position[:-1]} <= path
        rows.append(
            {"Label": label, "x": x, "y": len(position), "word": isinstance(node, str)}
            | {"marked": marked, "walked": walked}
        )
        return rows[-1]

    place(Tree.fromstring(bracketed), ())
    return DataFrame(rows)


def _shortened(words: str) -> str:
    for name, bracket in _WORD_BRACKETS.items():
        words = words.replace(name, bracket)
    return words if len(words) <= FOLDED_LETTERS else f"{words[: FOLDED_LETTERS - 1]}…"
