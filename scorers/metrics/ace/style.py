"""The ACE value's input for a corpus that is not ACE, and so lacks most of ACE's attributes.

Such ACE-style entities are all specific, and no mention is metonymic. Mentions are aligned one to one: equal
spans first, and then those that share a head, the closest first. A mention's weight comes from its level
(name, nominal or pronoun), and an aligned response mention takes the weight of the key's.
"""

import numpy as np

from corefio.english.levels import levels_of
from harness.scorers.arrays import Floats, Ints, grouped, join
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.heads import tree_head
from harness.scorers.matching.sides import Side
from harness.scorers.matching.spans import MatchedRows, equal_pairs, sharing
from harness.scorers.matching.weights import holds_minimal
from harness.scorers.metrics.ace.problem import MENTION_WEIGHTS, Entities, Problem
from harness.scorers.metrics.ace.types import entity_types


def style_problem(key: Side, response: Side, batch: Batch) -> Problem:
    """Return both sides' ACE-style entities, with their mentions aligned."""
    pairs = equal_pairs(key.span, response.span)
    pairs = pairs.plus(_closest_first(key, response, _candidates(key, response, pairs, batch)))

    key_weights = _weights(key, np.arange(len(key)), batch)
    response_weights = np.empty(len(response))
    response_weights[pairs.response] = key_weights[pairs.key]
    _, unaligned = pairs.left_over(key, response)
    response_weights[unaligned] = _weights(response, unaligned, batch)

    key_types, response_types, names = entity_types(key, response, pairs, batch)
    return Problem(
        _entities(key, key_types, key_weights),
        _entities(response, response_types, response_weights),
        pairs,
        np.ones(len(pairs.key)),
        names,
    )


def _entities(side: Side, types: Ints, weights: Floats) -> Entities:
    specific, literal = np.ones(len(types), bool), np.zeros(len(side), bool)
    return Entities(side, types, types, np.zeros_like(types), specific, weights, types[side.entity], literal)


def _candidates(key: Side, response: Side, aligned: MatchedRows, batch: Batch) -> MatchedRows:
    """Return the pairs of unaligned mentions that share a head by the key's trees, or meet MUC's MIN rule."""
    key_rows, response_rows = aligned.left_over(key, response)
    if "min" in batch.provenance:
        pairs, _ = sharing(key, response, key_rows, response_rows)
        return pairs.select(holds_minimal(key, response, pairs))
    parsed = np.array([bool(document.syntax.parents) for document in batch.keys])
    key_rows, response_rows = (
        key_rows[parsed[key.document[key_rows]]],
        response_rows[parsed[response.document[response_rows]]],
    )

    def heads(side: Side, rows: Ints) -> Floats:
        texts = (batch.keys[document] for document in side.document[rows].tolist())
        return side.offset[rows] + list(map(tree_head, texts, side.mentions[rows]))

    return MatchedRows(*join(heads(key, key_rows), heads(response, response_rows))).within(
        key_rows, response_rows
    )


def _closest_first(key: Side, response: Side, candidates: MatchedRows) -> MatchedRows:
    """Choose pairs one to one, beginning with those whose boundaries differ least."""
    k, r = candidates
    distance = abs(key.first[k] - response.first[r]) + abs(key.last[k] - response.last[r])
    order = np.lexsort((response.last[r], response.first[r], key.last[k], key.first[k], distance))
    return candidates.select(order).one_to_one()


def _weights(side: Side, rows: Ints, batch: Batch) -> Floats:
    """Return the weights of these rows, given in rising order. Levels are judged on the key's text."""
    levels = []
    for group in grouped(side.document[rows]):
        levels += levels_of(batch.keys[side.document[rows[group[0]]]], side.mentions[rows[group]].tolist())
    return np.fromiter(map(MENTION_WEIGHTS.__getitem__, levels), np.float64, len(levels))
