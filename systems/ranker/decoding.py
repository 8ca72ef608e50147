"""From the probabilities of antecedents to entities."""

from collections import defaultdict
from itertools import groupby
from operator import itemgetter

import numpy as np

from systems.pairwise.pairs import Floats, Ints, Pairs
from systems.ranker.mentions import Mentions

_GENDERS = {"masculine": 1, "feminine": 2}
_BOTH = 3
_HE_OR_SHE = 0.1
"""These pronouns hardly ever introduce anyone, so they need only this part of the usual odds."""


def link_entities(mentions: Mentions, pairs: Pairs, shares: Floats, odds: float) -> Ints:
    """Each mention joins the entity whose candidates together have the largest share of its probability.

    That share must be more than `odds` times that of having no antecedent. "He" never joins "she".
    """
    entities = list(range(len(mentions)))
    genders = [_GENDERS.get(row.gender or "", 0) if row.level == "PRO" else 0 for row in mentions.attributes]
    rows = zip(pairs.anaphors.tolist(), pairs.antecedents.tolist(), shares.tolist(), strict=True)
    for anaphor, candidates in groupby(rows, itemgetter(0)):
        totals: dict[int, float] = defaultdict(float)
        unlinked, gender = 1.0, genders[anaphor]
        for _, antecedent, share in candidates:
            unlinked -= share
            if genders[entities[antecedent]] | gender != _BOTH:
                totals[entities[antecedent]] += share
        best = max(totals, key=totals.__getitem__, default=anaphor)
        if totals[best] > odds * max(unlinked, 0) * (_HE_OR_SHE if gender else 1):
            entities[anaphor] = best
            genders[best] |= gender
    return np.array(entities, np.int64)
