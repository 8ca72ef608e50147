"""The mentions of many documents as numpy columns. A side is the key's mentions, or the response's.

A position is a word's index, or a fraction for an empty node between two words. Each document's positions are
shifted past those of the one before, so that mentions of different documents never overlap.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import Literal, get_args

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from corefio import Mention
from corefio.align.unplaced import cuts_word
from harness.scorers.arrays import (
    Bools,
    Floats,
    Ints,
    has_duplicates,
    is_first,
    labels,
    run_numbers,
    running_sums,
)
from harness.scorers.packed import AnyDocument, packed, unpacked_mentions
from harness.scorers.remembering import cached

RareAttribute = Literal["zero", "minimal", "optional"]
_RARE_ATTRIBUTES: tuple[RareAttribute, ...] = get_args(RareAttribute)


class _AllMentions(Struct, frozen=True, dict=True):
    """The mentions of both sides of a batch, numbered through the keys and then through the responses."""

    documents: Sequence[AnyDocument]
    size: int
    unusual: dict[int, Mention]
    """The mentions that have nodes or a rare attribute, by their numbers."""

    @cached
    def objects(self) -> NDArray[np.object_]:
        return np.fromiter(chain.from_iterable(map(unpacked_mentions, self.documents)), object, self.size)

    @cached
    def flags(self) -> dict[RareAttribute, Bools]:
        """Which mentions have each rare attribute."""
        flags = {attribute: np.zeros(self.size, bool) for attribute in _RARE_ATTRIBUTES}
        for attribute, has_it in flags.items():
            has_it[[number for number, mention in self.unusual.items() if getattr(mention, attribute)]] = True
        return flags


class Side(Struct, frozen=True, dict=True):
    """A row for each mention, grouped by entity. Entities and positions count through all the documents."""

    source: _AllMentions
    entity: Ints
    """The number of the mention's entity."""
    number: Ints
    """The mention's number in `source`."""
    document: Ints
    """The place of the mention's document in the batch."""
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

    @cached
    def mentions(self) -> NDArray[np.object_]:
        """Each row's `Mention`."""
        return self.source.objects[self.number]

    @property
    def identities(self) -> int:
        """A number above every `span` and `identity` of either side."""
        return self.source.size

    @cached
    def entity_sizes(self) -> Ints:
        """The number of mentions in each entity."""
        return np.bincount(self.entity)

    @cached
    def entity_documents(self) -> Ints:
        """The place of each entity's document."""
        return self.document[running_sums(self.entity_sizes) - 1]

    @cached
    def has_repeats(self) -> bool:
        """Whether two rows have the same identity."""
        return has_duplicates(self.identity)

    def select(self, rows: Bools | Ints | slice) -> "Side":
        """Return these mentions, with their entities numbered afresh. An entity's rows must stay together."""
        return Side(
            self.source,
            run_numbers(self.entity[rows]),
            self.number[rows],
            self.document[rows],
            self.offset[rows],
            self.first[rows],
            self.last[rows],
            self.size[rows],
            self.irregular[rows],
            self.span[rows],
            self.head[rows],
            self.identity[rows],
        )

    def without_singletons(self) -> "Side":
        """Return the mentions of the entities that have more than one."""
        return self.select(self.entity_sizes[self.entity] > 1)

    def in_text_order(self) -> "Side":
        """Return the side with entities ordered by first mention, and mentions by start, longer first."""
        order = np.lexsort((self.last, -self.size, self.first))
        entities = self.entity[order]
        rank = np.argsort(entities[is_first(entities)])
        return self.select(order[np.argsort(rank[entities], kind="stable")])

    def having(self, attribute: RareAttribute) -> Bools:
        """Return which mentions have this attribute of `Mention` set."""
        return self.source.flags[attribute][self.number]

    def has_any(self, attribute: RareAttribute) -> bool:
        """Return whether any mention has this attribute of `Mention` set."""
        return bool(self.source.unusual and np.count_nonzero(self.having(attribute)))

    def start_and_end(self, row: int) -> tuple[int, int]:
        """Return the span of one row's mention, without building every `Mention`."""
        if self.irregular[row]:
            return self.source.unusual[self.number[row]].span
        return int(self.first[row] - self.offset[row]), int(self.last[row] - self.offset[row])

    def by_document(self, count: int) -> list[slice]:
        """Return the rows of each of `count` documents."""
        bounds = np.searchsorted(self.document, np.arange(count + 1)).tolist()
        return list(map(slice, bounds, bounds[1:]))


def sides_of(keys: Sequence[AnyDocument], responses: Sequence[AnyDocument]) -> tuple[Side, Side]:
    """Return the key's side and the response's.

    Until heads are found, a mention's head is its first position and its identity is its span.
    """
    documents = [*keys, *responses]
    lists = list(map(packed, documents))
    counts = [len(one.starts) for one in lists]
    *first_numbers, total = accumulate(counts, initial=0)
    unusual = {
        number + place: mention
        for number, one in zip(first_numbers, lists, strict=True)
        for place, mention in one.unusual.items()
    }
    sizes = np.fromiter(chain.from_iterable([one.sizes for one in lists]), np.int64)
    entity = np.arange(len(sizes)).repeat(sizes)
    document = (np.arange(len(documents)) % len(keys)).repeat(counts)
    bounds = chain(*[one.starts for one in lists], *[one.ends for one in lists])
    start, end = np.fromiter(bounds, np.int64, 2 * total).reshape(2, total)

    extents = np.zeros(len(keys), np.int64)
    np.maximum.at(extents, document, end + 3)  # room for an empty node at either end
    offset = (running_sums(extents) - extents + 1).astype(np.float64)[document]
    first, last, size = offset + start, offset + end, end - start + 1

    # A span is told by its first position and its size, or by a negative number for its exact nodes.
    shape = size.copy()
    if irregular := {row: mention for row, mention in unusual.items() if mention.nodes}:
        rows = np.fromiter(irregular, np.int64)
        first[rows], last[rows], size[rows], shape[rows] = np.array(list(_outlines(irregular.values()))).T
        first[rows] += offset[rows]
        last[rows] += offset[rows]
    span = labels(first + 1j * shape)  # Complex numbers sort as pairs do, in half the time of two columns.

    source = _AllMentions(documents, total, unusual)
    both = Side(
        source, entity, np.arange(total), document, offset, first, last, size, shape < 0, span, first, span
    )
    key_rows = first_numbers[len(keys)]
    return both.select(slice(key_rows)), both.select(slice(key_rows, None))


def _outlines(mentions: Iterable[Mention]) -> Iterator[tuple[float, float, int, int]]:
    """Yield each irregular mention's first and last positions, its size, and a number for its nodes."""
    numbers: dict[tuple[float, ...], int] = {}
    for mention in mentions:
        nodes = mention.nodes or ()
        ends = (between_words(mention),) if cuts_word(mention) else nodes
        yield ends[0], ends[-1], len(nodes), -numbers.setdefault(nodes, len(numbers) + 1)


def between_words(mention: Mention) -> float:
    """Return where a mention that cuts a word stands: beside its first word, where no node can be."""
    return mention.start - 0.5
