"""The mentions of many documents as columns, one set for the key and one for the response."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corefio import Document, Mention
from corefio.align.unplaced import cuts_word
from harness.scorers.arrays import Bools, Floats, Ints, is_first, labels


@dataclass(frozen=True)
class Side:
    """A row for each mention, grouped by entity. Entities and positions count through all the documents."""

    mentions: NDArray[np.object_]
    document: Ints
    entity: Ints
    offset: Floats
    """What was added to the positions of the mention's document."""
    first: Floats
    last: Floats
    size: Ints
    irregular: Bools
    """Whether it has `nodes`."""
    span: Ints
    """Equal for mentions of either side that cover the same positions."""
    head: Floats
    identity: Ints
    """Equal for mentions of either side that the protocol takes for the same one."""

    def __len__(self) -> int:
        return len(self.entity)

    @cached_property
    def entity_sizes(self) -> Ints:
        return np.bincount(self.entity)

    @cached_property
    def entity_documents(self) -> Ints:
        return self.document[np.cumsum(self.entity_sizes) - 1]

    def select(self, rows: Bools | Ints) -> "Side":
        """These mentions, with their entities numbered afresh. Each entity's rows must stay together."""
        side = Side(**{column.name: getattr(self, column.name)[rows] for column in fields(self)})
        return replace(side, entity=np.cumsum(np.diff(side.entity, prepend=-1) != 0) - 1)

    def without_singletons(self) -> "Side":
        return self.select(self.entity_sizes[self.entity] > 1)

    def in_text_order(self) -> "Side":
        """Entities ordered by first mention, and mentions by start, longer first, then end."""
        order = np.lexsort((self.last, -self.size, self.first))
        entities = self.entity[order]
        rank = np.argsort(entities[is_first(entities)])
        return self.select(order[np.argsort(rank[entities], kind="stable")])

    def having(self, attribute: str) -> Bools:
        """Which mentions have this attribute set."""
        return np.fromiter(map(bool, map(attrgetter(attribute), self.mentions)), bool, len(self))

    def by_document(self, count: int) -> list[slice]:
        bounds = np.searchsorted(self.document, np.arange(count + 1)).tolist()
        return list(map(slice, bounds, bounds[1:]))


def sides_of(keys: Sequence[Document], responses: Sequence[Document]) -> tuple[Side, Side]:
    """Until heads are found, a mention's head is its first position and its identity is its span."""
    entities = [entity for document in (*keys, *responses) for entity in document.entities]
    entity = np.repeat(np.arange(len(entities)), _integers(map(len, entities)))
    owner = np.repeat(np.arange(2 * len(keys)), [len(document.entities) for document in (*keys, *responses)])[
        entity
    ]
    document = owner % len(keys)
    mentions = np.fromiter(chain.from_iterable(entities), object, len(entity))
    start, end = (_integers(map(attrgetter(name), mentions)) for name in ("start", "end"))

    extents = np.zeros(len(keys), np.int64)
    np.maximum.at(extents, document, end + 3)  # room for an empty node at either end
    offset = (np.cumsum(extents) - extents + 1).astype(np.float64)[document]
    first, last, size = offset + start, offset + end, end - start + 1

    irregular = np.fromiter(map(attrgetter("nodes"), mentions), bool, len(mentions))
    shapes: dict[tuple[float, ...], int] = {}
    shape = np.zeros(len(mentions), np.int64)
    for row in np.flatnonzero(irregular).tolist():
        nodes = mentions[row].nodes
        ends = (between_words(mentions[row]),) if cuts_word(mentions[row]) else nodes
        first[row], last[row], size[row] = ends[0] + offset[row], ends[-1] + offset[row], len(nodes)
        shape[row] = -shapes.setdefault(nodes, len(shapes) + 1)
    span = labels(first, np.where(irregular, shape, size))

    both = Side(mentions, document, entity, offset, first, last, size, irregular, span, first, span)
    return both.select(owner < len(keys)), both.select(owner >= len(keys))


def between_words(mention: Mention) -> float:
    """Where a mention that cuts a word stands: beside its first word, at a position that no node has."""
    return mention.start - 0.5


def _integers(values: Any) -> Ints:
    return np.fromiter(values, np.int64)
