"""Counting several metrics on a batch: whole, by entity type, and under a rule's former value."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from harness.scorers.arrays import Ints, grouped
from harness.scorers.counts import Counts, Rows, metric_name
from harness.scorers.matching.batch import Batch
from harness.scorers.metrics import METRICS
from harness.scorers.metrics.ace.entities import all_entities_of
from harness.scorers.metrics.ace.problem import Entities
from harness.scorers.protocol import Rule, with_former

_NO_ROWS = np.zeros(0, np.int64)


def count(batch: Batch, metrics: list[str], by_entity_type: bool = False) -> Counts:
    """The metrics and their own parts. With `by_entity_type`, the entity types are parts of each."""
    counted = {}
    for name in metrics:
        result = batch.once(METRICS[name].counts)
        for part, rows in result.items() if isinstance(result, Mapping) else [("", result)]:
            counted[f"{name}/{part}" if part else name] = rows if isinstance(rows, Rows) else Rows.of(rows)
    if by_entity_type:
        counted |= count_by_type(batch, [name for name in metrics if name not in ("ace", "pronouns")]).rows
    return Counts(len(batch), counted)


def count_by_type(batch: Batch, metrics: list[str], only: str | None = None) -> Counts:
    """Each type's entities scored alone, or `only` one type's. They are typed with singletons in."""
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
                replace(key, document=np.searchsorted(places, key.document)),
                replace(response, document=np.searchsorted(places, response.document)),
            ),
        )
        for name, matrix in count(typed, metrics).items():
            counted[f"{name}/{type_name}"] = Rows(places, matrix)
    return Counts(len(batch), counted)


def _rows_by_type(entities: Entities) -> dict[int, Ints]:
    types = entities.type[entities.side.entity]
    return {int(types[rows[0]]): rows for rows in grouped(types)}


def recount(batch: Batch, metrics: list[str], by_entity_type: bool, rules: Sequence[Rule]) -> Counts:
    """The metrics that these rules bear on, counted under the rules' former values."""
    affected = [name for name in metrics if rule_behind(name) in rules]
    if not affected:
        return Counts(len(batch), {})
    former = Batch(batch.keys, batch.responses, with_former(batch.protocol, *rules))
    return count(former, affected, by_entity_type)


def rule_behind(name: str) -> Rule | None:
    """The changed rule that can move these counts. The ACE value and pronouns find heads by themselves."""
    metric = metric_name(name)
    if metric == "pronouns":
        return None
    return "ace_singletons" if metric == "ace" else "head_rule"
