"""JSON lines as e2e-coref has them, with a field for what that format lacks."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from corefio.align.spelling import joined_id
from corefio.document import Document, Mention, genre_of
from corefio.formats.common.losses import Content
from corefio.formats.json.extras import FIELD, Extras

HOLDS = frozenset(Content) - {
    Content.LEMMAS,
    Content.TAGS,
    Content.UNIVERSAL_TAGS,
    Content.FEATURES,
    Content.DEPENDENCIES,
    Content.TREES,
    Content.NAMED_ENTITIES,
    Content.CUT_WORDS,
}


def render(documents: Iterable[Document]) -> Iterator[str]:
    for document in documents:
        speakers = document.speakers or [""] * len(document.sentences)
        record: dict[str, Any] = {
            "doc_key": written_id(document),
            "sentences": [document.words[words.start : words.stop] for words in document.sentences],
            "speakers": [
                [speaker or "-"] * len(words)
                for speaker, words in zip(speakers, document.sentences, strict=True)
            ],
            "clusters": [[mention.span for mention in entity] for entity in document.entities],
        }
        if (extras := _extras(document)) != Extras():
            record[FIELD] = extras
        yield msgspec.json.encode(record).decode() + "\n"


def written_id(document: Document) -> str:
    return joined_id(document.id)


def _extras(document: Document) -> Extras:
    only_spans = all(mention == Mention(mention.start, mention.end) for mention in document.mentions)
    return Extras(
        genre=None if document.genre == genre_of(document.id) else document.genre,
        paragraph_starts=document.paragraph_starts[1:],
        no_space_after=tuple(word for word, space in enumerate(document.space_after) if not space),
        sentence_ids=tuple(document.sentence_ids),
        addressees=tuple(document.addressees),
        empty_nodes=document.empty_nodes,
        entities=() if only_spans else document.entities,
    )
