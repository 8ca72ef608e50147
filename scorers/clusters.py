"""Turning plain Python clusters, such as `[[(0, 1), (5, 5)]]`, into checked entities and documents.

A pair of integers is a span, which a `Layout` turns into words with both ends included. If a key's mention is
anything else, all the mentions of its document are only names, and two of them match if they are equal.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from operator import index
from typing import Any, NamedTuple

from corefio import Document, Entity, InputError, Mention
from corefio.align.unplaced import unmatchable

Clusters = Iterable[Iterable[Any]]
"""Entities, each a collection of (start, end) spans, of Mentions, or of hashable names for mentions."""
WordMap = Iterable[int | None]
"""The word of each word piece. It is None or negative for a piece of no word, such as [CLS]."""

MAX_POSITION = 2**31 - 1
_SEQUENCES = frozenset({list, tuple})
_NEVER_SPANS = frozenset({str, bytes, frozenset})
_SHAPE = "give a list of clusters, each a list of (start, end) pairs of integers"
_NAMES = f"{_SHAPE}; other hashables can be mentions only if both sides are plain clusters of them"


class Layout(NamedTuple):
    """How plain clusters write their spans. `harness.score` describes the fields."""

    padding: int | None = None
    exclusive_ends: bool = False
    word_map: WordMap | None = None
    response_only: bool = False

    def of_key(self) -> "Layout":
        """Return the key's layout. Negative padding always applies to it, since no span can be meant."""
        if not self.response_only:
            return self
        return Layout(self.padding if self.padding is not None and self.padding < 0 else None)

    @property
    def moves_spans(self) -> bool:
        """Whether spans count anything but words with both ends included."""
        return self.exclusive_ends or self.word_map is not None


IN_WORDS = Layout()


def documents_from(
    key: Clusters | Document,
    response: Clusters | Document | None,
    id: str,
    layout: Layout = IN_WORDS,
    analysed: Sequence[Any] = (),
) -> tuple[Document, Document | None]:
    """Return a key and its response as Documents. One that is a Document already stays as it is.

    Args:
        key: One document's correct annotation.
        response: The system's output for it, or None.
        id: The id of a Document that is made here.
        layout: How the spans are written.
        analysed: All the responses to this key whose errors are to be shown. If the mentions are names,
            theirs join the key's as its words, so that they can be quoted.
    """
    if layout.word_map is not None:
        layout = layout._replace(word_map=_word_map(layout.word_map, id))
    if not isinstance(key, Document):
        wanted = _listed(key, layout.of_key(), id)
        if not isinstance(response, Document):
            response = None if response is None else _listed(response, layout, id)
            others = [
                _listed(other, layout, id) for other in analysed if not isinstance(other, Document | None)
            ]
            if not layout.moves_spans and _are_names(wanted, response or [], *others):
                return _named(wanted, response, others, id)
        key = Document(id=id, entities=_entities(wanted, layout.of_key(), id, MAX_POSITION, is_key=True))
        if isinstance(response, list):
            return key, Document(id=id, entities=_entities(response, layout, id, MAX_POSITION))
    if response is None or isinstance(response, Document):
        return key, response
    return key, Document(id=id, entities=entities_from(response, id, len(key.words) or MAX_POSITION, layout))


def entities_from(
    clusters: Clusters, document: str | None = None, words: int = MAX_POSITION, layout: Layout = IN_WORDS
) -> tuple[Entity, ...]:
    """Return a response's spans as entities, without the empty ones. They must lie within `words` words."""
    return _entities(_listed(clusters, layout, document), layout, document, words)


def plain(value: Any) -> Any:
    """Return an array, a tensor or one of their numbers as Python's own lists and numbers."""
    return value.tolist() if hasattr(value, "tolist") else value


def _listed(clusters: Any, layout: Layout, document: str | None) -> list[list[Hashable]]:
    """Return the clusters as lists of hashable mentions, without padding and empty clusters."""
    padding = layout.padding
    if padding == 0 and not layout.moves_spans:
        cause = "padding=0 cannot be told from a mention of the first word"
        raise InputError(cause, "pad with -1, or give exclusive_ends=True or a word_map if one applies")
    try:
        listed = [list(map(_mention, _members(cluster))) for cluster in _members(clusters)]
    except TypeError as error:
        raise InputError(f"these are not clusters of spans ({error})", _SHAPE, document=document) from error
    if padding is not None:
        pads = (padding, (padding, padding))
        listed = [[mention for mention in cluster if mention not in pads] for cluster in listed]
    return list(filter(None, listed))


def _members(collection: Any) -> Iterable[Any]:
    if type(collection) not in _SEQUENCES and isinstance(collection, str | bytes | Mapping):
        raise TypeError(f"{collection!r:.60} is not a list")
    members: Iterable[Any] = plain(collection)
    return members


