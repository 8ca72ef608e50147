"""The order in which the ranker resolves mentions. Each takes its antecedent from those before it."""

import numpy as np

from harness.systems.linguistics.attributes import Attributes
from harness.systems.ranker.words import NONE, Words


def resolution_order(rows: list[Attributes], words: Words) -> list[Attributes]:
    """Return the mentions in text order, except that one waits for a more telling one that follows.

    In "In her book, Loy" and "the actress, Loy", the name can then link to an earlier "Loy", and still take
    "her" or "the actress" with it.
    """
    # This maps a head word to the first name or nominal that it heads.
    nouns = {row.head: place for place, row in reversed(list(enumerate(rows))) if row.level != "PRO"}
    # A word in a phrase that stands before its clause's subject awaits that subject.
    subjects = words.child("nsubj")[words.parents]
    fronted = words.nearest_above(words.related("obl", "advcl") & (subjects > words.places))
    awaited = np.where(fronted == NONE, NONE, subjects[fronted]).tolist()
    # This maps a word to the head of the first name that is equated with it, as by apposition.
    equated = words.equated.tolist()
    names = {equated[row.head]: row.head for row in reversed(rows) if row.level == "NAM"}

    def turn(place: int) -> tuple[int, int]:
        """Return the sort key of a mention: its own place, or just after the noun that it waits for."""
        row = rows[place]
        word = names.get(row.head, NONE) if row.level == "NOM" else NONE
        if row.person == 3 and row.pronoun_type != "demonstrative":
            word = names.get(awaited[row.head], awaited[row.head])
        return (nouns[word], 1) if nouns.get(word, NONE) > place else (place, 0)

    return [rows[place] for place in sorted(range(len(rows)), key=turn)]
