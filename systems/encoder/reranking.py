"""The features with which boosted trees correct the head's margins.

The head judges each pair alone. The trees also see the ranker's features of whole entities, taken from a
draft of the answer, and what the head said of the pairs around this one.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from harness.scorers.arrays import Floats, Ints, labels, sums
from harness.systems.encoder.evidence import Evidence
from harness.systems.learning.boosting import FeatureColumns
from harness.systems.learning.pairs import Pairs
from harness.systems.ranker.decoding import link_entities
from harness.systems.ranker.entities import entity_columns
from harness.systems.ranker.features import sides
from harness.systems.ranker.softmax import probabilities

MARGIN = "head's margin"
_DRAFT_ODDS = 0.6
_PAIRS_AT_ONCE = 3000
"""Cosines are found between all the mentions of this many pairs, so the number must be small."""


def reranking_columns(evidence: Evidence, pairs: Pairs, margins: Floats) -> Iterator[FeatureColumns]:
    """Yield the features of the shortlisted pairs, a block of rows at a time."""
    mentions, shares = evidence.mentions, probabilities(margins, pairs.anaphors)
    draft = link_entities(mentions, pairs, shares, _DRAFT_ODDS)
    whole = {
        MARGIN: margins,
        **_support(pairs, shares, draft),
        **entity_columns(mentions, pairs, draft),
        **sides({"doubt": evidence.doubt}, pairs),
    }
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        block = slice(start, start + _PAIRS_AT_ONCE)
        columns = {name: column[block] for name, column in whole.items()}
        yield columns | evidence.features.full(pairs[block]) | evidence.cosines(pairs[block])


def _support(pairs: Pairs, shares: Floats, draft: Ints) -> FeatureColumns:
    """Return how much of the head's probability speaks for each pair, directly and through other mentions.

    A mention's followers are the later mentions that may have it as their antecedent.
    """
    size, anaphors, antecedents = len(draft), pairs.anaphors, pairs.antecedents
    linked, followers = sums(anaphors, shares, size), sums(antecedents, shares, size)
    choices = labels(anaphors, draft[antecedents])  # equal for an anaphor's candidates in one entity
    entity_shares = np.bincount(choices, shares)[choices]
    best = np.zeros(size)
    np.maximum.at(best, anaphors, entity_shares)
    to_mentions = csr_array((shares, (anaphors, antecedents)), shape=(size, size))
    to_entities = csr_array((shares, (anaphors, draft[antecedents])), shape=(size, size))
    return {
        "share": shares,
        "entity's share": entity_shares,
        "entity's lead": entity_shares - best[anaphors],
        "entity's candidates": np.bincount(choices)[choices],
        **sides({"linked": linked}, pairs),
        "anaphor's followers": followers[anaphors],
        "antecedent's other followers": followers[antecedents] - shares,
        "shared followers": (to_mentions.T @ to_mentions)[anaphors, antecedents],
        "followers shared with entity": (to_mentions.T @ to_entities)[anaphors, draft[antecedents]],
        "shared antecedents": to_mentions[anaphors].multiply(to_mentions[antecedents]).sum(axis=1),
    }
