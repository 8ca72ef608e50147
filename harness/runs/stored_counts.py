"""Converting counts to and from the form in which a run's file holds them.

A metric's counts are a row of numbers for each document, from whose sum its figures follow. A metric may
also have parts with counts of their own, such as "ace/person" for one entity type.
"""

import numpy as np

from harness.scorers.counts import Counts, DocumentRows, metric_name
from harness.scorers.metrics import METRICS

StoredRow = list[int | float]
StoredCounts = dict[str, list[StoredRow] | dict[int, StoredRow]]
"""The rows of each metric and part. A part that most documents lack has only its filled rows, by index."""


def stored(counts: Counts) -> StoredCounts:
    """Return the counts as a file holds them."""
    result: StoredCounts = {}
    for name, (places, values) in counts.rows.items():
        filled = values.any(axis=1)
        is_part = name != metric_name(name)
        if is_part and filled.sum() < counts.documents / 2:
            rows = map(_row, values[filled].tolist())
            result[name] = dict(zip(places[filled].tolist(), rows, strict=True))
        else:
            result[name] = list(map(_row, counts[name].tolist()))
    return result


def _row(values: list[float]) -> StoredRow:
    """Return the row with its whole numbers as integers, which are shorter in JSON."""
    return [int(value) if value.is_integer() else value for value in values]


def counts_from(counts: StoredCounts, documents: int) -> Counts:
    """Return a file's counts as arrays, leaving out any metric that this version does not know."""
    result = {}
    for name, rows in counts.items():
        if metric_name(name) not in METRICS:
            continue
        if isinstance(rows, list):
            result[name] = DocumentRows.of(np.array(rows, np.float64))
        else:
            places = sorted(rows)
            width = len(counts[metric_name(name)][0])
            values = np.array([rows[place] for place in places], np.float64).reshape(len(places), width)
            result[name] = DocumentRows(np.array(places, np.int64), values)
    return Counts(documents, result)


def fits(counts: StoredCounts, documents: int) -> bool:
    """Return whether these can be the counts of so many documents."""
    for name, rows in counts.items():
        if isinstance(rows, list):
            whole = len(rows) == documents and len(set(map(len, rows))) == 1
        else:
            has_metric = isinstance(counts.get(metric_name(name)), list)
            whole = has_metric and all(0 <= place < documents for place in rows)
        if not whole:
            return False
    return True
