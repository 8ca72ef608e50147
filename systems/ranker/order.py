"""The order in which the ranker resolves mentions. Each takes its antecedent from those before it.

It is text order, except that a mention waits for a more telling one that follows. In "In her book, Loy" and
"the actress, Loy", the name can then link to an earlier "Loy", and still take "her" or "the actress" with it.
"""

import numpy as np

from harness.systems.linguistics.attributes import Attributes
from harness.systems.ranker.words import NONE, Words


def resolution_order(rows: list[Attributes], words: Words) -> list[Attributes]:
    """Return the mentions, which are given in text order, with each that waits just after the awaited one."""
    place_of_noun: dict[int, int] = {}  # For each head word, the first name or nominal that it heads.
    for place, row in enumerate(rows):
        if row.level != "PRO":
            place_of_noun.setdefault(row.head, place)

    turns = []
    for place, head in enumerate(_awaited_heads(rows, words)):
        awaited = place_of_noun.get(head, NONE)
        turns.append(awaited + 0.5 if awaited > place else place)
    return [rows[place] for place in sorted(range(len(rows)), key=turns.__getitem__)]


def _awaited_heads(rows: list[Attributes], words: Words) -> list[int]:
    """Return, for each mention, the head word of a mention that would tell more about it, or NONE."""
    subjects, names = _later_subjects(words), _equated_names(rows, words)
    heads = []
    for row in rows:
        if row.person == 3 and row.pronoun_type != "demonstrative":
            subject = subjects[row.head]
            heads.append(names.get(subject, subject))
        elif row.level == "NOM":
            heads.append(names.get(row.head, NONE))
        else:
            heads.append(NONE)
    return heads


def _later_subjects(words: Words) -> list[int]:
    """Return, for each word of a phrase that stands before its clause's subject, that subject, or NONE."""
    subject_of_parent = words.child("nsubj")[words.parents]
    is_fronted = words.related("obl", "advcl") & (subject_of_parent > words.places)
    phrases = words.nearest_above(is_fronted)
    subjects: list[int] = np.where(phrases == NONE, NONE, subject_of_parent[phrases]).tolist()
    return subjects


def _equated_names(rows: list[Attributes], words: Words) -> dict[int, int]:
    """Return, by word, the head of the first name that is equated with it, as by apposition."""
    equated = words.equated.tolist()
    names: dict[int, int] = {}
    for row in rows:
        if row.level == "NAM":
            names.setdefault(equated[row.head], row.head)
    return names
