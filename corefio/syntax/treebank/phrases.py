"""A constituent of a Penn Treebank tree, reduced to what the head rules ask of it, and classes of labels."""

from collections.abc import Container
from typing import NamedTuple

NOUNS = frozenset(["NN", "NNS", "NNP", "NNPS"])
PROPER_NOUNS = frozenset(["NNP", "NNPS"])
NOUN_PHRASES = frozenset(["NP", "NML", "NX", "WHNP", "NAC"])
VERBS = frozenset(["VB", "VBD", "VBG", "VBN", "VBP", "VBZ"])
CLAUSES = frozenset(["S", "SQ", "SINV", "SBAR", "SBARQ"])


class Phrase(NamedTuple):
    """A constituent, or a single word, whose head has been found.

    Attributes:
        label: The constituent's label, such as "NP", or a word's tag.
        head: The number of the head word.
        word: The head word, in lower case.
        tag: The head word's tag.
        possessive: Whether it is a possessor, such as "my" or "the dog's".
        has_subject: Whether a subject has been attached to its head.
        passive: Whether a passive auxiliary has been attached to its head.
    """

    label: str
    head: int
    word: str
    tag: str
    possessive: bool = False
    has_subject: bool = False
    passive: bool = False


def first(phrases: list[Phrase], labels: Container[str], start: int = 0) -> int | None:
    """Return the place of the first phrase from `start` on that has one of the labels, if any has."""
    return next((at for at in range(start, len(phrases)) if phrases[at].label in labels), None)


def last(phrases: list[Phrase], labels: Container[str]) -> int | None:
    """Return the place of the last phrase that has one of the labels, if any has."""
    return next((at for at in reversed(range(len(phrases))) if phrases[at].label in labels), None)
