"""Features for the ranker that say what two pronoun resolvers, Hobbs and CANDEL, make of each candidate."""

import numpy as np

from harness.systems.learning.boosting import FeatureColumns
from harness.systems.learning.pairs import Pairs
from harness.systems.pronouns.candel.resolver import Candel
from harness.systems.pronouns.hobbs import Hobbs
from harness.systems.ranker.mentions import RankerMentions

_UNRATED = -9
"""This score stands for a pair that the resolver did not rate, or ruled out."""


def new_candel() -> Candel:
    """Return an untrained CANDEL that skips its general and rare patterns, which cost it the most."""
    return Candel(score="ratio", pairs="all", max_negatives=0, min_support=5)


def choice_columns(candel: Candel, mentions: RankerMentions, pairs: Pairs) -> FeatureColumns:
    """Return, for each pair and resolver, whether it chose that antecedent and the score that it gave."""
    view, resolvers = mentions.view, {"hobbs": Hobbs(), "candel": candel}
    numbers = {row.mention: number for number, row in enumerate(mentions.attributes)}
    listed = list(zip(pairs.anaphors.tolist(), pairs.antecedents.tolist(), strict=True))
    columns: FeatureColumns = {}
    for name, resolver in resolvers.items():
        chosen, scores = np.full(len(numbers), -1), {}
        for pronoun, choice in resolver.choices(view).items():
            anaphor = numbers[pronoun]
            if choice.antecedent:
                chosen[anaphor] = numbers[choice.antecedent]
            scores.update({(anaphor, numbers[other]): score for other, score in choice.scores.items()})
        columns[f"{name} choice"] = chosen[pairs.anaphors] == pairs.antecedents
        columns[f"{name} score"] = np.array([scores.get(pair, _UNRATED) for pair in listed])
    return columns
