"""A constituent, reduced to what the head rules ask of it."""

from collections.abc import Container
from typing import NamedTuple

NOUNS = frozenset(["NN", "NNS", "NNP", "NNPS"])
PROPER_NOUNS = frozenset(["NNP", "NNPS"])
NOUN_PHRASES = frozenset(["NP", "NML", "NX", "WHNP", "NAC"])
VERBS = frozenset(["VB", "VBD", "VBG", "VBN", "VBP", "VBZ"])
CLAUSES = frozenset(["S", "SQ", "SINV", "SBAR", "SBARQ"])


class Phrase(NamedTuple):
    label: str
    head: int
    word: str
    """The head, in lower case."""
    tag: str
    """The head's."""
    possessive: bool = False
    has_subject: bool = False
    passive: bool = False


def first(phrases: list[Phrase], labels: Container[str], start: int = 0) -> int | None:
    return next((at for at in range(start, len(phrases)) if phrases[at].label in labels), None)


def last(phrases: list[Phrase], labels: Container[str]) -> int | None:
    return next((at for at in reversed(range(len(phrases))) if phrases[at].label in labels), None)
