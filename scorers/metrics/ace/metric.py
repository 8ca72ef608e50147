"""The ACE value (NIST's evaluation plans for ACE 2005, 2007 and 2008; Doddington et al., 2004).

    value = 100 · (1 - (miss + error + false alarm) / Σ V(K))

V(K) is the value of a key entity, which is highest if the entity has a name. Key and response entities are
mapped one to one. A key entity that stays unmapped costs its whole value (miss), a mapped one costs the value
that its partner fails to earn (error), and an unmapped response entity costs a false alarm. The value can
fall below 0.

A document's counts are Σ V(K) and the three costs, and the metric's parts are the entity types.
tests/cases/test_ace_rules.py shows each of NIST's rules at work.
"""

import numpy as np

from harness.scorers.arrays import Floats, Ints, grouped, sums
from harness.scorers.counts import DocumentRows
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.sides import Side
from harness.scorers.metrics.ace.apf import apf_problem
from harness.scorers.metrics.ace.problem import Problem
from harness.scorers.metrics.ace.style import style_problem
from harness.scorers.metrics.ace.value import costs

LEAST_KEY_VALUE = 1e-6
"""Below this the key has no specific entity, and the value is undefined."""


def count(batch: Batch) -> dict[str, DocumentRows]:
    """Return each document's counts, for all entities (under "") and for each entity type."""
    problem = batch.once(entities_of)
    key_value, miss, error, false_alarm = costs(problem, batch.protocol)
    key, response = problem.key, problem.response

    def summed(key_groups: Ints, response_groups: Ints, size: int) -> Floats:
        """Return the four counts of each group, given the group of each side's entities."""
        of_key = [sums(key_groups, values, size) for values in (key_value, miss, error)]
        return np.column_stack([*of_key, sums(response_groups, false_alarm, size)])

    counts = {
        "": DocumentRows.of(summed(key.side.entity_documents, response.side.entity_documents, len(batch)))
    }

    # A cell is a type in a document. Only those that have an entity get a row.
    entity_cells = [
        entities.type * len(batch) + entities.side.entity_documents for entities in (key, response)
    ]
    cells, places = np.unique(np.concatenate(entity_cells), return_inverse=True)
    by_cell = summed(places[: len(key.type)], places[len(key.type) :], len(cells))
    types, documents = np.divmod(cells, len(batch))
    for rows in grouped(types):
        if by_cell[rows].any():
            counts[problem.type_names[types[rows[0]]]] = DocumentRows(documents[rows], by_cell[rows])
    return counts


def score(totals: Floats) -> dict[str, Floats]:
    """Return the value and the three costs, each as a percentage of the key's value."""
    key_value, *charges = np.moveaxis(totals, -1, 0)
    key_value = np.where(key_value < LEAST_KEY_VALUE, np.nan, key_value)
    miss, error, false_alarm = (100 * charge / key_value for charge in charges)
    return {
        "value": 100 - miss - error - false_alarm,
        "miss": miss,
        "error": error,
        "false_alarm": false_alarm,
    }


def key_total(totals: Floats) -> Floats:
    """Return the value of the key's entities."""
    key_value, *_costs = np.moveaxis(totals, -1, 0)
    return np.asarray(key_value)


def entities_of(batch: Batch) -> Problem:
    """Return the entities that count towards the value."""
    if batch.protocol.ace_singletons == "keep":
        return batch.once(all_entities_of)
    return _problem(batch.key.without_singletons(), batch.response.without_singletons(), batch)


def all_entities_of(batch: Batch) -> Problem:
    """Return the entities with the singletons, so that an untyped response can inherit their types too."""
    return _problem(batch.key, batch.response, batch)


def _problem(key: Side, response: Side, batch: Batch) -> Problem:
    # In text order, so that tied mappings fall alike however the files list their entities.
    key, response = key.in_text_order(), response.in_text_order()
    if batch.is_apf:
        return apf_problem(key, response, batch.protocol.ace_edition)
    return style_problem(key, response, batch)
