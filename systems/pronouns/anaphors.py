"""A document's pronouns, each with the mentions that it may refer to, and the `nearest` floor."""

from collections.abc import Hashable, Iterator
from itertools import groupby
from typing import NamedTuple

from corefio.english.pronouns import PronounType, pronoun_type
from harness.systems.linguistics.agreement import agreement_class, agrees
from harness.systems.linguistics.attributes import Attributes, attributes_of
from harness.systems.view import View

MAX_CANDIDATES = 50
"""Mentions considered in one sentence, the nearest first, so that a run-on sentence costs no square."""


class Anaphor(NamedTuple):
    """Each list runs from the nearest mention back."""

    pronoun: Attributes
    type: PronounType
    agreeing: list[Attributes]
    """Of the mentions whose head precedes the pronoun in its sentence."""
    disagreeing: list[Attributes]
    earlier: list[Attributes]
    """The agreeing mentions of the latest earlier sentence that has any."""


def anaphors(view: View) -> Iterator[Anaphor]:
    # Of two mentions with one head, such as a coordination and its first conjunct, the longer is nearer.
    ordered = sorted(attributes_of(view), key=lambda item: (item.head, item.mention.end, -item.mention.start))
    latest: dict[Hashable, int] = {}  # the last mention of each class in earlier sentences, oldest first
    for _, group in groupby(range(len(ordered)), key=lambda index: ordered[index].sentence):
        sentence = list(group)
        for index in sentence:
            pronoun = ordered[index]
            if not (kind := pronoun_type(view, pronoun.mention)):
                continue
            before = [other for other in _back_from(ordered, index) if other.head < pronoun.head]
            last = next((at for at in reversed(latest.values()) if agrees(pronoun, ordered[at])), None)
            earlier = [] if last is None else _back_from(ordered, last)
            yield Anaphor(pronoun, kind, *_by_agreement(pronoun, before), _by_agreement(pronoun, earlier)[0])
        for index in sentence:
            key = agreement_class(ordered[index])
            latest.pop(key, None)
            latest[key] = index


def _back_from(ordered: list[Attributes], last: int) -> list[Attributes]:
    """A mention, and the candidates before it in its sentence."""
    window = ordered[max(0, last - MAX_CANDIDATES) : last + 1]
    return [other for other in reversed(window) if other.sentence == ordered[last].sentence]


def _by_agreement(pronoun: Attributes, others: list[Attributes]) -> tuple[list[Attributes], list[Attributes]]:
    agreeing: list[Attributes] = []
    disagreeing: list[Attributes] = []
    for other in others:
        (agreeing if agrees(pronoun, other) else disagreeing).append(other)
    return agreeing, disagreeing
