"""The head of each mention: as its file names it, from a dependency tree, or else its first position."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from msgspec import structs

from corefio import Document, Mention, Text
from corefio.align.empty_nodes import CRAC_FORMATS, can_hold_them
from corefio.align.unplaced import cuts_word
from corefio.document import each_mention
from corefio.syntax.mention_heads import HeadFinder
from harness.scorers.arrays import Floats, grouped, labels
from harness.scorers.matching.sides import Side, between_words, sides_of
from harness.scorers.matching.spans import equal_pairs
from harness.scorers.protocol import HeadRule, ScoringProtocol

FROM_FILE, FROM_TREES, FIRST_WORDS = "file", "trees", "first-words"


def tree_head(text: Text, mention: Mention) -> float:
    """The word nearest the root, which the papers' measures take for the head; a zero's is its empty node."""
    if mention.zero:
        return mention.zero.position
    if cuts_word(mention):
        return between_words(mention)
    head = text.syntax.head_of(mention.start, mention.end) if text.syntax.parents else mention.start
    return mention.nodes[0] if mention.nodes and head not in mention.nodes else head


def head_position(text: Text, mention: Mention) -> float:
    """The head that the file names, or else the tree's."""
    return tree_head(text, mention) if mention.head is None else mention.head


def with_heads(
    key: Side,
    response: Side,
    keys: Sequence[Document],
    responses: Sequence[Document],
    protocol: ScoringProtocol,
) -> tuple[Side, Side, set[str]]:
    """The sides with their heads, and where the key's came from."""
    key_heads, response_heads = _named(key), _named(response)
    unnamed = np.isnan(key_heads)
    headless = np.bincount(key.document, unnamed & (key.size > 1), len(keys)) > 0
    trees = [document if protocol.tree_heads else None for document in keys]
    sources = {
        FROM_FILE if not lacks else FROM_TREES if text and text.syntax.parents else FIRST_WORDS
        for lacks, text in zip(headless.tolist(), trees, strict=True)
    }
    key = replace(key, head=_completed(key, key_heads, keys, trees, protocol.head_rule))

    # corefud-scorer takes first words from a CoNLL-U response. Other formats cannot name heads at all.
    for place, document in enumerate(responses):
        if protocol.tree_heads or not (headless[place] or document.origin.format == "conllu"):
            trees[place] = document if not keys[place].syntax.parents else keys[place]

    # A response mention that names no head inherits that of the key mention with its span. A CRAC mention
    # does not, since the task's pipeline looks only at the trees.
    may_inherit = [
        text is not None and not (document.origin.format in CRAC_FORMATS and protocol.head_rule == "udapi")
        for text, document in zip(trees, responses, strict=True)
    ]
    k, r = equal_pairs(key.span, response.span)
    inherits = np.array(may_inherit)[key.document[k]] & np.isnan(response_heads[r])
    # A head that the key never named must not fail an equal span, except to reproduce corefud-scorer.
    official = [
        not protocol.tree_heads and wanted.origin.format == given.origin.format == "conllu"
        for wanted, given in zip(keys, responses, strict=True)
    ]
    inherits |= unnamed[k] & ~np.array(official)[key.document[k]]
    response_heads[r[inherits]] = key.head[k[inherits]]
    response_heads = _completed(response, response_heads, responses, trees, protocol.head_rule)
    response = replace(response, head=response_heads)

    if protocol.match == "head":
        identity = labels(np.append(key.span, response.span), np.append(key.head, response.head))
        key, response = (
            replace(key, identity=identity[: len(key)]),
            replace(response, identity=identity[len(key) :]),
        )
    return key, response, sources


def with_scored_heads(key: Document, response: Document, protocol: ScoringProtocol) -> Document:
    """The aligned response with the heads that scoring gives its mentions, and the empty nodes they cover."""
    empty_nodes = response.empty_nodes if can_hold_them(response) else key.empty_nodes
    zeros = {node.position: node for node in empty_nodes}
    _, side, _ = with_heads(*sides_of([key], [response]), [key], [response], protocol)
    scored = zip(side.head.tolist(), side.offset.tolist(), strict=True)

    def with_head(mention: Mention) -> Mention:
        head, offset = next(scored)  # the side's rows are in the order of the document's mentions
        if cuts_word(mention) or mention.zero:
            return mention
        position = next((node for node in mention.positions if node + offset == head), head - offset)
        if position in zeros:
            return structs.replace(mention, head=None, zero=zeros[position])
        return structs.replace(mention, head=int(position))

    return replace(each_mention(response, with_head), empty_nodes=empty_nodes)


def _named(side: Side) -> Floats:
    """NaN where the file names none."""
    heads = [mention.zero.position if mention.zero else mention.head for mention in side.mentions]
    return np.array(heads, np.float64) + side.offset


def _completed(
    side: Side, named: Floats, documents: Sequence[Document], trees: Sequence[Document | None], rule: HeadRule
) -> Floats:
    """The named heads, with the rest from each document's trees, or else first positions."""
    heads = np.where(np.isnan(named), side.first, named)
    unnamed = np.flatnonzero(np.isnan(named) & (side.size > 1))
    for group in grouped(side.document[unnamed]):
        rows = unnamed[group]
        place = side.document[rows[0]]
        if text := trees[place]:
            find = _finder(text, documents[place], rule)
            heads[rows] = side.offset[rows] + list(map(find, side.mentions[rows]))
    return heads


def _finder(text: Document, document: Document, rule: HeadRule) -> Callable[[Mention], float]:
    if rule == "nearest-root" or not text.syntax.parents:
        return partial(tree_head, text)
    finder = HeadFinder(text, document.empty_nodes)
    return lambda mention: between_words(mention) if cuts_word(mention) else finder.head(mention)
