"""Writing CorefUD's `Entity=` attribute, as udapi and the UD validator read it.

    her     Entity=(e2-person-2(e1-person-1)
    father  Entity=e2)

An opening bracket gives the entity's id, its type, and which word is the head. A mention that is not one run
of nodes is written in parts, labelled `e3[1/2]` and `e3[2/2]`.

A node is a word or an empty node, which stands for a word that is not in the text. Nodes count rows, from 0.
A position is a word's index among the words or, for an empty node, a fraction between two of those.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from corefio.align.empty_nodes import has_gap
from corefio.document import Document, Entity, Mention
from corefio.formats.common.brackets import Marked, brackets_by_node
from corefio.formats.common.losses import crossing_mentions, has_repeats
from corefio.formats.conllu.entity_reader import BracketLayout

DECLARATION = "eid-etype-head-other"

_RESERVED = re.compile(r"[-()|=\[\]\s]")
_REPEATED = "a span is a mention more than once; it is written so to keep its score, but is not valid CorefUD"
_CROSSING = (
    "two mentions of one entity cross; they are written so to keep their score, but are not valid CorefUD"
)


class EntityWriter:
    """A writer of the documents of one file, in which no two entities may share an id."""

    def __init__(self, declaration: str = DECLARATION) -> None:
        self._layout = BracketLayout.of(declaration)
        self._prefix = "e" if "eid" in declaration.split("-") else ""  # GUM's GRP is a bare number
        self._written = 0

    def values(self, document: Document, empty_positions: Iterable[float]) -> dict[float, str]:
        """Return the value of `Entity=` by position, in a text that has empty nodes at these positions."""
        positions = sorted([*range(len(document.words)), *empty_positions])
        nodes = {position: node for node, position in enumerate(positions)}
        marks: list[Marked] = []
        for entity, name in zip(document.entities, self._names(document), strict=True):
            for mention, parts in zip(entity, _parts(entity, nodes), strict=True):
                marks.extend(self._marks(mention, name, parts, positions))
        return {positions[node]: "".join(brackets) for node, brackets in brackets_by_node(marks).items()}

    def _names(self, document: Document) -> list[str]:
        first = self._written + 1
        self._written += len(document.entities)
        # Which entity a repeated mention counts for can depend on the ids' order as text, where e10 < e9.
        width = len(str(self._written)) if has_repeats(document) else 1
        return [f"{self._prefix}{number:0{width}}" for number in range(first, self._written + 1)]

    def _marks(
        self, mention: Mention, name: str, parts: list[range], positions: list[float]
    ) -> Iterator[Marked]:
        """Yield the brackets of each part of a mention."""
        fields = [""] * (max(self._layout) + 1)
        if self._layout.type >= 0:
            fields[self._layout.type] = _RESERVED.sub("_", mention.type or "")
        head = mention.zero.position if mention.zero else mention.head
        if head is not None:
            covered = [positions[node] for part in parts for node in part]
            fields[self._layout.head] = str(bisect_left(covered, head) + 1)
        elif len(parts) > 1 and len(parts[-1]) == 1:
            fields[self._layout.head] = "1"  # udapi's default, without which it fails on such a last part
        for number, part in enumerate(parts, 1):
            label = f"{name}[{number}/{len(parts)}]" if len(parts) > 1 else name
            fields[self._layout.id] = label
            opening = "(" + "-".join(fields).rstrip("-")
            yield Marked(part[0], part[-1], opening, f"{label})", f"{opening})")


def invalidities(document: Document) -> Iterator[str]:
    """Yield what the UD validator will refuse in these chains, however they are written."""
    if has_repeats(document):
        yield _REPEATED
    if any(map(_has_crossing, document.entities)):
        yield _CROSSING


def _has_crossing(entity: Entity) -> bool:
    """Return whether two mentions share a node, and each has one that the other lacks."""
    if crossing_mentions(entity, may_touch=False):
        return True
    discontinuous = [set(mention.positions) for mention in entity if has_gap(mention)]
    if not discontinuous:
        return False
    every = [set(mention.positions) for mention in entity]
    return any(one & other and one - other and other - one for one in discontinuous for other in every)


def _parts(entity: Entity, nodes: dict[float, int]) -> list[list[range]]:
    """Return the runs of nodes in which to write each mention, so that the brackets pair as meant."""
    parts = [_runs([nodes[position] for position in mention.positions]) for mention in entity]
    crossing = set(crossing_mentions(entity, may_touch=True))
    divided = [place for place, runs in enumerate(parts) if len(runs) > 1 or place in crossing]
    extents = {place: range(parts[place][0].start, parts[place][-1].stop) for place in divided}
    for place, extent in extents.items():
        # The parts of overlapping mentions cannot be told apart, and to step over an empty node of a mention
        # inside is to cross that mention. One that only steps over empty nodes takes them in instead.
        overlaps = any(other != place and _overlap(extent, extents[other]) for other in divided)
        if (overlaps or _steps_into_another(parts[place], parts)) and not has_gap(entity[place]):
            parts[place] = [extent]
    for place in divided:
        others = [run for runs in parts for run in runs] if len(parts[place]) > 1 else []
        if place in crossing or any(_cross(run, other) for run in parts[place] for other in others):
            # A closing bracket ends its entity's latest opening, but a part of one node needs none.
            parts[place] = [range(node, node + 1) for run in parts[place] for node in run]
    return parts


def _steps_into_another(own: list[range], mentions: list[list[range]]) -> bool:
    """Return whether any mention has a run with both a node of these runs and a node between them."""
    covered = {node for run in own for node in run}
    skipped = set(range(own[0].start, own[-1].stop)) - covered
    return any(covered.intersection(run) and skipped.intersection(run) for runs in mentions for run in runs)


def _runs(nodes: list[int]) -> list[range]:
    """Group sorted nodes into runs of neighbours."""
    runs: list[range] = []
    for node in nodes:
        if runs and runs[-1].stop == node:
            runs[-1] = range(runs[-1].start, node + 1)
        else:
            runs.append(range(node, node + 1))
    return runs


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


def _cross(one: range, other: range) -> bool:
    return one[0] < other[0] < one[-1] < other[-1] or other[0] < one[0] < other[-1] < one[-1]
