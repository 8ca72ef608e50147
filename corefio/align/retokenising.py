"""Moving a response's mentions onto the key's words, once each of its words has a place in the key's text."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from math import floor

from msgspec import structs

from corefio.align.unplaced import CUT, cuts_word, unmatchable
from corefio.document import Document, EmptyNode, Mention, Span, each_mention, is_word
from corefio.problems import SHOWN, Notice, describe_place


def with_notice(response: Document, message: str, *details: str) -> Document:
    """Return the response with a warning that points to it, or with one for each of the details."""
    place = describe_place(response.origin.file, response.origin.line, response.id)
    notices = [Notice(message, f"{place}: {detail}") for detail in details] or [Notice(message, place)]
    return replace(response, notices=(*response.notices, *notices))


class Retokeniser:
    """A mover of a response's mentions between two tokenisations of the same characters.

    Offsets count the characters of the key's text with no spaces.

    Args:
        key_edges: The offset at which each key word starts, and that of the text's end.
        places: The start and the exclusive end of each of the response's words.
        response: The response.
    """

    def __init__(self, key_edges: Sequence[int], places: Sequence[Span], response: Document) -> None:
        self._key_edges = key_edges
        self._places = places
        self._response = response
        self._cut: list[str] = []

    def document(self) -> Document:
        """Return the response with its mentions and empty nodes counted in the key's words."""
        empty_nodes = tuple(map(self._empty_node, self._response.empty_nodes))
        moved = replace(each_mention(self._response, self._mention), empty_nodes=empty_nodes, words=())
        return with_notice(moved, CUT, *self._cut) if self._cut else moved

    def _cover(self, start: int, end: int) -> tuple[int, int, bool]:
        """Return the first and last key word that these words touch, and whether they fill them."""
        edges = self._key_edges
        begin, stop = self._places[start][0], self._places[end][1]
        first = min(bisect_right(edges, begin), len(edges) - 1) - 1
        last = max(bisect_left(edges, stop) - 1, first)
        return first, last, edges[first] == begin and edges[last + 1] == stop

    def _mention(self, mention: Mention) -> Mention:
        start, end, whole = self._cover(mention.start, mention.end)
        if cuts_word(mention):
            return structs.replace(mention, start=start, end=end)
        nodes = None
        if mention.nodes:
            nodes, whole = self._nodes(mention.nodes)
        if not whole:
            self._cut.append(repr(self._response.quote(mention.start, mention.end)[:SHOWN]))
            characters = (self._places[mention.start][0], self._places[mention.end][1])
            return unmatchable(mention, start, end, identity=characters)
        return structs.replace(
            mention,
            start=start,
            end=end,
            head=None if mention.head is None else self._head(mention.head, start, end),
            nodes=nodes,
            zero=self._empty_node(mention.zero) if mention.zero else None,
            minimal=tuple(self._cover(*span)[:2] for span in mention.minimal),
        )

    def _head(self, word: int, start: int, end: int) -> int:
        """Return a head's key word. If the key splits it, as in "ticket-seller", that is its last part."""
        return max(start, min(self._cover(word, word)[1], end))

    def _nodes(self, nodes: Sequence[float]) -> tuple[tuple[float, ...], bool]:
        """Return the key's positions for the nodes, and whether each run of words fills key words."""
        words = {int(node) for node in nodes if is_word(node)}
        starts = sorted(word for word in words if word - 1 not in words)
        ends = sorted(word for word in words if word + 1 not in words)
        pieces = list(map(self._cover, starts, ends))
        moved = {self._between(node) for node in nodes if node not in words}
        moved.update(word for first, last, _ in pieces for word in range(first, last + 1))
        return tuple(sorted(moved)), all(whole for _, _, whole in pieces)

    def _between(self, position: float) -> float:
        """Return the key's position for an empty node, which stays behind the same character."""
        before = floor(position)
        offset = self._places[before][1] if before >= 0 else 0
        before_in_key = bisect_left(self._key_edges, offset) - 1
        return before_in_key + (position - before)

    def _empty_node(self, node: EmptyNode) -> EmptyNode:
        return structs.replace(node, position=self._between(node.position))
