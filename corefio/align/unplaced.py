"""Mentions that have no place among the key's words: those that cut a word, and scorch's bare ids."""

import re
from collections.abc import Callable
from dataclasses import replace

from corefio.document import Document, Mention, Span, each_mention

CUT = "a response mention starts or ends inside a word of the key, so it counts as wrong"

_BELOW_ALL_NODES = -2
_POSITION = re.compile(r"(\d{1,9})\.(\d{1,9})-(\d{1,9})")


def unmatchable(mention: Mention, start: int, end: int, identity: Span) -> Mention:
    """A mention shown at the words from start to end, on nodes that no key has.

    `identity` is any pair of counts that tells it from the document's other such mentions.
    """
    nodes = sorted({_BELOW_ALL_NODES - 2.0 * identity[0], _BELOW_ALL_NODES - 2.0 * identity[1] - 1})
    return Mention(start, end, mention.type, level=mention.level, nodes=tuple(nodes))


def cuts_word(mention: Mention) -> bool:
    """If so, its start and end are only for display, and it matches nothing."""
    return mention.nodes is not None and mention.nodes[0] <= _BELOW_ALL_NODES


def is_labelled(document: Document) -> bool:
    """Whether its "words" are not a text but mention ids, one for each mention."""
    return document.origin.format == "scorch"


def match_labels(key: Document, response: Document) -> Document:
    """The response's mentions on the key's words, where either side has only mention ids."""
    place = _by_label(key, response) if is_labelled(key) else _by_sentence(key, response)
    return replace(each_mention(response, place), words=(), empty_nodes=())


def _by_label(key: Document, response: Document) -> Callable[[Mention], Mention]:
    if not is_labelled(response):
        for label in key.words:
            _span(label, key, response)
    places = {label: word for word, label in enumerate(key.words)}

    def place(mention: Mention) -> Mention:
        word = None if cuts_word(mention) else places.get(_label(response, mention))
        return unmatchable(mention, 0, 0, mention.span) if word is None else Mention(word, word)

    return place


def _label(document: Document, mention: Mention) -> str:
    if is_labelled(document):
        return document.words[mention.start]
    sentence = document.sentence_of(mention.start)
    first = document.sentence_starts[sentence]
    return f"{sentence}.{mention.start - first}-{mention.end - first}"


def _by_sentence(key: Document, response: Document) -> Callable[[Mention], Mention]:
    return lambda mention: Mention(*_span(response.words[mention.start], response, key))


def _span(label: str, document: Document, text: Document) -> Span:
    """The words of `text` that an id of `document` names."""
    if not (found := _POSITION.fullmatch(label)):
        raise document.error(
            f"the mention id {label[:40]!r} does not say where the mention is",
            "write ids as sentence.start-end, or give both the key and the response in scorch's format",
        )
    sentence, start, end = map(int, found.groups())
    if sentence >= len(text.sentences) or not start <= end < len(text.sentences[sentence]):
        raise document.error(
            f"the mention {label} is past the end of its sentence in {text.origin.file or 'the other side'}",
            "give both sides the same sentences and tokens, counted from 0 with an inclusive end",
        )
    return text.sentences[sentence][start], text.sentences[sentence][end]
