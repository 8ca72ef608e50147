"""The feature space, in which pairs of mentions become the rows of a sparse binary matrix.

Each kind of anaphor has its own classifier. A feature is an integer key of three fields: classifier, kind and
value. It is either a relation, such as "same gender", or a conjunction of two attribute values. For a
conjunction, the kind is the anaphor's value and the value is the antecedent's. Sorting the keys gives each
classifier a block of columns.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from harness.scorers.arrays import Bools, Ints
from harness.systems.learning.keys import KeyIndex
from harness.systems.learning.mention_table import MISSING, MentionTable, distances
from harness.systems.learning.pairs import Pairs
from harness.systems.pairwise import features
from harness.systems.pairwise.projection import Projection

FIELD_BITS = 24
FIRST_CONJUNCTION = 32
"""The kinds below it are the constant, which is 0, and the features that relate the two mentions."""
PAIRS_AT_ONCE = 4096


@dataclass(frozen=True)
class Encoder:
    """Turns pairs of mentions into the keys of their features."""

    projection: Projection
    values: list[str]
    """These attribute values, such as "head=dog", take part in conjunctions."""
    cuts: list[dict[str, list[float]]]
    """Each classifier has its own points at which each distance is cut into bins."""
    extended: bool
    """This adds the features that the paper lacks."""

    @cached_property
    def _value_ids(self) -> dict[str, int]:
        return {value: index for index, value in enumerate(self.values, FIRST_CONJUNCTION)}

    def keys(self, table: MentionTable, pairs: Pairs) -> Iterator[tuple[Ints, Ints]]:
        """Yield, for a batch of pairs at a time, how many features each pair has and all their keys."""
        routes = self.projection.route(table)
        # The last item is the one that a MISSING code picks.
        id_of_code = np.array([*(self._value_ids.get(value, MISSING) for value in table.values), MISSING])
        ids = _packed(id_of_code[table.codes])
        # A key is the OR of a part that comes from the anaphor and one that comes from the antecedent.
        # Laid out like this, every value of the one meets every value of the other.
        classifier_bits = routes[:, None] << 2 * FIELD_BITS
        as_anaphor = np.repeat(classifier_bits | ids << FIELD_BITS, ids.shape[1], axis=1)
        as_antecedent = np.tile(ids, ids.shape[1])
        for start in range(0, len(pairs), PAIRS_AT_ONCE):
            batch = pairs[start : start + PAIRS_AT_ONCE]
            relations = self._relations(table, batch, routes[batch.anaphors])
            relations |= classifier_bits[batch.anaphors] | np.arange(relations.shape[1]) << FIELD_BITS
            conjunctions = as_anaphor.take(batch.anaphors, axis=0)
            conjunctions |= as_antecedent.take(batch.antecedents, axis=0)
            keys = np.hstack([relations, conjunctions])
            present = keys >= 0  # a key is negative if any of its fields is MISSING
            yield np.count_nonzero(present, axis=1), keys[present]

    def _relations(self, table: MentionTable, pairs: Pairs, classifiers: Ints) -> Ints:
        columns = {
            "constant": np.zeros(len(pairs), dtype=np.int64),
            **features.equalities(table, pairs),
            **self._distance_bins(table, pairs, classifiers),
            **features.apposition(table, pairs),
            **features.name_matches(table, pairs),
            **(features.extensions(table, pairs) if self.extended else {}),
        }
        return np.column_stack(list(columns.values()))

    def _distance_bins(self, table: MentionTable, pairs: Pairs, classifiers: Ints) -> dict[str, Ints]:
        by_unit = distances(table, pairs)
        bins = {unit: np.full(len(pairs), MISSING) for unit in by_unit}
        for classifier, cuts_by_unit in enumerate(self.cuts):
            rows = np.flatnonzero(classifiers == classifier)
            if not len(rows):
                continue
            for unit, cuts in cuts_by_unit.items():
                bins[unit][rows] = np.searchsorted(cuts, by_unit[unit][rows])
        return bins


def _packed(ids: Ints) -> Ints:
    """Move each row's known values to its front, and drop the columns that are then empty."""
    missing = ids == MISSING
    width = (~missing).sum(axis=1).max(initial=0)
    return np.take_along_axis(ids, np.argsort(missing, axis=1, kind="stable")[:, :width], axis=1)


def is_conjunction(keys: Ints) -> Bools:
    """Return whether each key is that of a conjunction."""
    return (keys >> FIELD_BITS) % (1 << FIELD_BITS) >= FIRST_CONJUNCTION


@dataclass(frozen=True)
class FeatureSpace:
    """The features that were kept in training, each of which has a column."""

    encoder: Encoder
    keys: Ints
    """These are the columns' keys, in ascending order."""

    def matrices(self, table: MentionTable, pairs: Pairs) -> Iterator[csr_array]:
        """Yield a row for each pair, a batch at a time. Features that have no column are dropped."""
        for counts, keys in self.encoder.keys(table, pairs):
            columns = self._columns.find(keys)
            entries = (
                (columns != MISSING).astype(np.float32),
                np.maximum(columns, 0),
                np.append(0, np.cumsum(counts)).astype(np.int32),
            )
            matrix = csr_array(entries, shape=(len(counts), len(self.keys)))
            matrix.eliminate_zeros()
            yield matrix

    def state(self) -> dict[str, Any]:
        """Return the space as JSON-like data. The keys are saved as differences, which are shorter."""
        return {"encoder": asdict(self.encoder), "key_steps": np.diff(self.keys, prepend=0).tolist()}

    @classmethod
    def restored(cls, state: dict[str, Any]) -> "FeatureSpace":
        """Return the space that saved this state."""
        projection = Projection(**state["encoder"]["projection"])
        encoder = Encoder(**state["encoder"] | {"projection": projection})
        return cls(encoder, np.cumsum(state["key_steps"], dtype=np.int64))

    def blocks(self) -> list[slice]:
        """Return the columns of each classifier. The first of each is its constant feature."""
        firsts = np.arange(len(self.encoder.projection.names) + 1) << 2 * FIELD_BITS
        edges = np.searchsorted(self.keys, firsts).tolist()
        return list(map(slice, edges, edges[1:]))

    @cached_property
    def _columns(self) -> KeyIndex:
        return KeyIndex(self.keys)
