"""Reading the mentions in CorefUD's `Entity=` attribute, which stands in the MISC column of CoNLL-U.

    # global.Entity = eid-etype-head-other
    her     Entity=(e2-person-2(e1-person-1)
    father  Entity=e2)

An opening bracket has the fields that `global.Entity` declares: here the entity's id, its type, and which
word of the mention is the head. A closing bracket has only the id. A discontinuous mention is written in
parts, labelled `e3[1/2]` and `e3[2/2]`.

Stanza has an attribute of its own, which marks every word of a mention as its start, middle or end, or as a
unit that is all of it: `coref_chains=start-repr-id2,unit-id1`.

A node is a word or an empty node, which stands for a word that is not in the text. Nodes count rows, from 0.
A position is a word's index among the words or, for an empty node, a fraction between two of those.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress
from operator import itemgetter
from typing import Any, NamedTuple

from corefio.document import EmptyNode, Entity, Mention, nearest_word
from corefio.files.source import Source
from corefio.formats.common.cells import Ints

STANZA_ATTRIBUTE = "coref_chains="

_STANZA_ITEM = re.compile(r"(start|middle|end|unit)-(?:repr-)?(id\d+)")
_ITEM = re.compile(r"(\(?)([^()]+)(\)?)")
_PART = re.compile(r"(.+)\[(\d{1,9})/(\d{1,9})\]")
_ABSENT = -1  # the last of the blanks that pad an opening's fields
_BARE_ID = "close it with the id alone, and use no hyphen in an id"
_UPGRADE = "use the corpus's release 1.0 or later, or convert a copy with udapi's read.OldCorefUD"
_DECLARE = "add a line such as '# global.Entity = eid-etype-head-other' after the first '# newdoc'"


class BracketLayout(NamedTuple):
    """The places of the id, the type and the head among the fields of an opening bracket."""

    id: int
    type: int
    head: int

    @classmethod
    def of(cls, declaration: str) -> "BracketLayout":
        """Return the layout that a declaration such as `eid-etype-head-other` gives."""
        places = {name: place for place, name in enumerate(declaration.split("-"))}
        return cls(
            id=places.get("eid", places.get("GRP", 0)),  # GUM calls it GRP
            type=places.get("etype", _ABSENT),
            head=places.get("head", _ABSENT),
        )


@dataclass
class _Discontinuous:
    """A discontinuous mention, while its parts are being read."""

    entity: str
    node: int
    positions: list[float] = field(default_factory=list)
    is_open: bool = True
    """This is true between the brackets of a part."""


_Opening = tuple[int, str, str, _Discontinuous | None]
"""An opening bracket: its node, its type and head fields, and the mention that it opens a part of, if any.

