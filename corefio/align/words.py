"""Moving a response's mentions onto the key's words."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from math import floor

from msgspec import structs

from corefio.align.empty_nodes import CRAC_FORMATS, behind_parents, renumbered, with_empty_nodes
from corefio.align.spelling import agree, alike, bare_words, common_length, is_masked, without_space
from corefio.align.unplaced import CUT, cuts_word, is_labelled, match_labels, unmatchable
from corefio.document import Document, EmptyNode, Mention, each_mention
from corefio.problems import Notice, describe_place

_BY_POSITION = "the response's words differ from the key's, so they were paired by position"
_NOTHING = "a response document has no words and no mentions"
_UNCHECKED = (
    "scorch's ids count sentences and tokens but hold no text, "
    "so the scores are wrong unless the other side is split just as theirs was"
)
_SHOWN = 40


def has_text(document: Document) -> bool:
    return any(document.words) and not is_labelled(document)


def align(key: Document, response: Document) -> Document:
    """The response with its mentions counted in the key's words. Aligning it again changes nothing."""
    if _is_apf(key) != _is_apf(response):
        raise response.error(
            "APF counts characters of a source text, so it can be scored only against APF",
            "give both the key and the response as APF, or neither",
        )
    if key.origin.format in CRAC_FORMATS:
        response = behind_parents(response)
    other_sentences = (
        len(key.words) == len(response.words) and key.sentence_starts != response.sentence_starts
    )
    if response.empty_nodes and other_sentences:
        response = renumbered(key, response)
    if key.words != response.words:
        response = _onto_words(key, response)
    elif response.empty_nodes and other_sentences:
        response = _on_text_of(key, response)
    return with_empty_nodes(key, response)


def _is_apf(document: Document) -> bool:
    if document.words:
        return False
    return document.origin.format == "apf" or any(entity[0].ace for entity in document.entities if entity)


def _onto_words(key: Document, response: Document) -> Document:
    if is_labelled(key) or is_labelled(response):
        return _on_text_of(key, _by_labels(key, response))
    if not key.words:
        return response
    if not has_text(key) or not has_text(response):
        return _on_text_of(key, _checked_positions(key, response))
    # As written first: a tokeniser that splits an escape such as -LRB- leaves nothing to undo.
    for spell in (lambda words: list(map(without_space, words)), bare_words):
        key_words, words = spell(key.words), spell(response.words)
        if key_words == words:
            return _on_text_of(key, response)
        if "".join(key_words) == "".join(words):
            return _on_text_of(key, _Retokeniser(key_words, words, response).document())
    return _on_text_of(key, _by_position(key, response))


def _by_labels(key: Document, response: Document) -> Document:
    matched = match_labels(key, response)
    # scorch's converter takes its ids from CoNLL columns. Other formats often split the text their own way.
    same_tokens = {key.origin.format, response.origin.format} <= {"scorch", "conll2012"}
    return matched if same_tokens else _noticed(matched, _UNCHECKED)


def _on_text_of(key: Document, response: Document) -> Document:
    if len(response.words) == len(key.words) and response.sentence_starts == key.sentence_starts:
        return replace(response, words=key.words)
    text = ("words", "sentence_starts", "paragraph_starts", "space_after", "speakers", "addressees", "syntax")
    return replace(response, sentence_ids=(), **{name: getattr(key, name) for name in text})


def _checked_positions(key: Document, response: Document) -> Document:
    """For a side that has rows but no words, or only spans."""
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
    if response.words or response.entities or response.origin.format == "gap-answers":
        return response
    return _noticed(response, _NOTHING)


