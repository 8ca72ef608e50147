"""What the writers share: the order of the brackets that mark mentions, and text that is safe in a cell.

A node is whatever a format can put a bracket on: a word or, in some formats, an empty node.
"""

from collections.abc import Iterable
from typing import NamedTuple


class Marked(NamedTuple):
    """A run of nodes, from the first to the last, with the text of its brackets."""

    first: int
    last: int
    opening: str
    closing: str
    alone: str
    """The text that stands for both brackets on a run of one node."""


def brackets_by_node(runs: Iterable[Marked]) -> dict[int, list[str]]:
    """Return the brackets on each node, well nested.

    What closes comes before what opens, and a run of one node stands innermost.
    """
    nodes: dict[int, tuple[list[str], list[str], list[str]]] = {}
    for run in sorted(runs, key=lambda run: (run.first, -run.last)):
        _, openings, alone = nodes.setdefault(run.first, ([], [], []))
        if run.first == run.last:
            alone.append(run.alone)
        else:
            openings.append(run.opening)
            closings, _, _ = nodes.setdefault(run.last, ([], [], []))
            closings.append(run.closing)
    return {
        node: [*reversed(closings), *openings, *alone] if openings else [*alone, *reversed(closings)]
        for node, (closings, openings, alone) in nodes.items()
    }


def cell(text: str, blank: str = "_") -> str:
    """Return the text without tabs or line ends, which would break a row, or `blank` if it is empty."""
    return " ".join(text.split()) or blank