It is a plain tuple because one is made for every mention, and a named one is several times slower to make.
"""


@dataclass
class EntityReader:
    """A reader of one document's mentions.

    Attributes:
        layout: The fields of an opening bracket, or None if the file has not declared them.
        positions: The position of each node, which is an int for a word and a float for an empty node.
        lines: The line of each node in the file.
        sentences: The sentence of each node.
    """

    source: Source
    layout: BracketLayout | None
    positions: list[Any]
    lines: Ints
    sentences: list[int]
    empty_nodes: tuple[EmptyNode, ...]

    def __post_init__(self) -> None:
        self._zeros = {node.position: node for node in self.empty_nodes}
        self._unfinished: dict[str, list[_Discontinuous]] = {}

    def read(self, nodes: list[int], miscs: list[str]) -> tuple[Entity, ...]:
        """Return the entities, given the nodes that may have `Entity=` and the MISC cell of each."""
        values = [f"|{misc}".partition("|Entity=")[2].partition("|")[0] for misc in miscs]
        if self.layout is None:
            if marked := list(compress(nodes, values)):
                self._fault("Entity= is used but never declared", _DECLARE, marked[0])
            elif marked := [node for node, misc in zip(nodes, miscs, strict=True) if "ClusterId=" in misc]:
                self._fault("ClusterId= belongs to CorefUD 0.x, which is not read", _UPGRADE, marked[0])
            return ()
        pick = itemgetter(*self.layout)
        padding = [""] * (max(self.layout) + 2)  # so that a field that is left out or not declared is blank
        entities: defaultdict[str, list[Mention]] = defaultdict(list)
        opened: defaultdict[str, list[_Opening]] = defaultdict(list)
        first_nodes: dict[str, int] = {}
        for node, value in compress(zip(nodes, values, strict=True), values):
            for opens, body, closes in _ITEM.findall(value):
                if opens:
                    label, entity_type, head = pick(body.split("-") + padding)
                    whole = self._open_part(label, node) if "[" in label else None
                    first_nodes.setdefault(whole.entity if whole else label, node)
                    opening = node, entity_type, head, whole
                    if not closes:
                        opened[label].append(opening)
                        continue
                elif closes and opened[body]:
                    label, opening = body, opened[body].pop()
                    _, _, _, whole = opening
                else:
                    cause = f"a mention of entity {body[:40]} closes here but never opened"
                    fix = _BARE_ID if "-" in body else f"add '({body[:40]}' to Entity= on its first word"
                    self._fault(cause, fix, node)
                    continue
                if mention := self._mention(label, opening, node):
                    entities[whole.entity if whole else label].append(mention)
        self._check_closed(opened)
        # The official scorer gives a mention in two entities to the last, and its last tie-break is the id.
        order = sorted([(first_nodes[label], label) for label in entities])
        return tuple([tuple(entities[label]) for _, label in order])

    def read_stanza(self, nodes: list[int], miscs: list[str]) -> tuple[Entity, ...]:
        """Return the entities, given the nodes that may have `coref_chains=` and the MISC cell of each."""
        entities: defaultdict[str, list[Mention]] = defaultdict(list)
        opened: defaultdict[str, list[int]] = defaultdict(list)
        for node, misc in zip(nodes, miscs, strict=True):
            value = f"|{misc}".partition(f"|{STANZA_ATTRIBUTE}")[2].partition("|")[0]
            # In the alphabet's order, one mention of a chain ends before another starts on the same word.
            for item in sorted(filter(None, value.split(","))):
                if not (found := _STANZA_ITEM.fullmatch(item)):
                    self._fault(
                        f"{item[:40]!r} is not one of Stanza's marks", "write one such as unit-id3", node
                    )
                    continue
                place, chain = found.groups()
                if place == "start":
                    opened[chain].append(node)
                elif place == "unit" or (place == "end" and opened[chain]):
                    first = node if place == "unit" else opened[chain].pop()
                    entities[chain].append(self._irregular(self.positions[first : node + 1], None, None))
                elif place == "end":
                    cause = f"a mention of chain {chain} ends here but never started"
                    self._fault(cause, f"mark its first word start-{chain}", node)
        for node, chain in sorted((node, chain) for chain, stack in opened.items() for node in stack):
            cause = f"a mention of chain {chain} starts here and never ends"
            self._fault(cause, f"mark its last word end-{chain}", node)
        return tuple(map(tuple, entities.values()))

    def _mention(self, label: str, opening: _Opening, node: int) -> Mention | None:
        """Return the mention that closes here, or None if a part of it is still to come."""
        first, entity_type, place, whole = opening
        if self.sentences[whole.node if whole else first] != self.sentences[node]:
            self._fault("the mention that opens here crosses a sentence", "close it in this sentence", first)
        positions = self.positions[first : node + 1]
        if whole:
            positions = self._close_part(label, whole, positions)
            if not positions:
                return None
        head: Any = None
        if place.isdecimal() and len(place) < 10 and 0 < (number := int(place)) <= len(positions):
            head = positions[number - 1]
        elif place:
            cause = f"the head, {place[:40]!r}, is not among this mention's {len(positions)} words"
            self._fault(cause, "count the head from 1 within the mention", first)
        start, end = positions[0], positions[-1]
        has_only_words = type(start) is int and end - start == node - first
        if has_only_words and not whole:
            return Mention(start, end, entity_type or None, head)
        return self._irregular(positions, entity_type or None, head)

    def _open_part(self, label: str, node: int) -> _Discontinuous | None:
        """Return the mention that a label such as `e3[2/2]` opens a part of, or None if it names no part.

        A later part joins the oldest unfinished mention of its entity that has no part open.
        """
        if not (part := _PART.fullmatch(label)):
            return None
        entity, number, _ = part.groups()
        unfinished = self._unfinished.setdefault(entity, [])
        if int(number) > 1:
            for whole in unfinished:
                if not whole.is_open:
                    whole.is_open = True
                    return whole
            self._fault(f"part {label} follows no earlier part", "add the first part, or renumber", node)
        unfinished.append(_Discontinuous(entity, node))
        return unfinished[-1]

    def _close_part(self, label: str, whole: _Discontinuous, positions: Sequence[float]) -> list[float]:
        """Add a part's positions to its mention. Return them all if it was the last part, and else none."""
        entity, _, place = label.removesuffix("]").rpartition("[")
        number, total = map(int, place.split("/"))
        whole.positions.extend(positions)
        whole.is_open = False
        if number != total:
            return []
        self._unfinished[entity] = [other for other in self._unfinished[entity] if other is not whole]
        return sorted(set(whole.positions))

    def _irregular(self, positions: Sequence[float], entity_type: str | None, head: float | None) -> Mention:
        """Return a mention that holds an empty node, or was read in parts."""
        words = [int(position) for position in positions if position not in self._zeros]
        has_only_words = len(words) == len(positions)
        plain = has_only_words and len(words) == words[-1] - words[0] + 1
        zero = self._zeros.get(positions[0] if head is None else head)
        words = words or [nearest_word(positions[0])]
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
            for whole in unfinished:
                cause = f"a mention of entity {label} starts here and lacks its last part"
                self._fault(cause, "add that part, or renumber the parts", whole.node)

    def _fault(self, cause: str, fix: str, node: int) -> None:
        self.source.fault(cause, fix, int(self.lines[node]))
