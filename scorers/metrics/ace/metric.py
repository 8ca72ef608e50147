"""NIST's entity value: 100 less the costs of misses, errors and false alarms, as shares of the key's value.

The counts are the key's value and the three costs. Its parts are the entity types.
"""

import numpy as np

from harness.scorers.arrays import Floats, grouped, sums
from harness.scorers.counts import Rows
from harness.scorers.matching.batch import Batch
from harness.scorers.metrics.ace.entities import entities_of
from harness.scorers.metrics.ace.value import costs

LEAST_KEY_VALUE = 1e-6
"""Below this the key has no specific entity, and the value is undefined."""


def count(batch: Batch) -> dict[str, Rows]:
    problem = batch.once(entities_of)
    key_value, miss, error, false_alarm = costs(problem, batch.protocol)
    charges = (
        (problem.key, key_value),
        (problem.key, miss),
        (problem.key, error),
        (problem.response, false_alarm),
    )
    totals = np.column_stack([sums(of.side.entity_documents, values, len(batch)) for of, values in charges])

    # A cell is a type in a document. Only those that have an entity get a row.
    cell_of = [of.type * len(batch) + of.side.entity_documents for of, _ in charges]
    cells = np.unique(np.concatenate(cell_of))
    by_cell = np.column_stack(
        [
            sums(np.searchsorted(cells, owners), values, len(cells))
            for owners, (_, values) in zip(cell_of, charges, strict=True)
        ]
    )
    types, documents = np.divmod(cells, len(batch))
    return {"": Rows.of(totals)} | {
        problem.type_names[types[rows[0]]]: Rows(documents[rows], by_cell[rows])
        for rows in grouped(types)
        if by_cell[rows].any()
    }


def score(totals: Floats) -> dict[str, Floats]:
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
