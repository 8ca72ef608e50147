"""Turning plain Python clusters, such as `[[(0, 1), (5, 5)]]`, into checked documents.

A pair of integers is a span, which a `Layout` turns into words with both ends included. If a key's mention is
anything else, all the mentions of its document are only names, and two of them match if they are equal.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, compress, islice
from operator import index
from typing import Any, NamedTuple

from msgspec import Struct

from corefio import Document, Entity, InputError, Mention
from corefio.align.unplaced import unmatchable
from corefio.document import Span
from harness.scorers.packed import AnyDocument, Packed, unpacked

Clusters = Iterable[Iterable[Any]]
"""Entities, each a collection of (start, end) spans, of Mentions, or of hashable names for mentions."""
WordMap = Iterable[int | None]
"""The word of each word piece. It is None or negative for a piece of no word, such as [CLS]."""

MAX_POSITION = 2**31 - 1
_SEQUENCES = frozenset({list, tuple})
_NEVER_PAIRS = frozenset({str, int, bytes, frozenset, Mention})
_NOWHERE = Mention(0, 0)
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


class _Listed(Struct, gc=False):
    """One side's clusters as a flat list of mentions, without padding and empty clusters."""

    sizes: list[int]
    mentions: list[Any]
    columns: tuple[list[int], list[int]] | None
    """The starts and the ends as they were given, if every mention is a pair of integers."""

    @property
    def names(self) -> list[Hashable]:
        """The mentions in a form that can be hashed."""
        return list(map(tuple, self.mentions)) if self.columns else self.mentions


def read_pair(
    key: Clusters | Document,
    response: Clusters | Document | None,
    id: str,
    layout: Layout = IN_WORDS,
    analysed: Sequence[Any] = (),
) -> tuple[AnyDocument, AnyDocument | None]:
    """Return a key and its response, checked and copied. One that is a Document already stays as it is.

    Args:
        key: One document's correct annotation.
        response: The system's output for it, or None.
        id: The id of a document that is made here.
        layout: How the spans are written.
        analysed: All the responses to this key whose errors are to be shown. If the mentions are names,
            theirs join the key's as its words, so that they can be quoted.
    """
    if layout.word_map is not None:
        layout = layout._replace(word_map=_word_map(layout.word_map, id))
    if isinstance(key, Document):
        if response is None or isinstance(response, Document):
            return key, response
        return key, _on_words(_listed(response, layout, id), layout, id, len(key.words) or MAX_POSITION)
    key_layout = layout.of_key()
    wanted = _listed(key, key_layout, id)
    if isinstance(response, Document):
        return _on_words(wanted, key_layout, id, is_key=True), response
    given = None if response is None else _listed(response, layout, id)
    others = [_listed(other, layout, id) for other in analysed if not isinstance(other, Document | None)]
    are_names = _has_names(wanted)
    if not wanted.mentions:  # Otherwise the key decides, so that a response's bad span is still refused.
        are_names = any(_has_names(side) for side in (given, *others) if side)
    if are_names and not layout.moves_spans:
        return _named(wanted, given, others, id)
    return _on_words(wanted, key_layout, id, is_key=True), _on_words(given, layout, id) if given else None


def entities_from(clusters: Clusters, document: str = "", words: int = MAX_POSITION) -> tuple[Entity, ...]:
    """Return a response's spans as entities, without the empty ones. They must lie within `words` words."""
    return unpacked(_on_words(_listed(clusters, IN_WORDS, document), IN_WORDS, document, words)).entities


def plain(value: Any) -> Any:
    """Return an array, a tensor or one of their numbers as Python's own lists and numbers."""
    return value.tolist() if hasattr(value, "tolist") else value


def _listed(clusters: Any, layout: Layout, document: str) -> _Listed:
    """Return the clusters' mentions. Any that are not yet plain pairs or names are brought into that form."""
    padding = layout.padding
    if padding == 0 and not layout.moves_spans:
        cause = "padding=0 cannot be told from a mention of the first word"
        raise InputError(cause, "pad with -1, or give exclusive_ends=True or a word_map if one applies")
    sizes: list[int] = []
    mentions: list[Any] = []
    try:
        for cluster in _members(clusters):
            members = cluster if type(cluster) is list else list(_members(cluster))
            if members:
                sizes.append(len(members))
                mentions += members
        columns = _columns(mentions)
        if not columns:
            mentions = [item if type(item) in _NEVER_PAIRS else _mention(item) for item in mentions]
    except TypeError as error:
        raise InputError(f"these are not clusters of spans ({error})", _SHAPE, document=document) from error
    if padding is not None:
        columns = None
        pads = ([padding, padding], (padding, padding), padding)
        kept = [mention not in pads for mention in mentions]
        mentions, flags = list(compress(mentions, kept)), iter(kept)
        sizes = [left for size in sizes if (left := sum(islice(flags, size)))]
    return _Listed(sizes, mentions, columns or _columns(mentions))


def _members(collection: Any) -> Iterable[Any]:
    if type(collection) not in _SEQUENCES:
        if isinstance(collection, str | bytes | Mapping):
            raise TypeError(f"{collection!r:.60} is not a list")
        collection = plain(collection)
    members: Iterable[Any] = collection
    return members


