"""Making up for what one side's format cannot say about the other side's empty nodes.

An empty node is a place in the text for something unspoken, such as a dropped subject, and a zero is a
mention that is headed by one. Its position is a fraction between the whole numbers of the words around it.

CoNLL-U puts an empty node anywhere, and gives its dependencies. The formats of the CRAC shared task put it
right behind its parent, and give nothing more. Other formats have no empty nodes at all.
"""

from bisect import bisect_left
from collections import Counter
from dataclasses import replace
from math import floor

from msgspec import structs

from corefio.align.unplaced import cuts_word
from corefio.document import ROOT, Document, EmptyNode, Mention, each_mention, is_word, nearest_word
from corefio.formats import format_of
from corefio.formats.crac.nodes import behind
from corefio.syntax.mention_heads import HeadFinder, is_word_id

_UNKNOWN_RELATION = "dep"


def with_empty_nodes(key: Document, response: Document) -> Document:
    """Return the response with empty nodes that can be compared with the key's.

    The response's mentions must already be counted in the key's words.
    """
    if not key.empty_nodes and not response.empty_nodes:
        return response
    if not can_hold_them(key):
        return each_mention(response, on_words_alone)
    if not can_hold_them(response):
        return _filled(key, response)
    return attached(key, response)


def words_of(mention: Mention) -> list[float]:
    """Return the positions of the mention's words, without those of its empty nodes."""
    return [position for position in mention.positions if is_word(position)]


def has_gap(mention: Mention) -> bool:
    """Return whether the mention is discontinuous, which is to say that it skips a word."""
    if not mention.nodes:
        return False
    words_spanned = mention.end - mention.start + 1
    return 0 < len(words_of(mention)) < words_spanned


def on_words_alone(mention: Mention) -> Mention:
    """Return the mention without its empty nodes, unless it has nothing else."""
    if not mention.nodes or cuts_word(mention):
        return mention
    words = words_of(mention)
    if not words:
        return mention
    return structs.replace(mention, nodes=tuple(words) if has_gap(mention) else None, zero=None)


def can_hold_them(document: Document) -> bool:
    """Return whether the document has empty nodes, or its format could have held some."""
    return bool(document.empty_nodes) or format_of(document).holds_empty_nodes


def attached(text: Document, response: Document) -> Document:
    """Make each empty node of a CRAC response a child of the word before it, as text2text-coref does.

    The nodes are numbered in the sentences of `text`. A response in another format is returned as it is.
    """
    if not format_of(response).empty_nodes_follow_parents or not response.empty_nodes:
        return response
    moved: dict[float, EmptyNode] = {}
    children = Counter[int]()
    for node in response.empty_nodes:
        parent = floor(node.position)
        children[parent] += 1
        sentence = text.sentence_of(max(parent, 0))
        number = parent - text.sentence_starts[sentence] + 1
        moved[node.position] = EmptyNode(
            position=behind(parent, children[parent]),
            sentence=sentence,
            id=f"{number}.{children[parent]}",
            word=node.word,
            dependencies=f"{number}:{_UNKNOWN_RELATION}",
        )
    nodes = {node.position: node for node in moved.values()}
    finder = HeadFinder(text, list(nodes.values()))
    text_is_crac = format_of(text).empty_nodes_follow_parents

    def attach(mention: Mention) -> Mention:
        if not mention.nodes or cuts_word(mention):
            return mention
        zero = _moved_zero(mention, moved)
        mention = structs.replace(mention, nodes=_moved_positions(mention, moved), zero=zero)
        # A mention with words is a zero too, if the trees make an empty node its head.
        return mention if text_is_crac else structs.replace(mention, zero=nodes.get(finder.head(mention)))

    return replace(each_mention(response, attach), empty_nodes=tuple(nodes.values()))


