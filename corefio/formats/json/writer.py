"""Writing JSON lines as e2e-coref has them, with a document on each line.

    {"doc_key":"emma","sentences":[["Emma","left"]],"speakers":[["-","-"]],"clusters":[[[0,0]]]}

Spans count the document's tokens from 0, with both ends included. What e2e-coref has no field for, such as
heads and empty nodes, goes in one further field, `harness`.
"""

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
    """Yield a line for each document."""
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
        if not document.words:  # Spans with no text count the words of their key.
            del record["sentences"], record["speakers"]
        if (extras := _extras(document)) != Extras():
            record[FIELD] = extras
        yield msgspec.json.encode(record).decode() + "\n"


def written_id(document: Document) -> str:
    """Return the `doc_key`, in which a CoNLL-2012 name and part are joined as e2e-coref joins them."""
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