def _mention(item: Any) -> Hashable:
    """Return a span as a tuple of two integers, and any other mention in a form that is hashed by value."""
    if type(item) is Mention:
        return item
    if type(item) not in _SEQUENCES:
        item = list(item) if isinstance(item, Iterator) else plain(item)
    if type(item) not in _NEVER_SPANS:
        try:
            start, end = item
            return index(start), index(end)
        except (TypeError, ValueError):
            pass
    # JSON has no tuples, so a list such as ["doc1", 3, 4] stands for one. A list of numbers is a bad span.
    if isinstance(item, tuple) or (isinstance(item, list) and any(isinstance(part, str) for part in item)):
        item = tuple(map(plain, item))
    if item is None or not isinstance(item, Hashable):
        raise TypeError(f"{item!r:.60} is not a pair of integers")
    hash(item)  # A tuple may hold something unhashable.
    return item


def _is_span(mention: Any) -> bool:
    if type(mention) is tuple:
        return len(mention) == 2 and type(mention[0]) is type(mention[1]) is int
    return type(mention) is Mention


def _are_names(key: list[list[Hashable]], *responses: list[list[Hashable]]) -> bool:
    """Return whether the mentions are names. The key decides, so a response's bad span is still refused."""
    deciding = key or chain(*responses)
    return not all(map(_is_span, chain.from_iterable(deciding)))


def _entities(
    clusters: list[list[Any]], layout: Layout, document: str | None, words: int, is_key: bool = False
) -> tuple[Entity, ...]:
    word_of = None if layout.word_map is None else list(layout.word_map)
    past_the_end = int(layout.exclusive_ends)
    size, unit = (words, "words") if word_of is None else (len(word_of), "word pieces")

    def outside(span: tuple[int, int]) -> InputError:
        ends = "end after the last" if layout.exclusive_ends else "include both ends"
        fix = f"count {unit} from 0, and {ends}"
        if span[0] == span[1] < 0:
            fix += f"; if this is padding, pass padding={span[0]} to harness.score or Scorer"
        cause = f"the span {span} is reversed or lies outside the document"
        return InputError(cause, fix, document=document)

    def mention(given: Any) -> Mention:
        if type(given) is Mention:  # It counts words, whatever the layout.
            if not 0 <= given.start <= given.end < words:
                raise outside(given.span)
            return given
        if not _is_span(given):
            cause = f"these are not clusters of spans ({given!r:.60} is not a pair of integers)"
            raise InputError(cause, _NAMES, document=document)
        first, last = given[0], given[1] - past_the_end
        if not 0 <= first <= last < size:
            raise outside(given)
        if word_of is None:
            return Mention(first, last)
        start, end = word_of[first], word_of[last]
        if start is not None and end is not None:
            return mention(Mention(start, end))
        if is_key:
            cause = f"the key's span {given} starts or ends at a piece of no word"
            raise InputError(cause, "if the key counts words, pass response_only=True", document=document)
        return unmatchable(Mention(0, 0), 0, 0, (first, last))

    return tuple(tuple(map(mention, cluster)) for cluster in clusters)


def _word_map(given: Any, document: str) -> list[int | None]:
    """Return the word of each piece, with None for a piece of no word."""
    try:
        words = [None if word is None else index(word) for word in _members(given)]
    except TypeError as error:
        fix = "give a flat list with the word of each piece, and None or -1 for a special token"
        raise InputError(f"this is not a word map ({error})", fix, document=document) from error
    return [None if word is None or word < 0 else word for word in words]


def _named(
    key: list[list[Hashable]],
    response: list[list[Hashable]] | None,
    analysed: Sequence[list[list[Hashable]]],
    id: str,
) -> tuple[Document, Document | None]:
    """Return documents in which each name is one word. The key's are the same whatever is scored on them."""
    names = _in_order(chain(*key))
    in_key = set(names)
    names += _in_order(name for other in analysed for name in chain(*other) if name not in in_key)
    mentions = {name: Mention(word, word) for word, name in enumerate(names)}
    for number, name in enumerate(chain(*response or ())):
        if name not in mentions:
            mentions[name] = unmatchable(Mention(0, 0), 0, 0, (number, number))

    def document(clusters: list[list[Hashable]]) -> Document:
        entities = tuple(tuple(mentions[name] for name in cluster) for cluster in clusters)
        return Document(id=id, words=words, entities=entities)

    words = tuple(map(repr, names))
    return document(key), None if response is None else document(response)


def _in_order(names: Iterable[Any]) -> list[Hashable]:
    """Return the distinct names in their own order or, if they cannot be compared, in that of their text."""
    ordered = sorted(dict.fromkeys(names), key=repr)
    with suppress(TypeError):
        ordered = sorted(ordered)
    return ordered
