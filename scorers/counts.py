"""The table of counts that scores are computed from.

Each metric has a matrix with a row for each document, under its name, such as "muc". So has each part of a
metric, which is an entity type or a group of pronouns, under a name such as "ace/person". A key may have as
many entity types as documents, so a part holds rows only for the documents in which it occurs.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from harness.scorers.arrays import Floats, Ints, ranges


def counts_name(metric: str, part: str = "") -> str:
    """Return the name of a metric's counts ("muc"), or of the counts of one of its parts ("ace/person")."""
    return f"{metric}/{part}" if part else metric


def split_name(name: str) -> tuple[str, str]:
    """Return the metric and the part that these counts belong to. The part is empty for a whole metric."""
    metric, _, part = name.partition("/")
    return metric, part


def metric_name(name: str) -> str:
    """Return the metric that these counts belong to."""
    return split_name(name)[0]


class DocumentRows(NamedTuple):
    """The counts of some documents. Those of all other documents are zeros."""

    places: Ints
    """The documents' places, in rising order."""
    values: Floats
    """A row of counts for each of those documents."""

    @classmethod
    def of(cls, matrix: Floats) -> "DocumentRows":
        """Return the rows of a matrix that has one for every document."""
        return cls(np.arange(len(matrix)), matrix)


class Counts(Mapping[str, Floats]):
    """A mapping from names to full matrices. It stores only `rows`, and fills in the zeros when read."""

    def __init__(self, documents: int, rows: Mapping[str, DocumentRows]) -> None:
        self.documents, self.rows = documents, dict(rows)

    @classmethod
    def of(cls, documents: int, matrices: Mapping[str, Floats]) -> "Counts":
        """Return full matrices as Counts, or Counts as they are."""
        if isinstance(matrices, Counts):
            return matrices
        return cls(documents, {name: DocumentRows.of(matrix) for name, matrix in matrices.items()})

    @classmethod
    def stacked(cls, batches: Sequence["Counts"]) -> "Counts":
        """Return the counts of several batches, with their documents one after another."""
        pieces: dict[str, list[DocumentRows]] = defaultdict(list)
        documents = 0
        for batch in batches:
            for name, (places, values) in batch.rows.items():
                pieces[name].append(DocumentRows(places + documents, values))
            documents += batch.documents
        joined = {
            name: DocumentRows(*map(np.concatenate, zip(*found, strict=True)))
            for name, found in pieces.items()
        }
        return cls(documents, joined)

    def select(self, places: Sequence[int]) -> "Counts":
        """Return the counts of these documents, in this order. A document may be given several times."""
        wanted = np.arange(self.documents)[np.asarray(places, np.int64)]
        order = np.argsort(wanted, kind="stable")
        ordered = wanted[order]
        selected = {}
        for name, rows in self.rows.items():
            held, found = ranges(
                np.searchsorted(ordered, rows.places), np.searchsorted(ordered, rows.places, "right")
            )
            rising = np.argsort(order[found])
            selected[name] = DocumentRows(order[found][rising], rows.values[held[rising]])
        return Counts(len(wanted), selected)

    def total(self, name: str) -> Floats:
        """Return the counts of this name, summed over the documents."""
        return np.asarray(self.rows[name].values.sum(axis=0))

    def only(self, wanted: Callable[[str], bool]) -> "Counts":
        """Return the counts whose names pass this test."""
        return Counts(self.documents, {name: rows for name, rows in self.rows.items() if wanted(name)})

    def replaced(self, other: "Counts") -> "Counts":
        """Return these counts with the other's metrics, and all their parts, in place of ours."""
        rows = self.rows | other.rows
        merged = Counts(self.documents, rows)
        return merged.only(lambda name: name in other or metric_name(name) not in other)

    def __getitem__(self, name: str) -> Floats:
        places, values = self.rows[name]
        if len(places) == self.documents:
            return values
        matrix = np.zeros((self.documents, values.shape[1]))
        matrix[places] = values
        return matrix

    def __contains__(self, name: object) -> bool:
        return name in self.rows

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)
