"""Turning plain Python clusters, such as `[[(0, 1), (5, 5)]]`, into checked entities and documents."""

from collections.abc import Iterable
from operator import index
from typing import Any

from corefio import Document, Entity, InputError, Mention

Clusters = Iterable[Iterable[Any]]
"""Entities, each a collection of (start, end) word spans with both ends included, or of Mentions."""

MAX_POSITION = 2**31 - 1
_SHAPE = "give a list of clusters, each a list of (start, end) pairs of integers"


def entities_from(
    clusters: Clusters, document: str | None = None, words: int = MAX_POSITION
) -> tuple[Entity, ...]:
    """Return the clusters as entities, without the empty ones. Spans must lie within `words` words."""
    try:
        entities = [
            tuple([item if type(item) is Mention else _mention(item) for item in cluster])
            for cluster in clusters
        ]
    except TypeError as error:
        raise InputError(f"these are not clusters of spans ({error})", _SHAPE, document=document) from error
    for entity in entities:
        for mention in entity:
            if not 0 <= mention.start <= mention.end < words:
                cause = f"the span {mention.span} is reversed or lies outside the document"
                raise InputError(cause, "count words from 0, and include both ends", document=document)
    return tuple(filter(None, entities))


def _mention(span: Any) -> Mention:
    try:
        start, end = span
        return Mention(index(start), index(end))
    except (TypeError, ValueError):
        raise TypeError(f"{span!r:.60} is not a pair of integers") from None


def document_from(clusters: Clusters | Document, id: str, words: int = 0) -> Document:
    """Return a Document as it is, or make one from clusters. `words` is the length of its text, if known."""
    if isinstance(clusters, Document):
        return clusters
    return Document(id=id, entities=entities_from(clusters, id, words or MAX_POSITION))
