"""The table of |K ∩ R|: how many mentions each key entity K shares with each response entity R.

MUC, B³, CEAF, BLANC and LEA are all sums over this table. Few pairs of entities share anything, so only the
cells that are not 0 are kept. One table covers all the documents of a batch.
"""

import numpy as np
from msgspec import Struct, structs

from harness.scorers.arrays import (
    Floats,
    Ints,
    Numbers,
    is_first,
    join,
    labels,
    run_numbers,
    running_sums,
    sums,
)
from harness.scorers.matching.alignment import Choices
from harness.scorers.matching.sides import Side
from harness.scorers.protocol import ScoringProtocol
from harness.scorers.remembering import cached


class SharedMentions(Struct, frozen=True, dict=True):
    """The table seen from one side. A row is an entity of `side`, and a column an entity of `other`.

    `rows`, `columns`, `shared` and `held` have an item for each cell that is not 0.
    """

    side: Side
    other: Side
    rows: Ints
    columns: Ints
    shared: Ints
    """The number of mentions that the two entities share."""
    documents: int
    """The number of documents in the batch."""
    held: Ints
    """As `shared`, but a repeated key mention counts in each entity that holds it, as in scorer.pl's B³."""

    @property
    def row_sizes(self) -> Ints:
        """The size of each cell's entity on this side."""
        return self.side.entity_sizes[self.rows]

    @property
    def column_sizes(self) -> Ints:
        """The size of each cell's entity on the other side."""
        return self.other.entity_sizes[self.columns]

    @cached
    def cell_documents(self) -> Ints:
        """The document that each cell belongs to."""
        return self.side.entity_documents[self.rows]

    def over_cells(self, values: Numbers) -> Floats:
        """Return each document's sum, given a value for each cell."""
        return sums(self.cell_documents, values, self.documents)

    def over_entities(self, values: Numbers | None) -> Floats:
        """Return each document's sum, given a value for each entity of this side. None counts them."""
        return sums(self.side.entity_documents, values, self.documents)

    def transposed(self) -> "SharedMentions":
        """Return the table seen from the other side."""
        return SharedMentions(
            self.other, self.side, self.columns, self.rows, self.shared, self.documents, self.held
        )

    def turned(self) -> "SharedMentions":
        """Return the table seen from the other side, with its cells in the order of that side's entities."""
        order = self.columns.argsort(kind="stable")
        rows, columns, shared = self.columns[order], self.rows[order], self.shared[order]
        return SharedMentions(self.other, self.side, rows, columns, shared, self.documents, self.held[order])


class Overlap:
    """The tables that the metrics read.

    On ordinary input they all hold the same numbers. As in the official scorers, they differ where a mention
    is repeated or two zeros trade places.
    """

    def __init__(self, choices: Choices, protocol: ScoringProtocol, documents: int) -> None:
        self._key, self._response = choices.key, choices.response
        self._protocol, self._documents = protocol, documents
        self._partner = np.arange(self._key.identities)
        has_other_partners = len(choices.zeros.key) or len(choices.inexact.key)
        self._is_ordinary = not (has_other_partners or self._key.has_repeats or self._response.has_repeats)
        if has_other_partners:
            pairs = choices.zeros.plus(choices.inexact)
            k, r = self._key.identity[pairs.key], self._response.identity[pairs.response]
            # One map serves both directions, and the later entry wins.
            k, r = k[k != r], r[k != r]
            self._partner[k], self._partner[r] = r, k

    @cached
    def from_key(self) -> SharedMentions:
        """The table made by looking each key mention up in the response."""
        if self._is_ordinary:
            return self.precision.turned()
        return self._looked_up(self._key, self._response)

    @cached
    def precision(self) -> SharedMentions:
        """The table made by looking each response mention up in the key."""
        table = self._looked_up(self._response, self._key)
        if self._protocol.repeats != "scorer.pl" or not self._key.has_repeats:
            return table
        holders = self._credited(self._key.select(is_first(labels(self._key.entity, self._key.identity))))
        width = len(self._response)
        cells = np.searchsorted(holders.rows * width + holders.columns, table.columns * width + table.rows)
        return structs.replace(table, held=holders.shared[cells])

    @cached
    def recall(self) -> SharedMentions:
        """The table for recall, seen from the key. scorer.pl reuses the one for precision."""
        return self.precision.transposed() if self._protocol.repeats == "scorer.pl" else self.from_key

    @cached
    def pairing(self) -> SharedMentions:
        """CEAF's table, which credits every response entity that holds a key mention's partner."""
        return self._credited(self._key) if self._response.has_repeats else self.from_key

    def _credited(self, key: Side) -> SharedMentions:
        k, r = join(self._partner[key.identity], self._response.identity)
        return self._table(key, self._response, key.entity[k], self._response.entity[r])

    def holders(self, side: Side, other: Side) -> Ints:
        """Return, for each mention of `side`, the last entity of `other` that holds its partner, or -1."""
        last_holder = np.full(self._key.identities, -1)
        np.maximum.at(last_holder, other.identity, other.entity)
        return last_holder[self._partner[side.identity]]

    def _looked_up(self, side: Side, other: Side) -> SharedMentions:
        """Return the table in which each mention counts for its holder."""
        holders = self.holders(side, other)
        held = holders >= 0
        return self._table(side, other, side.entity[held], holders[held])

    def _table(self, side: Side, other: Side, rows: Ints, columns: Ints) -> SharedMentions:
        width = len(other) + 1
        cells = rows * width + columns
        cells.sort()
        shared = np.bincount(run_numbers(cells))
        rows, columns = np.divmod(cells[running_sums(shared) - 1], width)
        return SharedMentions(side, other, rows, columns, shared, self._documents, shared)
