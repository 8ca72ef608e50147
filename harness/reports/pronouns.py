"""The groups of pronouns that tables show, and the one way to read a group's figure.

Pronouns are scored in two scopes. "same_sentence" takes those with an antecedent in their own sentence, and
"anaphoric" takes those with an antecedent at any distance. A group's instances are the key's pronouns in it.
"""

from collections.abc import Mapping
from typing import Any, Literal

PronounFigures = Mapping[str, Mapping[str, Mapping[str, Any]]]
"""Figures by scope, group and field, as `Scores.pronouns` and a run's systems hold them."""
PronounScope = Literal["same_sentence", "anaphoric"]

ALL = "all"
TYPES = ("personal", "possessive", "reflexive")
GROUP_TITLES = {
    "personal": "Personal",
    "possessive": "Possessive",
    "reflexive": "Reflexive",
    "third_person": "Third person",
    "third_personal": "Third-person personal",
    ALL: "All",
}


def instances(pronouns: PronounFigures, group: str = ALL, scope: PronounScope = "same_sentence") -> int:
    """Return how many of the key's pronouns are in the group, which is 0 if pronouns were not scored."""
    return int(pronouns[scope][group]["instances"]) if pronouns else 0


def pronoun_figure(
    pronouns: PronounFigures, field: str, group: str = ALL, scope: PronounScope = "same_sentence"
) -> float | None:
    """Return one figure of a group, such as its "f1", or None if the key has no pronoun in that group."""
    if not instances(pronouns, group, scope):
        return None
    figure: float | None = pronouns[scope][group][field]
    return figure
