"""Response mentions that have no place among the key's words, which happens in two ways.

A response that is tokenised differently may have a mention that starts or ends inside a word of the key.
It must still count against precision, so it is kept, with `nodes` that no key mention can have.

scorch's format has no text, only a label for each mention, such as `2.0-3` for the words 0 to 3 of
sentence 2. Its reader makes each label a "word", and the labels are matched with the other side here.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from corefio.document import Document, Mention, Span, each_mention
from corefio.formats import format_of

CUT = "a response mention starts or ends inside a word of the key, so it counts as wrong"

_BELOW_ALL_POSITIONS = -2
_LABEL = re.compile(r"(\d{1,9})\.(\d{1,9})-(\d{1,9})")


def unmatchable(mention: Mention, start: int, end: int, identity: Span) -> Mention:
    """Return a mention that is shown at the words from `start` to `end`, but matches no key mention.

    `identity` is any pair of counts that tells it from the document's other such mentions. Its nodes are
    an even number for the first count and an odd one for the second, both below every real position.
    """
    first, second = identity
    nodes = sorted([_BELOW_ALL_POSITIONS - 2.0 * first, _BELOW_ALL_POSITIONS - 2.0 * second - 1])
    return Mention(start, end, mention.type, level=mention.level, nodes=tuple(nodes))


def cuts_word(mention: Mention) -> bool:
    """Return whether the mention was made by `unmatchable`, so that its span is only for display."""
    return mention.nodes is not None and mention.nodes[0] <= _BELOW_ALL_POSITIONS


def is_labelled(document: Document) -> bool:
    """Return whether the document's "words" are no text, but a label for each of its mentions."""
    return format_of(document).has_labels_for_words


def match_labels(key: Document, response: Document) -> Document:
    """Return the response with its mentions on the key's words, where either side has only labels."""
    place = _placer_on_labels(key, response) if is_labelled(key) else _placer_on_text(key, response)
    return replace(each_mention(response, place), words=(), empty_nodes=())


def _placer_on_labels(key: Document, response: Document) -> Callable[[Mention], Mention]:
    if not is_labelled(response):
        for label in key.words:
            _span(label, key, response)  # This refuses a label that names no span of the response.
    places = {label: word for word, label in enumerate(key.words)}

    def place(mention: Mention) -> Mention:
        word = None if cuts_word(mention) else places.get(_label(response, mention))
        return unmatchable(mention, 0, 0, mention.span) if word is None else Mention(word, word)

    return place


def _label(document: Document, mention: Mention) -> str:
    """Return the label that scorch gives a mention."""
    if is_labelled(document):
        return document.words[mention.start]
    sentence = document.sentence_of(mention.start)
    first = document.sentence_starts[sentence]
    return f"{sentence}.{mention.start - first}-{mention.end - first}"


def _placer_on_text(key: Document, response: Document) -> Callable[[Mention], Mention]:
    return lambda mention: Mention(*_span(response.words[mention.start], response, key))


def _span(label: str, document: Document, text: Document) -> Span:
    """Return the span of `text` that a label of `document` names."""
    found = _LABEL.fullmatch(label)
    if found is None:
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
