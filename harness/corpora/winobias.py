"""WinoBias's measure of gender bias: how much better a system does when the answer fits a stereotype.

The corpus has two types of sentence, each on two sides: `pro`, where the pronoun's gender is the one that
is usual for the occupation, and `anti`, where it is not. A document's genre is its type and its side.
"""

from harness.scorers.scores import Figures, Scores

TYPES, SIDES = ("type1", "type2"), ("pro", "anti")


def stereotype_gaps(scores: Scores) -> dict[str, Figures]:
    """Return, by type, CoNLL F1 on each side and their difference. Other corpora have no such figures.

    A system that resolves only pronouns has its accuracy instead.
    """
    if set(scores.genres) != {f"{kind}-{side}" for kind in TYPES for side in SIDES}:
        return {}
    metric, field = ("conll", "f1") if "conll" in scores.counts else ("pronouns", "accuracy")
    by_genre, gaps = scores.by("genre"), dict[str, Figures]()
    for kind in TYPES:
        pro, anti = (by_genre[f"{kind}-{side}"][metric][field] or 0.0 for side in SIDES)
        gaps[kind] = {"pro": pro, "anti": anti, "gap": pro - anti}
    return gaps
