"""The constraints on a pronoun's antecedent, which all pronoun resolvers share."""

from collections.abc import Hashable

from harness.systems.linguistics.attributes import Attributes

_PARTICIPANTS = (1, 2)
_COLLECTIVES = ("organization", "gpe")


def agrees(pronoun: Attributes, candidate: Attributes) -> bool:
    """No clash in person, number, gender or entity type. What is unknown agrees with everything."""
    in_dialogue = pronoun.person in _PARTICIPANTS or candidate.person in _PARTICIPANTS
    if in_dialogue and (pronoun.person, pronoun.speaker) != (candidate.person, candidate.speaker):
        return False
    they_for_a_body = pronoun.number == "plural" and candidate.entity_type in _COLLECTIVES
    return (
        (they_for_a_body or not _clash(pronoun.number, candidate.number))
        and not _clash(pronoun.gender, candidate.gender)
        and pronoun.allows(candidate.entity_type)
    )


def agreement_class(candidate: Attributes) -> Hashable:
    """All that `agrees` reads of a candidate: those of one class agree with the same pronouns."""
    speaker = candidate.speaker if candidate.person in _PARTICIPANTS else None
    return candidate.person, speaker, candidate.number, candidate.gender, candidate.entity_type


def _clash(one: str | None, other: str | None) -> bool:
    return one is not None and other is not None and one != other
