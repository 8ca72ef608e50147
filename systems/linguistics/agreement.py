"""Agreement between a pronoun and a candidate antecedent, which all the pronoun resolvers require."""

from collections.abc import Hashable

from harness.systems.linguistics.attributes import COLLECTIVE_TYPES, Attributes

_PARTICIPANTS = (1, 2)
"""The first and second persons refer to someone else whenever the speaker changes."""


def agrees(pronoun: Attributes, candidate: Attributes) -> bool:
    """Return whether person, number, gender and entity type agree. What is unknown agrees with anything."""
    in_dialogue = pronoun.person in _PARTICIPANTS or candidate.person in _PARTICIPANTS
    if in_dialogue and (pronoun.person, pronoun.speaker) != (candidate.person, candidate.speaker):
        return False
    they_for_a_group = pronoun.number == "plural" and candidate.entity_type in COLLECTIVE_TYPES
    return (
        (they_for_a_group or not _clash(pronoun.number, candidate.number))
        and not _clash(pronoun.gender, candidate.gender)
        and pronoun.allows(candidate.entity_type)
    )


def agreement_class(candidate: Attributes) -> Hashable:
    """Return all that `agrees` reads of a candidate. Those of one class agree with the same pronouns."""
    speaker = candidate.speaker if candidate.person in _PARTICIPANTS else None
    return candidate.person, speaker, candidate.number, candidate.gender, candidate.entity_type


def _clash(one: str | None, other: str | None) -> bool:
    return one is not None and other is not None and one != other
