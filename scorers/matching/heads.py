"""Finding each mention's head, the word that head and partial matching compare.

A head is the one that the file names, or else comes from a dependency tree, or else is the mention's first
word. It is given as a position, which is a word's index or a fraction for an empty node between two words. A
`Side` has a row for each mention of the key or of the response.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec import structs

from corefio import Document, Mention, Text
from corefio.align.empty_nodes import can_hold_them
from corefio.align.unplaced import cuts_word
from corefio.document import each_mention
from corefio.formats import format_of
from corefio.syntax.mention_heads import HeadFinder
from harness.scorers.arrays import Floats, grouped, labels
from harness.scorers.matching.sides import Side, between_words, sides_of
from harness.scorers.matching.spans import equal_pairs
from harness.scorers.protocol import HeadRule, ScoringProtocol

FROM_FILE, FROM_TREES, FIRST_WORDS = "file", "trees", "first-words"


def tree_head(text: Text, mention: Mention) -> float:
    """Return the mention's word nearest the root, or a zero's empty node."""
    if mention.zero:
        return mention.zero.position
    if cuts_word(mention):
        return between_words(mention)
    head = text.syntax.head_of(mention.start, mention.end) if text.syntax.parents else mention.start
    return mention.nodes[0] if mention.nodes and head not in mention.nodes else head


def head_position(text: Text, mention: Mention) -> float:
    """Return the head that the file names, or else the tree's."""
    return tree_head(text, mention) if mention.head is None else mention.head


def with_heads(
    key: Side,
    response: Side,
    keys: Sequence[Document],
    responses: Sequence[Document],
    protocol: ScoringProtocol,
) -> tuple[Side, Side, set[str]]:
    """Return both sides with their heads, and where the key's came from."""
    named = _named(key)
    unnamed = np.isnan(named)
    # A mention of one word is its own head, so only longer ones can leave a document short of heads.
    lacks_heads = (np.bincount(key.document, unnamed & (key.size > 1), len(keys)) > 0).tolist()
    sources = {_source(document, lacks, protocol) for document, lacks in zip(keys, lacks_heads, strict=True)}
    key_trees = [document if protocol.tree_heads else None for document in keys]
    key = structs.replace(key, head=_completed(key, named, keys, key_trees, protocol.head_rule))

    plans = [_plan(*document, protocol) for document in zip(keys, responses, lacks_heads, strict=True)]
    heads = _named(response)
    k, r = equal_pairs(key.span, response.span)
    fills_gaps = np.array([plan.key_fills_gaps for plan in plans])[key.document[k]]
    overrides = np.array([plan.guessed_head_overrides for plan in plans])[key.document[k]]
    inherits = (fills_gaps & np.isnan(heads[r])) | (overrides & unnamed[k])
    heads[r[inherits]] = key.head[k[inherits]]
    trees = [plan.trees for plan in plans]
    response = structs.replace(
        response, head=_completed(response, heads, responses, trees, protocol.head_rule)
    )

    if protocol.match == "head":
        identity = labels(np.append(key.span, response.span), np.append(key.head, response.head))
        key, response = (
            structs.replace(key, identity=identity[: len(key)]),
            structs.replace(response, identity=identity[len(key) :]),
        )
    return key, response, sources


def _source(key: Document, lacks_heads: bool, protocol: ScoringProtocol) -> str:
    """Return where the heads of one key document come from."""
    if not lacks_heads:
        return FROM_FILE
    return FROM_TREES if protocol.tree_heads and key.syntax.parents else FIRST_WORDS


class _HeadPlan(NamedTuple):
    """How the mentions of one response document get their heads."""

    trees: Document | None
    """The document whose trees give the heads that are still missing. If None, first words stand in."""
    key_fills_gaps: bool
    """Whether a mention that names no head takes that of the key mention with its span."""
    guessed_head_overrides: bool
    """Whether a mention takes the head of the key mention with its span, if the key never named that head."""


def _plan(key: Document, response: Document, key_lacks_heads: bool, protocol: ScoringProtocol) -> _HeadPlan:
    response_format = format_of(response)
    as_corefud_scorer = not protocol.tree_heads
    # corefud-scorer takes first words from a CoNLL-U response. Other formats cannot name heads at all.
    trees = None
    if not (as_corefud_scorer and (key_lacks_heads or response_format.names_heads)):
        trees = key if key.syntax.parents else response
    # The CRAC task's pipeline finds the heads of a response in its formats from the trees alone.
    trees_alone = response_format.empty_nodes_follow_parents and protocol.head_rule == "udapi"
    # A head that the key never named must not fail an equal span, except to reproduce corefud-scorer.
    reproduces = as_corefud_scorer and format_of(key).names_heads and response_format.names_heads
    return _HeadPlan(
        trees, key_fills_gaps=trees is not None and not trees_alone, guessed_head_overrides=not reproduces
    )


def with_scored_heads(key: Document, response: Document, protocol: ScoringProtocol) -> Document:
    """Return the aligned response with the heads that scoring gives it, and the empty nodes it covers."""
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
    """Return the heads that the file names, with NaN where it names none."""
    heads = [mention.zero.position if mention.zero else mention.head for mention in side.mentions]
    return np.array(heads, np.float64) + side.offset


def _completed(
    side: Side, named: Floats, documents: Sequence[Document], trees: Sequence[Document | None], rule: HeadRule
) -> Floats:
    """Return the named heads, with the rest from each document's trees, or else first positions."""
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
    """Return the function that finds the heads of this document's mentions in the trees of `text`."""
    if rule == "nearest-root" or not text.syntax.parents:
        return partial(tree_head, text)
    finder = HeadFinder(text, document.empty_nodes)
    return lambda mention: between_words(mention) if cuts_word(mention) else finder.head(mention)
