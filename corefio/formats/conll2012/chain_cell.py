"""The last cell of a CoNLL-2012 row, which holds the brackets of the mentions that start or end there.

    (2|(1)      opens a mention of entity 2, and is the whole of a mention of entity 1
    (person-7   has an entity type, as in GUM
    (3a)        is one piece of a discontinuous mention, as in CRAFT; its other pieces are also labelled 3a

Like the official scorer, scorer.pl, this takes mentions of one word first, then openings, then closings.
"""

import re
from functools import lru_cache
from typing import NamedTuple

NO_MENTION = re.compile(r"[-_*–—\s]*")

_ITEM = re.compile(r"(\(?)([^()|\s]+)(\)?)")
_CELL = re.compile(r"(?:\([^()|\s]++\)?|[^()|\s]++\)|[|\s])*+")
# An id, such as 7 or e7, with any letters of a piece; or a type and an id, which further fields may follow.
_LABEL = re.compile(r"(?:([A-Za-z]+)-)?([A-Za-z]*\d+)(?(1)(?:-.*)?|([a-z]*))")
_PASSED_OVER = re.compile(r"\(\d+\+\d\)|\s#.*")  # as by scorer.pl: a split antecedent, and a comment
# Brackets among other separators than |, and the bare numbers that some tools put inside a mention.
_LOOSE_CELL = re.compile(r"(?:\(?\d++\)?|[-_|,;\s])*+")
_SCORER_PL_STEPS = (
    (re.compile(r"\((\d+)\)"), True, True),
    (re.compile(r"\((\d+)"), True, False),
    (re.compile(r"(?<!\d)(\d++)\)"), False, True),
)


class Bracket(NamedTuple):
    """One item of a coreference cell. An item such as `(7)` both opens and closes its mention."""

    entity: str
    opens: bool
    closes: bool
    type: str | None = None
    piece_of: str | None = None
    """These letters name the discontinuous mention that the item marks a piece of."""


@lru_cache(maxsize=2**16)
def brackets_in(cell: str) -> tuple[Bracket, ...] | None:
    """Return a cell's brackets, or None if it has text that is not coreference."""
    cell = _PASSED_OVER.sub("", cell)
    if NO_MENTION.fullmatch(cell) or _LOOSE_CELL.fullmatch(cell):
        return brackets_for_scorer_pl(cell)
    if not _CELL.fullmatch(cell):
        return None
    brackets = []
    for opens, label, closes in _ITEM.findall(cell):
        if not (found := _LABEL.fullmatch(label)):
            return None
        entity_type, entity, piece_of = found.groups()
        brackets.append(Bracket(entity, bool(opens), bool(closes), entity_type, piece_of))
    return tuple(sorted(brackets, key=lambda bracket: (not bracket.opens, not bracket.closes)))


def brackets_for_scorer_pl(cell: str) -> tuple[Bracket, ...]:
    """Return the brackets that scorer.pl picks out of a cell, whatever else the cell holds."""
    brackets: list[Bracket] = []
    for pattern, opens, closes in _SCORER_PL_STEPS:
        brackets.extend(Bracket(entity, opens, closes) for entity in pattern.findall(cell))
        cell = pattern.sub("", cell)
    return tuple(brackets)
