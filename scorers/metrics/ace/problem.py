"""The input of the ACE value's arithmetic: both sides' entities, and which of their mentions can match.

A mention's level is name (NAM), nominal (NOM) or pronoun (PRO), and sets its weight. An entity is specific if
it refers to a particular thing, and only specific entities have value. A mention is metonymic if it names one
thing to mean another, as a capital may stand for a government.
"""

from typing import NamedTuple

from harness.scorers.arrays import Bools, Floats, Ints
from harness.scorers.matching.sides import Side
from harness.scorers.matching.spans import MatchedRows

MENTION_WEIGHTS = {"NAM": 1.0, "NOM": 0.5, "PRO": 0.1}


class Entities(NamedTuple):
    """One side's mentions, with ACE's attributes. Labels are numbers that both sides share."""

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
    """The entities of a batch of documents, ready to be mapped and valued."""

    key: Entities
    response: Entities
    matchable: MatchedRows
    """The pairs of a key mention and a response mention that may match."""
    overlaps: Floats
    """How far the heads of each matchable pair overlap."""
    type_names: list[str]
    """The name of each entity type, by its number."""
