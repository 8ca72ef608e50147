"""Moving a response's mentions onto the key's words, so that spans on the two sides can be compared.

The two sides usually have the same words. If not, the response may spell them differently, divide the same
characters into other tokens, or give no words at all. Any other difference in the text is an error, unless
both sides have the same shape, as when a corpus masks its words.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, takewhile
from math import floor

from msgspec import structs

from corefio.align.empty_nodes import behind_parents, is_word, renumbered, with_empty_nodes
from corefio.align.spelling import agree, alike, bare_words, common_length, is_masked, without_space
from corefio.align.unplaced import CUT, cuts_word, is_labelled, match_labels, unmatchable
from corefio.document import Document, EmptyNode, Mention, each_mention
from corefio.formats import format_of, has_text
from corefio.problems import Notice, describe_place

_BY_POSITION = "the response's words differ from the key's, so they were paired by position"
_NOTHING = "a response document has no words and no mentions"
_UNCHECKED = (
    "scorch's ids count sentences and tokens but hold no text, "
    "so the scores are wrong unless the other side is split just as theirs was"
)
_SHOWN = 40  # A message quotes at most this many characters of a word or a mention.
_WORDS_OF_CONTEXT = 4


def align(key: Document, response: Document, *, repair: bool = False) -> Document:
    """Return the response with its mentions counted in the key's words.

    Aligning the result again changes nothing. An InputError is raised if the texts cannot be the same.
    """
    if _counts_characters(key) != _counts_characters(response):
        raise response.error(
            "APF counts characters of a source text, so it can be scored only against APF",
            "give both the key and the response as APF, or neither",
        )
    if format_of(key).empty_nodes_follow_parents:
        response = behind_parents(response)
    # An empty node's id and dependencies count within its sentence, so they depend on the division.
    is_divided_otherwise = (
        len(key.words) == len(response.words) and key.sentence_starts != response.sentence_starts
    )
    needs_renumbering = is_divided_otherwise and bool(response.empty_nodes)
    if needs_renumbering:
        response = renumbered(key, response)
    if key.words != response.words:
        response = _onto_words(key, response)
    elif needs_renumbering:
        response = _on_text_of(key, response)
    return with_empty_nodes(key, response)


def _counts_characters(document: Document) -> bool:
    if document.words:
        return False
    if format_of(document).counts_characters:
        return True
    return any(entity[0].ace for entity in document.entities if entity)


def _onto_words(key: Document, response: Document) -> Document:
    if is_labelled(key) or is_labelled(response):
        return _on_text_of(key, _by_labels(key, response))
    if not key.words:
        return response
    if not has_text(key) or not has_text(response):
        return _on_text_of(key, _checked_positions(key, response))
    # The words are first compared as written, since an escape such as -LRB- cannot be undone once split.
    for spell in (_as_written, bare_words):
        key_words, words = spell(key.words), spell(response.words)
        if key_words == words:
            return _on_text_of(key, response)
        if "".join(key_words) == "".join(words):
            return _on_text_of(key, _Retokeniser(key_words, words, response).document())
    return _on_text_of(key, _by_position(key, response))


def _as_written(words: Sequence[str]) -> list[str]:
    return [without_space(word) for word in words]


def _by_labels(key: Document, response: Document) -> Document:
    matched = match_labels(key, response)
    # scorch's converter takes its ids from CoNLL columns. Other formats often split the text their own way.
    same_tokens = format_of(key).has_conll_tokens and format_of(response).has_conll_tokens
    return matched if same_tokens else _with_notice(matched, _UNCHECKED)


def _on_text_of(key: Document, response: Document) -> Document:
    """Return the response with the key's text in place of its own. Its mentions do not move."""
    if len(response.words) == len(key.words) and response.sentence_starts == key.sentence_starts:
        return replace(response, words=key.words)
    return replace(
        response,
        words=key.words,
        sentence_starts=key.sentence_starts,
        paragraph_starts=key.paragraph_starts,
        space_after=key.space_after,
        speakers=key.speakers,
        addressees=key.addressees,
        syntax=key.syntax,
        sentence_ids=(),
    )


