"""Tests of whether two proper names may name one thing: as part and whole, by acronym, or by alias."""

from collections.abc import Sequence
from typing import NamedTuple

from harness.systems.linguistics.lexicon import ALIASES

_NO_PART_OF_A_NAME = frozenset(["the", "'s", "’s", "'", "’", ""])


class ProperName(NamedTuple):
    """A name in the forms in which it is compared, without "the" or a possessive ending."""

    text: str
    """The text is in lower case and without full stops, with a space before and after each word."""
    initials: str
    """These are the first letters of the capitalized words."""
    usual_form: str
    """Here a known alias is spelled in full, so "Bill Gates" has the usual form "william gates"."""

    @classmethod
    def of(cls, words: Sequence[str]) -> "ProperName":
        """Return the name that the words spell."""
        without_stops = [word.replace(".", "") for word in words]
        kept = [word for word in without_stops if word.lower() not in _NO_PART_OF_A_NAME]
        text = " ".join(kept).lower()
        first, space, rest = text.partition(" ")
        usual_form = ALIASES.get(text) or ALIASES.get(first, first) + space + rest
        return cls(f" {text} ", "".join(word[0] for word in kept if word[0].isupper()).lower(), usual_form)


def is_substring(one: ProperName, other: ProperName) -> bool:
    """Return whether the words of either name occur, side by side, in the other."""
    return one.text in other.text or other.text in one.text


def is_alias(one: ProperName, other: ProperName) -> bool:
    """Return whether one name is the other's acronym, or they are two common forms of one name."""
    if one.text == other.text:
        return False
    return one.usual_form == other.usual_form or _is_acronym(one, other) or _is_acronym(other, one)


def _is_acronym(short: ProperName, long: ProperName) -> bool:
    return len(long.initials) > 1 and short.text == f" {long.initials} "
