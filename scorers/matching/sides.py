"""The mentions of many documents as numpy columns. A side is the key's mentions, or the response's.

A position is a word's index, or a fraction for an empty node between two words. Each document's positions are
shifted past those of the one before, so that mentions of different documents never overlap.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import chain
from operator import attrgetter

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
    """The place of the mention's document in the batch."""
    entity: Ints
    """The number of the mention's entity."""
    offset: Floats
    """What was added to the positions of the mention's document."""
    first: Floats
    """The mention's first position, offset included, as are `last` and `head`."""
    last: Floats
    size: Ints
    """The number of words and empty nodes that it covers."""
    irregular: Bools
    """Whether it is anything but a plain run of words: it has a gap or an empty node, or cuts a word."""
    span: Ints
    """A number that is equal for mentions of either side that cover the same positions."""
    head: Floats
    identity: Ints
    """A number that is equal for mentions of either side that the protocol takes for the same one."""

    def __len__(self) -> int:
        return len(self.entity)

    @cached_property
    def entity_sizes(self) -> Ints:
        """The number of mentions in each entity."""
        return np.bincount(self.entity)

    @cached_property
    def entity_documents(self) -> Ints:
        """The place of each entity's document."""
        return self.document[np.cumsum(self.entity_sizes) - 1]

    def select(self, rows: Bools | Ints | slice) -> "Side":
        """Return these mentions, with their entities numbered afresh. An entity's rows must stay together."""
        side = Side(**{column.name: getattr(self, column.name)[rows] for column in fields(self)})
        return replace(side, entity=np.cumsum(np.diff(side.entity, prepend=-1) != 0) - 1)

    def without_singletons(self) -> "Side":
        """Return the mentions of the entities that have more than one."""
        return self.select(self.entity_sizes[self.entity] > 1)

    def in_text_order(self) -> "Side":
        """Return the side with entities ordered by first mention, and mentions by start, longer first."""
        order = np.lexsort((self.last, -self.size, self.first))
        entities = self.entity[order]
        rank = np.argsort(entities[is_first(entities)])
        return self.select(order[np.argsort(rank[entities], kind="stable")])

    def having(self, attribute: str) -> Bools:
        """Return which mentions have this attribute of `Mention` set."""
        return np.fromiter(map(attrgetter(attribute), self.mentions.tolist()), bool, len(self))

    def by_document(self, count: int) -> list[slice]:
        """Return the rows of each of `count` documents."""
        bounds = np.searchsorted(self.document, np.arange(count + 1)).tolist()
        return list(map(slice, bounds, bounds[1:]))


def sides_of(keys: Sequence[Document], responses: Sequence[Document]) -> tuple[Side, Side]:
    """Return the key's side and the response's.

    Until heads are found, a mention's head is its first position and its identity is its span.
    """
    documents = [*keys, *responses]
    entities = [entity for document in documents for entity in document.entities]
    entity = np.repeat(np.arange(len(entities)), _integers(map(len, entities)))
    entity_owners = np.repeat(np.arange(len(documents)), [len(document.entities) for document in documents])
    owner = entity_owners[entity]  # each mention's place in `documents`
    document = owner % len(keys)
    listed = list(chain.from_iterable(entities))
    mentions = np.fromiter(listed, object, len(listed))
    start = _integers([mention.start for mention in listed])
    end = _integers([mention.end for mention in listed])

    extents = np.zeros(len(keys), np.int64)
    np.maximum.at(extents, document, end + 3)  # room for an empty node at either end
    offset = (np.cumsum(extents) - extents + 1).astype(np.float64)[document]
    first, last, size = offset + start, offset + end, end - start + 1

    irregular = np.fromiter([mention.nodes for mention in listed], bool, len(listed))
    # A span is told by its first position and its size, or by a negative number for its exact nodes.
    shapes: dict[tuple[float, ...], int] = {}
    shape = np.zeros(len(mentions), np.int64)
    for row in np.flatnonzero(irregular).tolist():
        nodes = mentions[row].nodes
        ends = (between_words(mentions[row]),) if cuts_word(mentions[row]) else nodes
        first[row], last[row], size[row] = ends[0] + offset[row], ends[-1] + offset[row], len(nodes)
        shape[row] = -shapes.setdefault(nodes, len(shapes) + 1)
    span = labels(first, np.where(irregular, shape, size))

    both = Side(mentions, document, entity, offset, first, last, size, irregular, span, first, span)
    key_rows = np.count_nonzero(owner < len(keys))
    return both.select(slice(key_rows)), both.select(slice(key_rows, None))


def between_words(mention: Mention) -> float:
    """Return where a mention that cuts a word stands: beside its first word, where no node can be."""
    return mention.start - 0.5


def _integers(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int64)
