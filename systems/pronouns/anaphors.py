"""A document's pronouns, each with the earlier mentions that it may refer to.

A mention agrees with a pronoun if nothing clashes in their person, number, gender or entity type.
"""

from collections.abc import Hashable
from itertools import groupby
from typing import NamedTuple

from corefio.english.pronouns import PronounType, pronoun_type
from harness.scorers.remembering import once_per_document
from harness.systems.linguistics.agreement import agreement_class, agrees
from harness.systems.linguistics.attributes import Attributes, attributes_of
from harness.systems.view import View

MAX_CANDIDATES = 50
"""Only this many of a sentence's mentions are considered, so that a run-on sentence stays cheap."""


class Anaphor(NamedTuple):
    """A pronoun with its candidate antecedents. Each list runs from the nearest mention back."""

    pronoun: Attributes
    type: PronounType
    agreeing: list[Attributes]
    """This list and the next divide the mentions whose head precedes the pronoun in its sentence."""
    disagreeing: list[Attributes]
    earlier: list[Attributes]
    """These are the agreeing mentions of the latest earlier sentence that has any."""


@once_per_document
def anaphors(view: View) -> list[Anaphor]:
    """Return each pronoun of the view with its candidates, in text order."""
    found = []
    # Of two mentions with one head, such as a coordination and its first conjunct, the longer is nearer.
    ordered = sorted(attributes_of(view), key=lambda item: (item.head, item.mention.end, -item.mention.start))
    latest: dict[Hashable, int] = {}  # the last mention of each class in earlier sentences, oldest first
    for _, group in groupby(range(len(ordered)), key=lambda index: ordered[index].sentence):
        sentence = list(group)
        for index in sentence:
            pronoun = ordered[index]
            kind = pronoun_type(view, pronoun.mention)
            if not kind:
                continue
            before = [other for other in _back_from(ordered, index) if other.head < pronoun.head]
            last = next((at for at in reversed(latest.values()) if agrees(pronoun, ordered[at])), None)
            agreeing, disagreeing = _by_agreement(pronoun, before)
            earlier, _ = _by_agreement(pronoun, [] if last is None else _back_from(ordered, last))
            found.append(Anaphor(pronoun, kind, agreeing, disagreeing, earlier))
        for index in sentence:
            key = agreement_class(ordered[index])
            latest.pop(key, None)
            latest[key] = index
    return found


def _back_from(ordered: list[Attributes], last: int) -> list[Attributes]:
    """Return the mention at `last` and the candidates before it in its sentence, nearest first."""
    window = ordered[max(0, last - MAX_CANDIDATES) : last + 1]
    return [other for other in reversed(window) if other.sentence == ordered[last].sentence]


def _by_agreement(pronoun: Attributes, others: list[Attributes]) -> tuple[list[Attributes], list[Attributes]]:
    agreeing: list[Attributes] = []
    disagreeing: list[Attributes] = []
    for other in others:
        (agreeing if agrees(pronoun, other) else disagreeing).append(other)
    return agreeing, disagreeing
