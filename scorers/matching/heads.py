"""The head of each mention: as its file names it, from a dependency tree, or else its first position."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corefio import Document, Mention, Text
from corefio.unplaced import cuts_word
from scorers.arrays import Floats, labels
from scorers.matching.sides import Side, between_words
from scorers.matching.spans import equal_pairs
from scorers.protocol import Protocol

FROM_FILE, FROM_TREES, FIRST_WORDS = "file", "trees", "first-words"


def tree_head(text: Text, mention: Mention) -> float:
    """The head by the text's dependency trees; a zero's is its empty node."""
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
    key: Side, response: Side, keys: Sequence[Document], responses: Sequence[Document], protocol: Protocol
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
    key = replace(key, head=_completed(key, key_heads, trees))

    # corefud-scorer takes first words from a CoNLL-U response. Other formats cannot name heads at all.
    for place, document in enumerate(responses):
        if protocol.tree_heads or not (headless[place] or document.origin.format == "conllu"):
            trees[place] = document if not keys[place].syntax.parents else keys[place]
    k, r = equal_pairs(key.span, response.span)
    has_trees = np.array([text is not None for text in trees])
    inherits = has_trees[key.document[k]] & np.isnan(response_heads[r])
    # A head that the key never named must not fail an equal span, except to reproduce corefud-scorer.
    official = [
        not protocol.tree_heads and wanted.origin.format == given.origin.format == "conllu"
        for wanted, given in zip(keys, responses, strict=True)
    ]
    inherits |= unnamed[k] & ~np.array(official)[key.document[k]]
    response_heads[r[inherits]] = key.head[k[inherits]]
    response = replace(response, head=_completed(response, response_heads, trees))

    if protocol.match == "head":
        identity = labels(np.append(key.span, response.span), np.append(key.head, response.head))
        key, response = (
            replace(key, identity=identity[: len(key)]),
            replace(response, identity=identity[len(key) :]),
        )
    return key, response, sources


def _named(side: Side) -> Floats:
    """NaN where the file names none."""
    heads = [mention.zero.position if mention.zero else mention.head for mention in side.mentions]
    return np.array(heads, np.float64) + side.offset


def _completed(side: Side, heads: Floats, trees: Sequence[Text | None]) -> Floats:
    rows = np.flatnonzero(np.isnan(heads) & (side.size > 1))
    heads[rows] = side.offset[rows] + [
        tree_head(text, mention) if (text := trees[document]) else np.nan
        for document, mention in zip(side.document[rows].tolist(), side.mentions[rows], strict=True)
    ]
    return np.where(np.isnan(heads), side.first, heads)
