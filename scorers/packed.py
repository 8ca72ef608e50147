"""A document's mentions packed into flat lists, which is all that most counting reads of it.

Plain clusters are packed straight from the caller's lists. For a short document, building a `Document` and
its `Mention`s would take longer than scoring it, so they are built only if something reads them.
"""

from collections.abc import Sequence
from itertools import chain, islice
from typing import Any

from msgspec import Struct

from corefio import Document, Mention


class Packed(Struct, frozen=True, gc=False):
    """One document's mentions, entity by entity."""

    id: str
    sizes: list[int]
    """The number of mentions in each entity."""
    starts: list[int]
    ends: list[int]
    unusual: dict[int, Mention]
    """The mentions whose start and end do not tell how they match, by their places in those lists."""
    words: tuple[str, ...] = ()


AnyDocument = Document | Packed


def packed(document: AnyDocument) -> Packed:
    """Return the document's mentions in flat lists."""
    if isinstance(document, Packed):
        return document
    mentions = list(chain.from_iterable(document.entities))
    return Packed(
        document.id,
        list(map(len, document.entities)),
        [mention.start for mention in mentions],
        [mention.end for mention in mentions],
        {place: m for place, m in enumerate(mentions) if m.nodes or m.zero or m.minimal or m.optional},
        document.words,
    )


def mentions_of(document: AnyDocument) -> list[Mention]:
    """Return the document's mentions, entity by entity."""
    if not isinstance(document, Packed):
        return document.mentions
    mentions = list(map(Mention, document.starts, document.ends))
    for place, mention in document.unusual.items():
        mentions[place] = mention
    return mentions


def unpacked(document: AnyDocument) -> Document:
    """Return the document as a `Document`."""
    if not isinstance(document, Packed):
        return document
    mentions = iter(mentions_of(document))
    entities = tuple([tuple(islice(mentions, size)) for size in document.sizes])
    return Document(id=document.id, words=document.words, entities=entities)


class Unpacking(Sequence[Document]):
    """A list of documents, each of which is unpacked when it is first read."""

    def __init__(self, documents: Sequence[AnyDocument]) -> None:
        self._documents = list(documents)

    def __getitem__(self, place: Any) -> Any:
        document = self._documents[place] = unpacked(self._documents[place])
        return document

    def __len__(self) -> int:
        return len(self._documents)
