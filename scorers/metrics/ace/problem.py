"""What the ACE value is computed from."""

from typing import NamedTuple

from harness.scorers.arrays import Bools, Floats, Ints
from harness.scorers.matching.sides import Side
from harness.scorers.matching.spans import MatchedRows

MENTION_WEIGHTS = {"NAM": 1.0, "NOM": 0.5, "PRO": 0.1}


class Entities(NamedTuple):
    """One side. Labels are numbers that both sides share."""

    side: Side
    # For each entity:
    type: Ints
    subtype: Ints
    entity_class: Ints
    specific: Bools
    # For each mention:
    weight: Floats
    role: Ints
    metonymic: Bools


class Problem(NamedTuple):
    key: Entities
    response: Entities
    matchable: MatchedRows
    overlaps: Floats
    """How far the heads of each matchable pair overlap."""
    type_names: list[str]
