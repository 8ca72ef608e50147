"""What the JSON lines that we write hold beyond e2e-coref's fields.

    {"doc_key": "emma", "sentences": [["Emma", "left", "."]], "clusters": [[[0, 0]]],
     "harness": {"genre": "fiction", "no_space_after": [1]}}

It all sits in one field, which other tools pass over.
"""

from dataclasses import replace
from itertools import chain

from msgspec import Struct

from corefio.document import Document, EmptyNode, Entity, Mention
from corefio.formats.json.records import Record

FIELD = "harness"


class Extras(Struct, omit_defaults=True):
    """The parts of a document for which e2e-coref has no field. Empty ones are not written."""

    genre: str | None = None
    paragraph_starts: tuple[int, ...] = ()
    no_space_after: tuple[int, ...] = ()
    sentence_ids: tuple[str, ...] = ()
    addressees: tuple[str, ...] = ()
    empty_nodes: tuple[EmptyNode, ...] = ()
    entities: tuple[Entity, ...] = ()
    """These repeat the clusters in full, if any mention has more than a span, such as a head or a type."""


def with_extras(record: Record, document: Document, clusters_field: str) -> Document:
    """Return the document with the record's extras, if it has any. Its chains came from `clusters_field`."""
    if FIELD not in record.fields:
        return document
    extras = record.get(FIELD, Extras)
    # They describe the gold, so a system's answer written over or beside it must not inherit them.
    described = clusters_field == "clusters" and _spans(extras.entities) == _spans(document.entities)
    entities = extras.entities if described else document.entities
    mentions_fit = not described or all(_fits_its_span(mention, extras) for mention in chain(*entities))
    if not _fits_the_text(extras, document) or not mentions_fit:
        raise record.error(f"the field {FIELD!r} does not fit this document's text", "remove that field")
    joined = set(extras.no_space_after)
    return replace(
        document,
        genre=extras.genre or document.genre,
        paragraph_starts=(0, *extras.paragraph_starts),
        space_after=tuple(word not in joined for word in range(len(document.words))) if joined else (),
        sentence_ids=extras.sentence_ids,
        addressees=extras.addressees,
        empty_nodes=extras.empty_nodes,
        entities=entities,
    )


def _spans(entities: tuple[Entity, ...]) -> list[list[tuple[int, int]]]:
    return [[mention.span for mention in entity] for entity in entities]


def _fits_the_text(extras: Extras, document: Document) -> bool:
    sentences, words = len(document.sentence_starts), len(document.words)
    if any(column and len(column) != sentences for column in (extras.sentence_ids, extras.addressees)):
        return False
    for node in extras.empty_nodes:
        is_between_words = -0.5 < node.position < words - 0.5 and node.position % 1 != 0
        if not is_between_words or not 0 <= node.sentence < sentences:
            return False
    return all(0 < word < words for word in extras.paragraph_starts)


def _fits_its_span(mention: Mention, extras: Extras) -> bool:
    """Return whether the mention's head, minimal spans and nodes all lie within its span."""
    words = [mention.start, *chain(*mention.minimal)]
    if mention.head is not None:
        words.append(mention.head)
    if mention.ace is not None or not all(mention.start <= word <= mention.end for word in words):
        return False
    if mention.nodes is None:
        return mention.zero is None
    return (
        len(mention.nodes) > 0
        and list(mention.nodes) == sorted(mention.nodes)
        and all(mention.start - 1 < node < mention.end + 1 for node in mention.nodes)
        and (mention.zero is None or mention.zero in extras.empty_nodes)
    )
