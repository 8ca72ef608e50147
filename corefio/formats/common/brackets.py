"""The order in which writers put the brackets of nested mentions on a word."""

from collections.abc import Iterable
from typing import NamedTuple


class Marked(NamedTuple):
    """A run of nodes, with the text of its brackets."""

    first: int
    last: int
    opening: str
    closing: str
    alone: str
    """Stands for both on a run of one node."""


def brackets_by_node(runs: Iterable[Marked]) -> dict[int, list[str]]:
    """Well nested: what closes comes before what opens, and a run of one node stands innermost."""
    nodes: dict[int, tuple[list[str], list[str], list[str]]] = {}
    for run in sorted(runs, key=lambda run: (run.first, -run.last)):
        _, openings, alone = nodes.setdefault(run.first, ([], [], []))
        if run.first == run.last:
            alone.append(run.alone)
        else:
            openings.append(run.opening)
            nodes.setdefault(run.last, ([], [], []))[0].append(run.closing)
    return {
        node: [*reversed(closings), *openings, *alone] if openings else [*alone, *reversed(closings)]
        for node, (closings, openings, alone) in nodes.items()
    }


def cell(text: str, blank: str = "_") -> str:
    """Text that cannot break a row."""
    return " ".join(text.split()) or blank
