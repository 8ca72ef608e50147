"""The brackets of CorefUD's `Entity=` attribute."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress, islice
from math import floor
from operator import itemgetter
from typing import Any, NamedTuple

from corefio.document import EmptyNode, Entity, Mention
from corefio.files.source import Source
from corefio.formats.common.cells import Ints

_ITEM = re.compile(r"(\(?)([^()]+)(\)?)")
_PART = re.compile(r"(.+)\[(\d{1,9})/(\d{1,9})\]")
_ABSENT = -1  # the last of the blanks that pad an opening's fields


class Layout(NamedTuple):
    """Where `# global.Entity` puts the fields of an opening bracket."""

    id: int
    type: int
    head: int

    @classmethod
    def of(cls, declaration: str) -> "Layout":
        places = {name: place for place, name in enumerate(declaration.split("-"))}
        return cls(
            places.get("eid", places.get("GRP", 0)), places.get("etype", _ABSENT), places.get("head", _ABSENT)
        )


@dataclass
class _Pieces:
    """A discontinuous mention, while its parts are being read."""

    node: int
    positions: list[float] = field(default_factory=list)
    is_open: bool = True


_Opening = tuple[int, str, str, _Pieces | None]
"""Its node, entity type and head place, and the mention that it is a part of."""


@dataclass
class EntityReader:
    """Reads one document. Nodes are its words and empty nodes, counted together."""

    source: Source
    layout: Layout | None
    positions: Sequence[Any]
    """Of each node: an int for a word, a float for an empty node."""
    lines: Ints
    sentences: list[int]
    empty_nodes: tuple[EmptyNode, ...]

    def __post_init__(self) -> None:
        self._zeros = {node.position: node for node in self.empty_nodes}
        self._unfinished: dict[str, list[_Pieces]] = {}

    def read(self, nodes: list[int], miscs: list[str]) -> tuple[Entity, ...]:
        values = [f"|{misc}".partition("|Entity=")[2].partition("|")[0] for misc in miscs]
        if self.layout is None:
            for node in islice(compress(nodes, values), 1):
                self._fault("Entity= is used but never declared", _DECLARE, node)
            return ()
        pick, padding = itemgetter(*self.layout), [""] * (max(self.layout) + 2)
        entities: defaultdict[str, list[Mention]] = defaultdict(list)
        opened: defaultdict[str, list[_Opening]] = defaultdict(list)
        for node, items in zip(nodes, map(_ITEM.findall, values), strict=True):
            for opens, body, closes in items:
                if opens:
                    label, entity_type, head = pick(body.split("-") + padding)
                    opening = node, entity_type, head, self._open_part(label, node) if "[" in label else None
                    if not closes:
                        opened[label].append(opening)
                        continue
                elif closes and opened[body]:
                    label, opening = body, opened[body].pop()
                else:
                    cause = f"a mention of entity {body[:40]} closes here but never opened"
                    fix = _BARE_ID if "-" in body else f"add '({body[:40]}' to Entity= on its first word"
                    self._fault(cause, fix, node)
                    continue
                if mention := self._mention(label, opening, node):
                    entities[label.rpartition("[")[0] if opening[3] else label].append(mention)
        self._check_closed(opened)
        # The official scorer gives a mention in two entities to the last, and its last tie-break is the id.
        order = sorted([(min(map(_first_position, mentions)), label) for label, mentions in entities.items()])
        return tuple([tuple(entities[label]) for _, label in order])

    def _mention(self, label: str, opening: _Opening, node: int) -> Mention | None:
        """The mention that closes here, or None if a part of it is still to come."""
        first, entity_type, place, pieces = opening
        if self.sentences[pieces.node if pieces else first] != self.sentences[node]:
            self._fault("the mention that opens here crosses a sentence", "close it in this sentence", first)
        positions = self.positions[first : node + 1]
        if pieces and not (positions := self._close_part(label, pieces, positions)):
            return None
        head: Any = None
        if place.isdecimal() and len(place) < 10 and 0 < (number := int(place)) <= len(positions):
            head = positions[number - 1]
        elif place:
            cause = f"the head, {place[:40]!r}, is not among this mention's {len(positions)} words"
            self._fault(cause, "count the head from 1 within the mention", first)
        start, end = positions[0], positions[-1]
        if not pieces and type(start) is int and end - start == node - first:
            return Mention(start, end, entity_type or None, head)
        return self._irregular(positions, entity_type or None, head)

    def _open_part(self, label: str, node: int) -> _Pieces | None:
        """A later part joins the oldest unfinished mention of its entity that has no part open."""
        if not (part := _PART.fullmatch(label)):
            return None
        unfinished = self._unfinished.setdefault(part[1], [])
        if int(part[2]) > 1:
            for pieces in unfinished:
                if not pieces.is_open:
                    pieces.is_open = True
                    return pieces
            self._fault(f"part {label} follows no earlier part", "add the first part, or renumber", node)
        unfinished.append(_Pieces(node))
        return unfinished[-1]

    def _close_part(self, label: str, pieces: _Pieces, positions: Sequence[float]) -> list[float]:
        """The mention's positions, once its last part has closed."""
        entity, _, place = label.removesuffix("]").rpartition("[")
        number, total = map(int, place.split("/"))
        pieces.positions.extend(positions)
        pieces.is_open = False
        if number != total:
            return []
        self._unfinished[entity] = [other for other in self._unfinished[entity] if other is not pieces]
        return sorted(set(pieces.positions))

    def _irregular(self, positions: Sequence[float], entity_type: str | None, head: float | None) -> Mention:
        """A mention that holds an empty node, or was read in parts."""
        words = [int(position) for position in positions if position not in self._zeros]
        plain = len(words) == len(positions) == words[-1] - words[0] + 1 if words else False
        zero = self._zeros.get(positions[0] if head is None else head)
        words = words or [floor(positions[0] + 0.5)]  # the nearest word is in the same sentence
        return Mention(
            words[0],
            words[-1],
            entity_type,
            head=None if zero or head is None else int(head),
            nodes=None if plain else tuple(sorted(set(positions))),
            zero=zero,
        )

    def _check_closed(self, opened: dict[str, list[_Opening]]) -> None:
        for node, label in sorted((node, label) for label, stack in opened.items() for node, *_ in stack):
            cause = f"a mention of entity {label} opens here and never closes"
            self._fault(cause, f"add '{label})' to Entity= on its last word", node)
        for label, unfinished in self._unfinished.items():
            for pieces in unfinished:
                cause = f"a mention of entity {label} starts here and lacks its last part"
                self._fault(cause, "add that part, or renumber the parts", pieces.node)

    def _fault(self, cause: str, fix: str, node: int) -> None:
        self.source.fault(cause, fix, int(self.lines[node]))


def _first_position(mention: Mention) -> float:
    return mention.nodes[0] if mention.nodes else mention.start


_BARE_ID = "close it with the id alone, and use no hyphen in an id"
_DECLARE = "add a line such as '# global.Entity = eid-etype-head-other' after the first '# newdoc'"