def _by_position(key: Document, response: Document) -> Document:
    """The exception for different texts of the same shape, such as a masked corpus."""
    if len(key.words) == len(response.words):
        differing = [pair for pair in zip(key.words, response.words, strict=True) if not agree(*pair)]
        if not differing:
            return response
        # Without sentences, equal totals could hide a shift, unless every difference has an explanation.
        if key.sentence_starts == response.sentence_starts or all(
            alike(ours, theirs) or is_masked(ours) or is_masked(theirs) for ours, theirs in differing
        ):
            ours, theirs = differing[0]
            return _noticed(response, _BY_POSITION, f"{theirs[:_SHOWN]!r} for {ours[:_SHOWN]!r}")
    raise response.error(
        f"the text differs from the key's: {describe_difference(key, response)}",
        "run the system on the key's text, and keep every word",
    )


def describe_difference(key: Document, response: Document) -> str:
    """The first word at which two texts part."""
    known = next(
        (at for at, pair in enumerate(zip(key.words, response.words, strict=False)) if not agree(*pair)),
        min(len(key.words), len(response.words)),
    )
    sides = [bare_words(document.words[known:]) for document in (key, response)]
    offset = common_length(*map("".join, sides))
    ours, theirs = (known + bisect_right(list(accumulate(map(len, words))), offset) for words in sides)
    context = f", after {key.quote(max(ours - 4, 0), ours - 1)[-2 * _SHOWN :]!r}" if ours else ""
    return f"at word {ours + 1}{context}, the key {_has(key, ours)} and the response {_has(response, theirs)}"


def _has(document: Document, word: int) -> str:
    return f"has {document.words[word][:_SHOWN]!r}" if word < len(document.words) else "ends"


def _noticed(response: Document, message: str, *details: str) -> Document:
    place = describe_place(response.origin.file, response.origin.line, response.id)
    notices = [Notice(message, f"{place}: {detail}") for detail in details] or [Notice(message, place)]
    return replace(response, notices=(*response.notices, *notices))


class _Retokeniser:
    """Two tokenisations of one run of characters."""

    def __init__(self, key_words: Sequence[str], words: Sequence[str], response: Document) -> None:
        self._key_edges = [0, *accumulate(map(len, key_words))]
        self._edges = [0, *accumulate(map(len, words))]
        self._response = response
        self._cut: list[str] = []

    def document(self) -> Document:
        empty_nodes = tuple(map(self._empty_node, self._response.empty_nodes))
        moved = replace(each_mention(self._response, self._mention), empty_nodes=empty_nodes, words=())
        return _noticed(moved, CUT, *self._cut) if self._cut else moved

    def _cover(self, start: int, end: int) -> tuple[int, int, bool]:
        """The first and last key word that these words touch, and whether they fill them."""
        edges, begin, stop = self._key_edges, self._edges[start], self._edges[end + 1]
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
            return unmatchable(
                mention, start, end, (self._edges[mention.start], self._edges[mention.end + 1])
            )
        return structs.replace(
            mention,
            start=start,
            end=end,
            head=None if mention.head is None else self._head(mention.head, start, end),
            nodes=nodes,
            zero=mention.zero and self._empty_node(mention.zero),
            minimal=tuple(self._cover(*span)[:2] for span in mention.minimal),
        )

    def _head(self, word: int, start: int, end: int) -> int:
        """A head that the key splits, such as "ticket-seller", is taken to be its last part."""
        return max(start, min(self._cover(word, word)[1], end))

    def _nodes(self, nodes: Sequence[float]) -> tuple[tuple[float, ...], bool]:
        words = {int(node) for node in nodes if node == floor(node)}
        starts = sorted(word for word in words if word - 1 not in words)
        ends = sorted(word for word in words if word + 1 not in words)
        pieces = list(map(self._cover, starts, ends))
        moved = {self._between(node) for node in nodes if node not in words}
        moved.update(word for first, last, _ in pieces for word in range(first, last + 1))
        return tuple(sorted(moved)), all(whole for _, _, whole in pieces)

    def _between(self, position: float) -> float:
        before = floor(position)
        return bisect_left(self._key_edges, self._edges[before + 1]) - 1 + (position - before)

    def _empty_node(self, node: EmptyNode) -> EmptyNode:
        return structs.replace(node, position=self._between(node.position))
