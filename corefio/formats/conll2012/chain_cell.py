"""The last cell of a CoNLL-2012 row, which holds the brackets of the mentions that start or end there.

    (2|(1)      opens a mention of entity 2, and is the whole of a mention of entity 1
    (person-7   has an entity type, as in GUM
    (3a)        is one piece of a discontinuous mention, as in CRAFT; its other pieces are also labelled 3a

Like the official scorer, scorer.pl, this takes mentions of one word first, then openings, then closings.
"""

import re
from functools import lru_cache
from operator import itemgetter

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


Bracket = tuple[str, bool, bool, str | None, str | None]
"""One item of a coreference cell, as a plain tuple, since a book has one for each end of most entities.

It holds the entity's id; whether it opens a mention and whether it closes one, which `(7)` both does; any
entity type; and any letters, which name the discontinuous mention that the item marks a piece of.
"""


@lru_cache(maxsize=2**14)
def brackets_in(cell: str) -> tuple[Bracket, ...] | None:
    """Return a cell's brackets, or None if it has text that is not coreference."""
    cell = _PASSED_OVER.sub("", cell)
    if _LOOSE_CELL.fullmatch(cell) or NO_MENTION.fullmatch(cell):
        return brackets_for_scorer_pl(cell)
    if not _CELL.fullmatch(cell):
        return None
    brackets: list[Bracket] = []
    for opens, label, closes in _ITEM.findall(cell):
        if not (found := _LABEL.fullmatch(label)):
            return None
        entity_type, entity, piece_of = found.groups()
        brackets.append((entity, bool(opens), bool(closes), entity_type, piece_of))
    return tuple(sorted(brackets, key=itemgetter(1, 2), reverse=True))


def brackets_for_scorer_pl(cell: str) -> tuple[Bracket, ...]:
    """Return the brackets that scorer.pl picks out of a cell, whatever else the cell holds."""
    brackets: list[Bracket] = []
    for pattern, opens, closes in _SCORER_PL_STEPS:
        parts = pattern.split(cell)  # The ids alternate with what is left for the next step.
        if len(parts) > 1:
            for entity in parts[1::2]:
                brackets.append((entity, opens, closes, None, None))
            cell = "".join(parts[::2])
    return tuple(brackets)
