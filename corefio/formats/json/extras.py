"""What our JSON lines hold beyond e2e-coref's fields. It sits in one field, which other tools pass over."""

from dataclasses import replace

from msgspec import Struct

from corefio.document import Document, EmptyNode, Entity, Mention
from corefio.formats.json.records import Record

FIELD = "harness"


class Extras(Struct, omit_defaults=True):
    genre: str | None = None
    paragraph_starts: tuple[int, ...] = ()
    no_space_after: tuple[int, ...] = ()
    sentence_ids: tuple[str, ...] = ()
    addressees: tuple[str, ...] = ()
    empty_nodes: tuple[EmptyNode, ...] = ()
    entities: tuple[Entity, ...] = ()
    """The clusters again, if any mention has more than a span."""


def with_extras(record: Record, document: Document, clusters_field: str) -> Document:
    if FIELD not in record.fields:
        return document
    extras = record.get(FIELD, Extras)
    # They describe the gold, so a system's answer written over or beside it must not inherit them.
    described = clusters_field == "clusters" and _spans(extras.entities) == _spans(document.entities)
    entities = extras.entities if described else document.entities
    if not _fits(extras, document) or (
        described and not all(_is_sound(m, extras) for e in entities for m in e)
    ):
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


def _fits(extras: Extras, document: Document) -> bool:
    sentences = len(document.sentence_starts)
    return (
        {len(extras.sentence_ids), len(extras.addressees)} <= {0, sentences}
        and all(0 < word < len(document.words) for word in extras.paragraph_starts)
        and all(
            -0.5 < node.position < len(document.words) - 0.5
            and node.position % 1
            and 0 <= node.sentence < sentences
            for node in extras.empty_nodes
        )
    )


def _is_sound(mention: Mention, extras: Extras) -> bool:
    """Whether all that it says lies within its span."""
    words = [*(word for span in mention.minimal for word in span), mention.head or mention.start]
    nodes = mention.nodes
    return (
        mention.ace is None
        and mention.head in (None, words[-1])
        and all(mention.start <= word <= mention.end for word in words)
        and (nodes is None or (len(nodes) > 0 and list(nodes) == sorted(nodes)))
        and all(mention.start - 1 < node < mention.end + 1 for node in nodes or ())
        and (mention.zero is None or (nodes is not None and mention.zero in extras.empty_nodes))
    )