def _mention(item: Any) -> Hashable:
    """Return a span as a tuple of two integers, and any other mention in a form that is hashed by value."""
    if type(item) not in _SEQUENCES:
        item = list(item) if isinstance(item, Iterator) else plain(item)
    if type(item) not in _NEVER_PAIRS:
        try:
            start, end = item
            return index(start), index(end)
        except (TypeError, ValueError):
            pass
    # JSON has no tuples, so a list such as ["doc1", 3, 4] stands for one. A list of numbers is a bad span.
    if isinstance(item, tuple) or (isinstance(item, list) and any(isinstance(part, str) for part in item)):
        item = tuple([part if type(part) in _NEVER_PAIRS else plain(part) for part in item])
    elif item is None or not isinstance(item, Hashable):
        raise TypeError(f"{item!r:.60} is not a pair of integers")
    hash(item)  # A tuple may hold something unhashable.
    name: Hashable = item
    return name


def _columns(mentions: Iterable[Any]) -> tuple[list[int], list[int]] | None:
    """Return the mentions' starts and ends, or None unless each is a tuple or a list of two integers."""
    starts, ends = [], []
    try:
        for mention in mentions:
            if type(mention) not in _SEQUENCES:
                return None
            start, end = mention
            if type(start) is not int or type(end) is not int:
                return None
            starts.append(start)
            ends.append(end)
    except ValueError:
        return None
    return starts, ends


def _is_name(mention: Hashable) -> bool:
    if type(mention) is tuple:
        return len(mention) != 2 or not type(mention[0]) is type(mention[1]) is int
    return type(mention) is not Mention


def _has_names(listed: _Listed) -> bool:
    return not listed.columns and any(map(_is_name, listed.mentions))


def _on_words(
    listed: _Listed, layout: Layout, id: str, words: int = MAX_POSITION, is_key: bool = False
) -> AnyDocument:
    """Return the document whose mentions are these spans, which must lie within `words` words."""
    if _has_names(listed):
        name = next(filter(_is_name, listed.mentions))
        cause = f"these are not clusters of spans ({name!r:.60} is not a pair of integers)"
        raise InputError(cause, _NAMES, document=id)
    spans, columns, unusual = listed.mentions, listed.columns, {}
    if layout.moves_spans or not columns:
        spans = [_in_words(span, layout, id, is_key) for span in spans]
        unusual = {place: span for place, span in enumerate(spans) if type(span) is Mention}
        spans = [span.span if type(span) is Mention else span for span in spans]
        columns = [start for start, _ in spans], [end for _, end in spans]
    for start, end in spans:
        if not 0 <= start <= end < words:
            raise _outside((start, end), layout, id)
    document = Packed(id, listed.sizes, columns[0], columns[1], unusual)
    # A Mention may have a type or a head, and only a Document's are read for those.
    return document if listed.columns else unpacked(document)


def _in_words(span: Any, layout: Layout, document: str, is_key: bool) -> Span | Mention:
    """Return a span counted in words with both ends included, as a Mention always is."""
    if type(span) is Mention:
        return span
    first, last = span[0], span[1] - layout.exclusive_ends
    word_of: Any = layout.word_map
    if not 0 <= first <= last < (MAX_POSITION if word_of is None else len(word_of)):
        raise _outside(span, layout, document)
    if word_of is None:
        return first, last
    if word_of[first] is not None and word_of[last] is not None:
        return word_of[first], word_of[last]
    if is_key:
        cause = f"the key's span {tuple(span)} starts or ends at a piece of no word"
        raise InputError(cause, "if the key counts words, pass response_only=True", document=document)
    return unmatchable(_NOWHERE, 0, 0, (first, last))


def _outside(span: Iterable[int], layout: Layout, document: str) -> InputError:
    start, end = span
    unit = "words" if layout.word_map is None else "word pieces"
    fix = f"count {unit} from 0, and {'end after the last' if layout.exclusive_ends else 'include both ends'}"
    if start == end < 0:
        fix += f"; if this is padding, pass padding={start} to harness.score or Scorer"
    return InputError(
        f"the span {start, end} is reversed or lies outside the document", fix, document=document
    )


def _word_map(given: Any, document: str) -> list[int | None]:
    """Return the word of each piece, with None for a piece of no word."""
    try:
        words = [None if word is None else index(word) for word in _members(given)]
    except TypeError as error:
        fix = "give a flat list with the word of each piece, and None or -1 for a special token"
        raise InputError(f"this is not a word map ({error})", fix, document=document) from error
    return [None if word is None or word < 0 else word for word in words]


def _named(
    key: _Listed, response: _Listed | None, analysed: Sequence[_Listed], id: str
) -> tuple[Packed, Packed | None]:
    """Return documents in which each name is one word. The key's are the same whatever is scored on them."""
    names = _in_order(key.names)
    if analysed:
        in_key = set(names)
        names += _in_order(name for name in chain(*(other.names for other in analysed)) if name not in in_key)
    words, word_of = tuple(map(repr, names)), dict(zip(names, range(len(names)), strict=True))

    def document(listed: _Listed) -> Packed:
        given = listed.names
        places: list[Any] = list(map(word_of.get, given))
        unusual = {}
        first_copies: dict[Hashable, int] = {}
        for place in [place for place, word in enumerate(places) if word is None]:
            first = first_copies.setdefault(given[place], place)
            places[place], unusual[place] = 0, unmatchable(_NOWHERE, 0, 0, (first, first))
        return Packed(id, listed.sizes, places, places, unusual, words)

    return document(key), document(response) if response else None


def _in_order(names: Iterable[Any]) -> list[Hashable]:
    """Return the distinct names in their own order or, if they cannot be compared, in that of their text."""
    ordered = sorted(dict.fromkeys(names), key=repr)
    with suppress(TypeError):
        ordered = sorted(ordered)
    return ordered
