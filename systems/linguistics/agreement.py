"""Agreement between a pronoun and a candidate antecedent, which all the pronoun resolvers require."""

from collections.abc import Hashable
from typing import Literal

from harness.systems.linguistics.attributes import COLLECTIVE_TYPES, Attributes

Feature = Literal["person", "speaker", "number", "gender", "entity type"]

_PARTICIPANTS = (1, 2)
"""The first and second persons refer to someone else whenever the speaker changes."""


def agrees(pronoun: Attributes, candidate: Attributes) -> bool:
    """Return whether person, number, gender and entity type agree. What is unknown agrees with anything."""
    return disagreement(pronoun, candidate) is None


def disagreement(pronoun: Attributes, candidate: Attributes) -> Feature | None:
    """Return the first feature in which the two clash, or None if they agree."""
    if pronoun.person in _PARTICIPANTS or candidate.person in _PARTICIPANTS:
        if pronoun.person != candidate.person:
            return "person"
        if pronoun.speaker != candidate.speaker:
            return "speaker"
    they_for_a_group = pronoun.number == "plural" and candidate.entity_type in COLLECTIVE_TYPES
    if not they_for_a_group and _clash(pronoun.number, candidate.number):
        return "number"
    if _clash(pronoun.gender, candidate.gender):
        return "gender"
    return None if pronoun.allows(candidate.entity_type) else "entity type"


def agreement_class(candidate: Attributes) -> Hashable:
    """Return all that `agrees` reads of a candidate. Those of one class agree with the same pronouns."""
    speaker = candidate.speaker if candidate.person in _PARTICIPANTS else None
    return candidate.person, speaker, candidate.number, candidate.gender, candidate.entity_type


def _clash(one: str | None, other: str | None) -> bool:
    return one is not None and other is not None and one != other
