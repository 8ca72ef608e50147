"""CorefUD's score for zeros (Žabokrtský et al., 2022): whether each is linked to a right antecedent.

A zero is a mention that no word expresses, such as a dropped subject. It is anaphoric unless it is the first
mention of its entity. An anaphoric zero of the key is correct if the response puts it after, and in one
entity with, an earlier mention of its key entity.

    recall = correct / the key's anaphoric zeros
    precision = correct / (those that the response links to anything + its other anaphoric zeros)

The recorded numbers of corefud-scorer in tests/cases are its reference.
"""

import numpy as np

from harness.scorers.arrays import Floats, Ints, is_first, labels, side_by_side, sums
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.sides import Side


def count(batch: Batch) -> Floats:
    """Return each document's numerator and denominator of recall, and then those of precision."""
    key, response, pairs = batch.alignment
    if not (key.irregular.any() or response.irregular.any()):
        return np.zeros((len(batch), 4))
    # A response mention of equal identity comes before the aligned one. -1 stands for no counterpart.
    counterpart = np.full(key.identities, -1)
    counterpart[key.identity[pairs.key]] = response.identity[pairs.response]
    counterpart[response.identity] = response.identity
    # The response entity that holds each identity. The extra item at the end is what -1 looks up.
    holder = np.full(key.identities + 1, -1)
    np.maximum.at(holder, response.identity, response.entity)

    key, response = key.select(_in_order(key)), response.select(_in_order(response))
    first_mentions = response.identity[is_first(response.entity)]
    found = counterpart[key.identity]
    anaphors = key.having("zero") & ~is_first(key.entity)
    linked = anaphors & (found >= 0) & ~np.isin(found, first_mentions)
    # An earlier mention of the key entity must lie in the same response entity.
    correct = linked & ~is_first(labels(key.entity, holder[found]))
    accounted_for = np.append(first_mentions, found[anaphors])
    spurious = response.having("zero") & ~np.isin(response.identity, accounted_for)

    right, wanted, answered = (sums(key.document, flags, len(batch)) for flags in (correct, anaphors, linked))
    return side_by_side(right, wanted, right, answered + sums(response.document, spurious, len(batch)))


def _in_order(side: Side) -> Ints:
    """Return the rows with each entity's mentions in text order."""
    return np.lexsort((side.size, side.last, side.first, side.entity))