def renumbered(key: Document, response: Document) -> Document:
    """Return the response with its empty nodes counted in the key's sentences, which divide it otherwise."""
    moved = {}
    for node in response.empty_nodes:
        sentence = key.sentence_of(nearest_word(node.position))
        shift = response.sentence_starts[node.sentence] - key.sentence_starts[sentence]
        arcs = []
        for arc in node.dependencies.split("|"):
            parent, _, relation = arc.partition(":")
            if is_word_id(parent) and 0 < int(parent) + shift <= len(key.sentences[sentence]):
                arcs.append(f"{int(parent) + shift}:{relation}")
        moved[node.position] = structs.replace(node, sentence=sentence, dependencies="|".join(arcs) or "_")

    def renumber(mention: Mention) -> Mention:
        return structs.replace(mention, zero=_moved_zero(mention, moved))

    return replace(each_mention(response, renumber), empty_nodes=tuple(moved.values()))


def behind_parents(document: Document) -> Document:
    """Return the document as the CRAC formats hold it, with each empty node right behind its parent."""
    if not document.empty_nodes:
        return document
    moved: dict[float, EmptyNode] = {}
    children = Counter[int]()
    finder = HeadFinder(document, document.empty_nodes)
    for node in document.empty_nodes:
        parent = finder.parent_word(node)
        if parent is None:
            parent = floor(node.position)
        elif parent == ROOT:  # A child of the root stands before its sentence.
            parent = document.sentence_starts[document.sentence_of(nearest_word(node.position))] - 1
        children[parent] += 1
        moved[node.position] = structs.replace(node, position=behind(parent, children[parent]))
    empty_nodes = sorted(moved.values(), key=lambda node: node.position)
    all_positions = sorted([*range(len(document.words)), *(node.position for node in empty_nodes)])

    def gather(mention: Mention) -> Mention:
        if cuts_word(mention) or mention.end >= len(document.words):
            return mention
        return _gathered(mention, moved, all_positions)

    return replace(each_mention(document, gather), empty_nodes=tuple(empty_nodes))


def _gathered(mention: Mention, moved: dict[float, EmptyNode], all_positions: list[float]) -> Mention:
    """Return the mention as it is once the empty nodes have moved.

    It keeps those of its empty nodes that are still beside it, and takes in any that landed inside it.
    """
    zero = _moved_zero(mention, moved)
    members = set(_moved_positions(mention, moved))
    core = [zero.position] if zero else words_of(mention)
    first, last = bisect_left(all_positions, core[0]), bisect_left(all_positions, core[-1])
    while first > 0 and all_positions[first - 1] in members:
        first -= 1
    while last + 1 < len(all_positions) and all_positions[last + 1] in members:
        last += 1
    nodes = tuple(node for node in all_positions[first : last + 1] if node in members or not is_word(node))
    words = [int(node) for node in nodes if is_word(node)]
    if not words:
        nearest = nearest_word(nodes[0])
        return structs.replace(mention, start=nearest, end=nearest, nodes=nodes, zero=zero)
    start, end = words[0], words[-1]
    is_plain_span = nodes == tuple(range(start, end + 1))
    return structs.replace(mention, start=start, end=end, nodes=None if is_plain_span else nodes, zero=zero)


def _moved_zero(mention: Mention, moved: dict[float, EmptyNode]) -> EmptyNode | None:
    return moved[mention.zero.position] if mention.zero else None


def _moved_positions(mention: Mention, moved: dict[float, EmptyNode]) -> tuple[float, ...]:
    return tuple(sorted({moved[node].position if node in moved else node for node in mention.positions}))


def _filled(key: Document, response: Document) -> Document:
    """Give the key's empty nodes to the mentions of a response whose format cannot hold any.

    A span of words is all that such a response can say of a mention that also holds an empty node.
    """
    plain_spans = {mention.span for mention in key.mentions if not mention.nodes}
    nodes = {}
    for mention in key.mentions:
        has_unbroken_words = not on_words_alone(mention).nodes
        if has_unbroken_words and mention.span not in plain_spans:
            nodes[mention.span] = mention.nodes

    def fill(mention: Mention) -> Mention:
        return structs.replace(mention, nodes=mention.nodes or nodes.get(mention.span))

    return each_mention(response, fill) if nodes else response
