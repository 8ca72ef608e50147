"""NIST's entity value: 100 less the costs of misses, errors and false alarms, as shares of the key's value.

The counts are the key's value and the three costs. Its parts are the entity types.
"""

import numpy as np

from scorers.ace.entities import entities_of
from scorers.ace.value import costs
from scorers.arrays import Floats, sums
from scorers.batch import Batch

LEAST_KEY_VALUE = 1e-6
"""Below this the key has no specific entity, and the value is undefined."""


def count(batch: Batch) -> dict[str, Floats]:
    problem = batch.once(entities_of)
    key_value, miss, error, false_alarm = costs(problem, batch.protocol)
    types = len(problem.type_names)
    charges = (
        (problem.key, key_value),
        (problem.key, miss),
        (problem.key, error),
        (problem.response, false_alarm),
    )
    columns = [
        sums(of.type * len(batch) + of.side.entity_documents, values, types * len(batch))
        for of, values in charges
    ]
    by_type = np.column_stack(columns).reshape(types, len(batch), 4)
    totals = np.column_stack([sums(of.side.entity_documents, values, len(batch)) for of, values in charges])
    return {"": totals} | {
        name: rows for name, rows in zip(problem.type_names, by_type, strict=True) if rows.any()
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
