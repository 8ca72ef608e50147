"""The ranker's decoders, which turn the probabilities of antecedents into entities.

A pair's share is the probability that it holds its anaphor's antecedent. An anaphor's shares sum to less than
1, and the remainder is the probability that it has none. A decoder returns an entity number for each mention.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Literal

import numpy as np

from harness.scorers.arrays import Floats, Ints
from harness.systems.learning.decoders import greedy, link_best
from harness.systems.learning.pairs import Pairs
from harness.systems.ranker.mentions import RankerMentions

Decoder = Literal["entity", "link-best", "greedy"]

_GENDERS = {"masculine": 1, "feminine": 2}
"""Genders are bits, so that `|` collects those of an entity's pronouns."""
_BOTH_GENDERS = 3
_HE_OR_SHE = 0.1
"""These pronouns hardly ever introduce anyone, so they need only this part of the usual odds."""
_BOUND = 0.1
"""An object pronoun keeps this part of the share of its own subject. It is not 0, because parsers err."""


def link_entities(mentions: RankerMentions, pairs: Pairs, shares: Floats, odds: float) -> Ints:
    """Join each mention to the entity whose candidates together have the largest share.

    That share must be more than `odds` times that of having no antecedent. "He" never joins "she".
    """
    entities = list(range(len(mentions)))  # An entity is numbered by its first mention.
    genders = [_GENDERS.get(row.gender or "", 0) if row.level == "PRO" else 0 for row in mentions.attributes]
    binders = _binders(mentions)
    rows = zip(pairs.anaphors.tolist(), pairs.antecedents.tolist(), shares.tolist(), strict=True)
    for anaphor, candidates in groupby(rows, itemgetter(0)):
        totals: dict[int, float] = defaultdict(float)
        unlinked, gender = 1.0, genders[anaphor]
        for _, antecedent, share in candidates:
            unlinked -= share
            if genders[entities[antecedent]] | gender != _BOTH_GENDERS:
                totals[entities[antecedent]] += share
        if anaphor in binders:
            totals[entities[binders[anaphor]]] *= _BOUND
        best = max(totals, key=totals.__getitem__, default=anaphor)
        if totals[best] > odds * max(unlinked, 0) * (_HE_OR_SHE if gender else 1):
            entities[anaphor] = best
            genders[best] |= gender
    return np.array(entities, np.int64)


def _binders(mentions: RankerMentions) -> dict[int, int]:
    """Map each object pronoun, such as "him" in "Tom thanked him", to the subject that it cannot be."""
    objects = mentions.text.related("obj", "iobj")[mentions.heads].tolist()
    subjects = mentions.anchors["subject"].tolist()
    by_head: dict[int, int] = {}
    binders = {}
    for place, row in enumerate(mentions.attributes):
        is_object_pronoun = objects[place] and row.pronoun_type == "personal" and row.person == 3
        if is_object_pronoun and subjects[place] in by_head:
            binders[place] = by_head[subjects[place]]
        by_head.setdefault(row.head, place)
    return binders


def _by_weights(
    decode: Callable[[int, Pairs, Floats], Ints],
    mentions: RankerMentions,
    pairs: Pairs,
    shares: Floats,
    odds: float,
) -> Ints:
    """Decode by weights: the log of each pair's odds against no antecedent, less the log of `odds`."""
    unlinked = 1 - np.bincount(pairs.anaphors, shares)[pairs.anaphors]
    return decode(len(mentions), pairs, np.log(shares / (odds * np.maximum(unlinked, 1e-9))))


DECODERS: dict[Decoder, Callable[[RankerMentions, Pairs, Floats, float], Ints]] = {
    "entity": link_entities,
    "link-best": partial(_by_weights, link_best),
    "greedy": partial(_by_weights, greedy),
}
