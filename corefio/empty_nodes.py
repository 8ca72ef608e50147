"""Making up for what one side's format cannot say of the other's empty nodes."""

from dataclasses import replace
from itertools import groupby
from math import floor

from msgspec import structs

from corefio.document import Document, EmptyNode, Mention
from corefio.unplaced import cuts_word, each_mention

_WITHOUT_SENTENCES = ("crac", "crac-json")
_WITH_EMPTY_NODES = ("conllu", *_WITHOUT_SENTENCES)


def with_empty_nodes(key: Document, response: Document) -> Document:
    """The response already counts in the key's words."""
    if not key.empty_nodes and not response.empty_nodes:
        return response
    if not _can_hold_them(key):
        return each_mention(response, on_words_alone)
    if not _can_hold_them(response):
        return _filled(key, response)
    numbered_alike = {key.origin.format, response.origin.format}.isdisjoint(_WITHOUT_SENTENCES)
    return response if numbered_alike else _placed(key, response)


def words_of(mention: Mention) -> list[float]:
    return [position for position in mention.positions if position == floor(position)]


def has_gap(mention: Mention) -> bool:
    return bool(mention.nodes) and 0 < len(words_of(mention)) <= mention.end - mention.start


def on_words_alone(mention: Mention) -> Mention:
    """Without its empty nodes, unless it has nothing else."""
    if not mention.nodes or cuts_word(mention) or not (words := words_of(mention)):
        return mention
    return structs.replace(mention, nodes=tuple(words) if has_gap(mention) else None, zero=None)


def _can_hold_them(document: Document) -> bool:
    return bool(document.empty_nodes) or document.origin.format in _WITH_EMPTY_NODES


def _placed(key: Document, response: Document) -> Document:
    """An empty node is the key's that stands at the same place between the same words, if there is one."""
    theirs, moved = _by_place(key), {}
    for place, node in _by_place(response).items():
        sentence = key.sentence_of(max(place[0], 0))
        moved[node.position] = theirs.get(place) or structs.replace(node, sentence=sentence)

    def place_nodes(mention: Mention) -> Mention:
        if not mention.nodes:
            return mention
        nodes = sorted({moved[node].position if node in moved else node for node in mention.nodes})
        return structs.replace(
            mention, nodes=tuple(nodes), zero=mention.zero and moved[mention.zero.position]
        )

    return replace(each_mention(response, place_nodes), empty_nodes=tuple(moved.values()))


def _by_place(document: Document) -> dict[tuple[int, int], EmptyNode]:
    runs = groupby(document.empty_nodes, lambda node: floor(node.position))
    return {(word, rank): node for word, run in runs for rank, node in enumerate(run)}


def _filled(key: Document, response: Document) -> Document:
    """A span of words is all that such a format can say of a mention that also holds an empty node."""
    plain = {mention.span for mention in key.mentions if not mention.nodes}
    nodes = {
        mention.span: mention.nodes
        for mention in key.mentions
        if mention.nodes and mention.span not in plain and not on_words_alone(mention).nodes
    }

    def fill(mention: Mention) -> Mention:
        return structs.replace(mention, nodes=mention.nodes or nodes.get(mention.span))

    return each_mention(response, fill) if nodes else response
