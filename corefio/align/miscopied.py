"""Repairing a response whose text is a careless copy of the key's, such as a language model writes.

Repair is given the key as a `Text`, and reads only its words and sentences. It never knows where the key's
mentions are, so it cannot move a response's mention towards one.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import floor

from msgspec import structs

from corefio.align.anchors import phrases
from corefio.align.edits import Placement
from corefio.align.retokenising import Retokeniser
from corefio.align.spelling import bare_words, plain_words
from corefio.align.unplaced import cuts_word
from corefio.document import Document, EmptyNode, Mention, Span, Text, each_mention, is_word, nearest_word
from corefio.problems import Notice, describe_place
from corefio.syntax.mention_heads import is_word_id

WRONG_DOCUMENT = "a response is not a copy of its key document's text, so it earns nothing"

_LEAST_SHARE = 0.4  # A copy has at least this share of the key's characters, or of its own if it is shorter.


def repaired(key: Text, response: Document) -> Document:
    """Return the response with its mentions counted in the key's words, and with the counts of repairs."""
    words = plain_words(response.words)
    placement = _placement(key, words, sorted(mention.start for mention in response.mentions))
    if placement.equal_characters < _LEAST_SHARE * min(placement.edges[-1], _length_without_loops(words)):
        return _as_wrong_document(key, response)

    places = placement.places
    placed = _without_unplaced(response, places)
    moved = Retokeniser(placement.edges, _with_every_word(places), placed).document()
    counts = Counter(response.repairs) + _word_repairs(key, response, placement)
    counts += Counter(mentions_dropped=len(response.mentions) - len(placed.mentions))
    return replace(_in_key_sentences(key, placed, moved, placement), repairs=dict(counts))


def _placement(key: Text, words: Sequence[str], mention_starts: Sequence[int]) -> Placement:
    """Align the first marked copy of the text, unless most marks come after it and a later copy has more.

    That happens when a model tries out a few marks on a quotation of the text, and then answers in full.
    """
    key_words, sentence_starts = plain_words(key.words), {0, *key.sentence_starts, len(key.words)}
    starts = [start for start in mention_starts if start < len(words)]
    first = Placement(key_words, words, sentence_starts, starts[0] if starts else 0)
    last_placed = max((word for word, place in enumerate(first.places) if place), default=-1)
    later_starts = starts[bisect_right(starts, last_placed) :]
    if 2 * len(later_starts) <= len(starts):
        return first
    later = Placement(key_words, words, sentence_starts, later_starts[0])
    return max(first, later, key=lambda placement: sum(bool(placement.places[start]) for start in starts))


def _length_without_loops(words: Sequence[str]) -> int:
    return sum(map(len, dict(zip(phrases(words), words, strict=True)).values()))


def _as_wrong_document(key: Text, response: Document) -> Document:
    place = describe_place(response.origin.file, response.origin.line, key.id)
    counts = Counter(wrong_documents=1, words_missing=len(key.words), mentions_dropped=len(response.mentions))
    return replace(
        response,
        words=(),
        entities=(),
        empty_nodes=(),
        notices=(*response.notices, Notice(WRONG_DOCUMENT, place)),
        repairs=dict(counts + Counter(response.repairs)),
    )


def _without_unplaced(response: Document, places: Sequence[Span | None]) -> Document:
    """Return the response without the mentions and empty nodes that are on words which have no place."""
    nodes = tuple(node for node in response.empty_nodes if places[max(floor(node.position), 0)])
    positions = {node.position for node in nodes}
    entities = []
    for entity in response.entities:
        trimmed = (_trimmed(mention, places, positions) for mention in entity)
        entities.append(tuple(mention for mention in trimmed if mention is not None))
    return replace(response, entities=tuple(filter(None, entities)), empty_nodes=nodes)


def _trimmed(mention: Mention, places: Sequence[Span | None], empty_nodes: set[float]) -> Mention | None:
    """Return the mention without its unplaced words, or None if those are most of it."""
    if cuts_word(mention):
        return mention if places[mention.start] and places[mention.end] else None
    kept = [
        node for node in mention.positions if (places[int(node)] if is_word(node) else node in empty_nodes)
    ]
    if len(kept) == len(mention.positions):
        return mention
    words = [int(node) for node in kept if is_word(node)]
    lost_zero = mention.zero is not None and mention.zero.position not in empty_nodes
    if 2 * len(kept) < len(mention.positions) or not words or lost_zero:
        return None
    return structs.replace(
        mention,
        start=words[0],
        end=words[-1],
        head=mention.head if mention.head in words else None,
        nodes=tuple(kept) if mention.nodes else None,
    )


def _with_every_word(places: Sequence[Span | None]) -> list[Span]:
    """Return the places, with an empty one behind the word before it for each word that has none."""
    filled: list[Span] = []
    stop = 0
    for place in places:
        filled.append(place or (stop, stop))
        stop = filled[-1][1]
    return filled


def _word_repairs(key: Text, response: Document, placement: Placement) -> Counter[str]:
    """Count the key's words that were changed or left out, and the response's that were added."""
    edges = placement.edges
    key_words = bare_words(key.words)
    # A group is some words of the key, from a first to a stop, with what the response wrote for them.
    groups: list[tuple[int, int, str]] = []
    for word, place in zip(bare_words(response.words), placement.places, strict=True):
        if place:
            first, stop = bisect_right(edges, place[0]) - 1, bisect_left(edges, place[1])
            if groups and first < groups[-1][1]:
                first, _, earlier = groups.pop()
                word = earlier + word
            groups.append((first, stop, word))
    added = [word for word, place in zip(response.words, placement.places, strict=True) if not place]
    unclosed = added.count("[")  # Only the key shows that such a bracket is a mark, and not text.
    return Counter(
        words_changed=sum("".join(key_words[first:stop]) != written for first, stop, written in groups),
        words_missing=len(key_words) - sum(stop - first for first, stop, _ in groups),
        words_added=len(added) - unclosed,
        marks_dropped=unclosed,
    )


def _in_key_sentences(key: Text, before: Document, moved: Document, placement: Placement) -> Document:
    """Return the moved response with its empty nodes' sentences and parents counted as in the key."""
    if not moved.empty_nodes:
        return moved
    nodes: dict[float, EmptyNode] = {}
    for old, node in zip(before.empty_nodes, moved.empty_nodes, strict=True):
        sentence = key.sentence_of(max(nearest_word(node.position), 0))
        arcs = []
        for arc in old.dependencies.split("|"):
            parent, _, relation = arc.partition(":")
            word = before.sentence_starts[old.sentence] + int(parent) - 1 if is_word_id(parent) else None
            if word is None or word >= len(before.words):
                arcs.append(arc)
            elif place := placement.places[word]:
                key_word = bisect_right(placement.edges, place[0]) - 1
                if key_word in key.sentences[sentence]:
                    arcs.append(f"{key_word - key.sentence_starts[sentence] + 1}:{relation}")
        nodes[node.position] = structs.replace(node, sentence=sentence, dependencies="|".join(arcs) or "_")

    def with_new_zero(mention: Mention) -> Mention:
        return structs.replace(mention, zero=nodes[mention.zero.position]) if mention.zero else mention

    return replace(each_mention(moved, with_new_zero), empty_nodes=tuple(nodes.values()))
