"""Making up for what one side's format cannot say of the other's empty nodes."""

from bisect import bisect_left
from collections import Counter
from dataclasses import replace
from math import floor

from msgspec import structs

from corefio.align.unplaced import cuts_word
from corefio.document import Document, EmptyNode, Mention, each_mention
from corefio.formats.crac.nodes import behind
from corefio.syntax.mention_heads import ROOT, HeadFinder, is_word_id

CRAC_FORMATS = ("crac", "crac-json")
"""In these, an empty node stands behind its syntactic parent, and its relation is not given."""
_WITH_EMPTY_NODES = ("conllu", *CRAC_FORMATS)
_UNKNOWN_RELATION = "dep"


def with_empty_nodes(key: Document, response: Document) -> Document:
    """The response already counts in the key's words."""
    if not key.empty_nodes and not response.empty_nodes:
        return response
    if not can_hold_them(key):
        return each_mention(response, on_words_alone)
    if not can_hold_them(response):
        return _filled(key, response)
    return attached(key, response)


def words_of(mention: Mention) -> list[float]:
    return [position for position in mention.positions if position == floor(position)]


def has_gap(mention: Mention) -> bool:
    return bool(mention.nodes) and 0 < len(words_of(mention)) <= mention.end - mention.start


def on_words_alone(mention: Mention) -> Mention:
    """Without its empty nodes, unless it has nothing else."""
    if not mention.nodes or cuts_word(mention) or not (words := words_of(mention)):
        return mention
    return structs.replace(mention, nodes=tuple(words) if has_gap(mention) else None, zero=None)


def can_hold_them(document: Document) -> bool:
    return bool(document.empty_nodes) or document.origin.format in _WITH_EMPTY_NODES


def attached(text: Document, response: Document) -> Document:
    """A CRAC response with each empty node made a child of the word before it, as text2text-coref does.

    The nodes are numbered in the sentences of `text`. A response in another format is returned as it is.
    """
    if response.origin.format not in CRAC_FORMATS or not response.empty_nodes:
        return response
    moved: dict[float, EmptyNode] = {}
    children = Counter[int]()
    for node in response.empty_nodes:
        parent = floor(node.position)
        children[parent] += 1
        sentence = text.sentence_of(max(parent, 0))
        number = parent - text.sentence_starts[sentence] + 1
        moved[node.position] = EmptyNode(
            behind(parent, children[parent]),
            sentence,
            f"{number}.{children[parent]}",
            node.word,
            f"{number}:{_UNKNOWN_RELATION}",
        )
    nodes = {node.position: node for node in moved.values()}
    finder = HeadFinder(text, list(nodes.values()))
    text_is_crac = text.origin.format in CRAC_FORMATS

    def attach(mention: Mention) -> Mention:
        if not mention.nodes or cuts_word(mention):
            return mention
        zero = mention.zero and moved[mention.zero.position]
        mention = structs.replace(mention, nodes=_moved_positions(mention, moved), zero=zero)
        # A mention with words is a zero too, if the trees make an empty node its head.
        return mention if text_is_crac else structs.replace(mention, zero=nodes.get(finder.head(mention)))

    return replace(each_mention(response, attach), empty_nodes=tuple(nodes.values()))


def renumbered(key: Document, response: Document) -> Document:
    """The response with its empty nodes' sentences and parents counted as the key divides the same words."""
    moved = {}
    for node in response.empty_nodes:
        sentence = key.sentence_of(_nearest_word(node))
        shift = response.sentence_starts[node.sentence] - key.sentence_starts[sentence]
        arcs = (arc.partition(":") for arc in node.dependencies.split("|"))
        dependencies = "|".join(
            f"{int(parent) + shift}:{relation}"
            for parent, _, relation in arcs
            if is_word_id(parent) and 0 < int(parent) + shift <= len(key.sentences[sentence])
        )
        moved[node.position] = structs.replace(node, sentence=sentence, dependencies=dependencies or "_")

    def renumber(mention: Mention) -> Mention:
        return structs.replace(mention, zero=mention.zero and moved[mention.zero.position])

    return replace(each_mention(response, renumber), empty_nodes=tuple(moved.values()))


def behind_parents(document: Document) -> Document:
    """The document as the CRAC formats hold it, with each empty node directly behind its parent.

    A mention keeps those of its empty nodes that are still beside it, and takes in any that land inside it.
    """
    if not document.empty_nodes:
        return document
    moved: dict[float, EmptyNode] = {}
    children = Counter[int]()
    finder = HeadFinder(document, document.empty_nodes)
    for node in document.empty_nodes:
        parent = finder.parent_word(node)
        if parent is None:
            parent = floor(node.position)
        elif parent == ROOT:  # it stands before its sentence
            parent = document.sentence_starts[document.sentence_of(_nearest_word(node))] - 1
        children[parent] += 1
        moved[node.position] = structs.replace(node, position=behind(parent, children[parent]))
    empty_nodes = sorted(moved.values(), key=lambda node: node.position)
    order = sorted([*range(len(document.words)), *(node.position for node in empty_nodes)])

    def gather(mention: Mention) -> Mention:
        if cuts_word(mention) or mention.end >= len(document.words):
            return mention
        zero = mention.zero and moved[mention.zero.position]
        own = set(_moved_positions(mention, moved))
        core = [zero.position] if zero else words_of(mention)
        first, last = bisect_left(order, core[0]), bisect_left(order, core[-1])
        while first > 0 and order[first - 1] in own:
            first -= 1
        while last + 1 < len(order) and order[last + 1] in own:
            last += 1
        nodes = tuple(node for node in order[first : last + 1] if node in own or node != floor(node))
        words = [int(node) for node in nodes if node == floor(node)] or [floor(nodes[0] + 0.5)]
        plain = list(nodes) == list(range(words[0], words[-1] + 1))
        return structs.replace(
            mention, start=words[0], end=words[-1], nodes=None if plain else nodes, zero=zero
        )

    return replace(each_mention(document, gather), empty_nodes=tuple(empty_nodes))


def _nearest_word(node: EmptyNode) -> int:
    """It is in the node's own sentence."""
    return floor(node.position + 0.5)


def _moved_positions(mention: Mention, moved: dict[float, EmptyNode]) -> tuple[float, ...]:
    return tuple(sorted({moved[node].position if node in moved else node for node in mention.positions}))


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
