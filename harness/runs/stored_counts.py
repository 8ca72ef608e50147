"""Counts as a run's file holds them."""

import numpy as np

from harness.scorers.counts import Counts, Rows, metric_name
from harness.scorers.metrics import METRICS

Row = list[int | float]
StoredCounts = dict[str, list[Row] | dict[int, Row]]
"""A row for each document. A part that most documents lack has only the rows that count, by their places."""


def stored(counts: Counts) -> StoredCounts:
    result: StoredCounts = {}
    for name, (places, values) in counts.rows.items():
        filled = values.any(axis=1)
        if name != metric_name(name) and 2 * filled.sum() < counts.documents:
            rows = map(_row, values[filled].tolist())
            result[name] = dict(zip(places[filled].tolist(), rows, strict=True))
        else:
            result[name] = list(map(_row, counts[name].tolist()))
    return result


def _row(values: list[float]) -> Row:
    return [int(value) if value.is_integer() else value for value in values]


def counts_from(counts: StoredCounts, documents: int) -> Counts:
    """The counts of the metrics that this version knows."""
    result = {}
    for name, rows in counts.items():
        if metric_name(name) not in METRICS:
            continue
        if isinstance(rows, list):
            result[name] = Rows.of(np.array(rows, np.float64))
        else:
            places = sorted(rows)
            width = len(counts[metric_name(name)][0])
            values = np.array([rows[place] for place in places], np.float64).reshape(len(places), width)
            result[name] = Rows(np.array(places, np.int64), values)
    return Counts(documents, result)


def fits(counts: StoredCounts, documents: int) -> bool:
    """Whether these can be the counts of so many documents."""
    for name, rows in counts.items():
        if isinstance(rows, list):
            whole = len(rows) == documents and len(set(map(len, rows))) == 1
        else:
            has_metric = isinstance(counts.get(metric_name(name)), list)
            whole = has_metric and all(0 <= place < documents for place in rows)
        if not whole:
            return False
    return True
