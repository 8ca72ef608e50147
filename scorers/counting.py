"""Running the chosen metrics on a batch of documents, and naming their counts.

Besides the plain count there are two others. One scores the entities of each type alone. The other counts
again under the former value of a rule whose default has changed, so that an older baseline can be compared.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import structs

from harness.scorers.arrays import Floats, Ints, grouped
from harness.scorers.counts import Counts, DocumentRows, counts_name
from harness.scorers.matching.batch import Batch
from harness.scorers.metrics import METRICS, metric_of
from harness.scorers.metrics.ace.metric import all_entities_of
from harness.scorers.metrics.ace.problem import Entities
from harness.scorers.protocol import ChangedRule, with_former

_NO_ROWS = np.zeros(0, np.int64)


def count(batch: Batch, metrics: list[str], by_entity_type: bool = False) -> Counts:
    """Count the metrics and their parts. With `by_entity_type`, every metric gets the types as parts."""
    counted = {}
    for name in metrics:
        for part, rows in _parts(batch, name).items():
            counted[counts_name(name, part)] = (
                rows if isinstance(rows, DocumentRows) else DocumentRows.of(rows)
            )
    if by_entity_type:
        counted |= count_by_type(batch, [name for name in metrics if METRICS[name].parts is None]).rows
    return Counts(len(batch), counted)


def whole_counts(batch: Batch, metric: str) -> Floats:
    """Return a row of one metric's counts for each document."""
    rows = _parts(batch, metric)[""]
    return rows.values if isinstance(rows, DocumentRows) else rows


def _parts(batch: Batch, metric: str) -> Mapping[str, Floats | DocumentRows]:
    result = batch.once(METRICS[metric].counts)
    return {"": result} if isinstance(result, np.ndarray) else result


def count_by_type(batch: Batch, metrics: list[str], only: str | None = None) -> Counts:
    """Count the metrics on each type's entities alone, or on those of `only` one type.

    The entities get their types before any singletons are dropped.
    """
    problem = batch.once(all_entities_of)
    key_rows, response_rows = _rows_by_type(problem.key), _rows_by_type(problem.response)
    counted = {}
    for number in sorted(key_rows.keys() | response_rows.keys()):
        type_name = problem.type_names[number]
        if only not in (None, type_name):
            continue
        key = problem.key.side.select(key_rows.get(number, _NO_ROWS))
        response = problem.response.side.select(response_rows.get(number, _NO_ROWS))
        places = np.union1d(key.document, response.document)
        typed = Batch(
            [batch.keys[place] for place in places],
            [batch.responses[place] for place in places],
            batch.protocol,
            (
                structs.replace(key, document=np.searchsorted(places, key.document)),
                structs.replace(response, document=np.searchsorted(places, response.document)),
            ),
        )
        for name, matrix in count(typed, metrics).items():
            counted[counts_name(name, type_name)] = DocumentRows(places, matrix)
    return Counts(len(batch), counted)


def _rows_by_type(entities: Entities) -> dict[int, Ints]:
    """Return the rows of each type's mentions, by the type's number."""
    types = entities.type[entities.side.entity]
    return {int(types[rows[0]]): rows for rows in grouped(types)}


def recount(batch: Batch, metrics: list[str], by_entity_type: bool, rules: Sequence[ChangedRule]) -> Counts:
    """Count the metrics that these rules bear on, under the rules' former values."""
    affected = [name for name in metrics if rule_behind(name) in rules]
    if not affected:
        return Counts(len(batch), {})
    former = Batch(batch.keys, batch.responses, with_former(batch.protocol, *rules))
    return count(former, affected, by_entity_type)


def rule_behind(name: str) -> ChangedRule | None:
    """Return the changed rule that can move the counts of this name, if any."""
    return metric_of(name).changed_rule
