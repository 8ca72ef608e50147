"""The sparse table of how many mentions each key entity shares with each response entity."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from harness.scorers.arrays import Floats, Ints, Numbers, is_first, join, labels, sums
from harness.scorers.matching.alignment import Alignment
from harness.scorers.matching.sides import Side
from harness.scorers.protocol import ScoringProtocol


class SharedMentions(NamedTuple):
    """The cells that are not 0, seen from one side: a row is its entity, and a column the other side's."""

    own: Side
    other: Side
    rows: Ints
    columns: Ints
    shared: Ints
    documents: int
    held: Ints
    """`shared`, but counting a repeated key mention in each entity that holds it, as scorer.pl's B³ does."""

    @property
    def row_sizes(self) -> Ints:
        """The size of each cell's own entity."""
        return self.own.entity_sizes[self.rows]

    @property
    def column_sizes(self) -> Ints:
        return self.other.entity_sizes[self.columns]

    @property
    def cell_documents(self) -> Ints:
        return self.own.entity_documents[self.rows]

    def over_cells(self, values: Numbers) -> Floats:
        """Each document's sum of a value for each cell."""
        return sums(self.cell_documents, values, self.documents)

    def over_entities(self, values: Numbers | None) -> Floats:
        """Each document's sum of a value for each own entity, or their count."""
        return sums(self.own.entity_documents, values, self.documents)

    def transposed(self) -> "SharedMentions":
        return SharedMentions(
            self.other, self.own, self.columns, self.rows, self.shared, self.documents, self.held
        )


class Overlap:
    """As in the official scorers, the tables differ where a mention is repeated or zeros trade places."""

    def __init__(self, alignment: Alignment, protocol: ScoringProtocol, documents: int) -> None:
        self._key, self._response, pairs = alignment
        self._protocol, self._documents = protocol, documents
        self._identities = 1 + max(side.identity.max(initial=0) for side in (self._key, self._response))
        k, r = self._key.identity[pairs.key], self._response.identity[pairs.response]
        # One map serves both directions, and the later entry wins.
        self._partner = np.arange(self._identities)
        k, r = k[k != r], r[k != r]
        self._partner[k], self._partner[r] = r, k

    @cached_property
    def from_key(self) -> SharedMentions:
        return self._looked_up(self._key, self._response)

    @cached_property
    def precision(self) -> SharedMentions:
        table = self._looked_up(self._response, self._key)
        if self._protocol.repeats != "scorer.pl" or is_first(self._key.identity).all():
            return table
        holders = self._credited(self._key.select(is_first(labels(self._key.entity, self._key.identity))))
        width = len(self._response)
        cells = np.searchsorted(holders.rows * width + holders.columns, table.columns * width + table.rows)
        return table._replace(held=holders.shared[cells])

    @property
    def recall(self) -> SharedMentions:
        return self.precision.transposed() if self._protocol.repeats == "scorer.pl" else self.from_key

    @cached_property
    def pairing(self) -> SharedMentions:
        """CEAF's table, which credits every response entity that holds a key mention's partner."""
        return self._credited(self._key)

    def _credited(self, key: Side) -> SharedMentions:
        k, r = join(self._partner[key.identity], self._response.identity)
        return self._table(key, self._response, key.entity[k], self._response.entity[r])

    def _looked_up(self, own: Side, other: Side) -> SharedMentions:
        last_holder = np.full(self._identities, -1)
        np.maximum.at(last_holder, other.identity, other.entity)
        holders = last_holder[self._partner[own.identity]]
        return self._table(own, other, own.entity[holders >= 0], holders[holders >= 0])

    def _table(self, own: Side, other: Side, rows: Ints, columns: Ints) -> SharedMentions:
        width = len(other) + 1
        cells, shared = np.unique(rows * width + columns, return_counts=True)
        return SharedMentions(own, other, cells // width, cells % width, shared, self._documents, held=shared)
