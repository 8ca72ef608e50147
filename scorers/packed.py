"""A document's mentions packed into flat lists, which is all that most counting reads of it.

Plain clusters are packed straight from the caller's lists. For a short document, building a `Document` and
its `Mention`s would take longer than scoring it, so they are built only if something reads them.
"""

from itertools import chain, islice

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


def unpacked_mentions(document: AnyDocument) -> list[Mention]:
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
    mentions = iter(unpacked_mentions(document))
    entities = tuple([tuple(islice(mentions, size)) for size in document.sizes])
    return Document(id=document.id, words=document.words, entities=entities)