def _checked_positions(key: Document, response: Document) -> Document:
    """Check that the response fits the key, where a side has no words to compare, and return it."""
    if response.words and len(response.words) != len(key.words):
        raise response.error(
            f"the response has {len(response.words)} tokens and the key has {len(key.words)}",
            "give both the same rows, or give both their words so that they can be aligned",
        )
    for mention in response.mentions:
        if mention.end >= len(key.words):
            raise response.error(
                f"a mention ends at token {mention.end}, past the end of the key's {len(key.words)} tokens",
                "count tokens from 0, with an inclusive end",
            )
    if response.words or response.entities or format_of(response).holds_only_answers:
        return response
    return _with_notice(response, _NOTHING)


def _by_position(key: Document, response: Document) -> Document:
    """Accept a response whose words differ from the key's if it has the same shape, or else refuse it."""
    if len(key.words) == len(response.words):
        differing = [pair for pair in zip(key.words, response.words, strict=True) if not agree(*pair)]
        if not differing:
            return response
        # Without sentences, equal totals could hide a shift, unless every difference has an explanation.
        has_same_sentences = key.sentence_starts == response.sentence_starts
        if has_same_sentences or all(_is_explained(*pair) for pair in differing):
            key_word, word = differing[0]
            return _with_notice(response, _BY_POSITION, f"{word[:_SHOWN]!r} for {key_word[:_SHOWN]!r}")
    raise response.error(
        f"the text differs from the key's: {describe_difference(key, response)}",
        "run the system on the key's text, and keep every word",
    )


def _is_explained(key_word: str, word: str) -> bool:
    return alike(key_word, word) or is_masked(key_word) or is_masked(word)


def describe_difference(key: Document, response: Document) -> str:
    """Describe the first word at which the two texts part, for an error message."""
    agreeing = sum(takewhile(bool, map(agree, key.words, response.words)))
    # What follows may be the same characters in other tokens, so it is compared character by character.
    key_rest, response_rest = bare_words(key.words[agreeing:]), bare_words(response.words[agreeing:])
    offset = common_length("".join(key_rest), "".join(response_rest))
    in_key = agreeing + _word_at(key_rest, offset)
    in_response = agreeing + _word_at(response_rest, offset)
    place = f"at word {in_key + 1}"
    if in_key > 0:
        before = key.quote(max(in_key - _WORDS_OF_CONTEXT, 0), in_key - 1)
        place += f", after {before[-2 * _SHOWN :]!r}"
    return f"{place}, the key {_has(key, in_key)} and the response {_has(response, in_response)}"


def _word_at(words: Sequence[str], offset: int) -> int:
    """Return the number of the word that holds a character of the words' joined text."""
    return bisect_right(list(accumulate(map(len, words))), offset)


def _has(document: Document, word: int) -> str:
    return f"has {document.words[word][:_SHOWN]!r}" if word < len(document.words) else "ends"


def _with_notice(response: Document, message: str, *details: str) -> Document:
    place = describe_place(response.origin.file, response.origin.line, response.id)
    notices = [Notice(message, f"{place}: {detail}") for detail in details] or [Notice(message, place)]
    return replace(response, notices=(*response.notices, *notices))


class _Retokeniser:
    """A mover of a response's mentions between two tokenisations of the same characters.

    An edge is the offset at which a token starts, in the text with no spaces. The last is its end.
    """

    def __init__(self, key_words: Sequence[str], words: Sequence[str], response: Document) -> None:
        self._key_edges = [0, *accumulate(map(len, key_words))]
        self._edges = [0, *accumulate(map(len, words))]
        self._response = response
        self._cut: list[str] = []

    def document(self) -> Document:
        """Return the response with its mentions and empty nodes counted in the key's words."""
        empty_nodes = tuple(map(self._empty_node, self._response.empty_nodes))
        moved = replace(each_mention(self._response, self._mention), empty_nodes=empty_nodes, words=())
        return _with_notice(moved, CUT, *self._cut) if self._cut else moved

    def _cover(self, start: int, end: int) -> tuple[int, int, bool]:
        """Return the first and last key word that these words touch, and whether they fill them."""
        edges = self._key_edges
        begin, stop = self._edges[start], self._edges[end + 1]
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
            self._cut.append(repr(self._response.quote(mention.start, mention.end)[:_SHOWN]))
            characters = (self._edges[mention.start], self._edges[mention.end + 1])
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
        before_in_key = bisect_left(self._key_edges, self._edges[before + 1]) - 1
        return before_in_key + (position - before)

    def _empty_node(self, node: EmptyNode) -> EmptyNode:
        return structs.replace(node, position=self._between(node.position))
