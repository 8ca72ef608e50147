"""Making up for what a response's format cannot say of the key's empty nodes."""

from dataclasses import replace
from itertools import groupby
from math import floor

from msgspec import structs

from corefio.document import Document, EmptyNode, Mention
from corefio.unplaced import each_mention

_WITHOUT_SENTENCES = ("crac", "crac-json")


def with_empty_nodes(key: Document, response: Document) -> Document:
    """The response already counts in the key's words."""
    if response.origin.format in _WITHOUT_SENTENCES:
        return _placed(key, response)
    if response.empty_nodes or response.origin.format in ("conllu", None):
        return response
    return _filled(key, response)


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
        if mention.nodes and mention.span not in plain and _has_every_word(mention)
    }

    def fill(mention: Mention) -> Mention:
        return structs.replace(mention, nodes=mention.nodes or nodes.get(mention.span))

    return each_mention(response, fill) if nodes else response


def _has_every_word(mention: Mention) -> bool:
    return sum(node == floor(node) for node in mention.positions) == mention.end - mention.start + 1
