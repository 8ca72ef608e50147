"""Working out what a Python caller gave as a key and a response, and pairing their documents.

Each side is a path, Documents, or plain clusters: one document's, a list of documents', or a dict by id.
"""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice
from numbers import Number
from typing import Any, NamedTuple, TypedDict

from corefio import Document, InputError, Mention
from corefio.align.documents import pair_documents
from corefio.datasets import Datasets, by_dataset, by_file, pair_datasets
from corefio.files.source import Role
from corefio.reading import PathLike
from harness.inputs.paths import open_input
from harness.scorers.clusters import Clusters, Layout, WordMap, plain, read_pair
from harness.scorers.packed import unpacked
from harness.scorers.protocol import Options

Input = PathLike | Document | Iterable[Document] | Clusters | Iterable[Clusters] | Mapping[Any, Clusters]
WordMaps = WordMap | Iterable[WordMap] | Mapping[Any, WordMap]


class LayoutOptions(TypedDict, total=False):
    """The options of `harness.score` that say how plain clusters write their spans."""

    padding: int | None
    exclusive_ends: bool
    word_map: WordMaps | None
    response_only: bool


class InputOptions(Options, LayoutOptions, total=False):
    """The scoring options together with those for plain clusters."""


def split_options(options: InputOptions) -> tuple[Options, LayoutOptions]:
    """Return the scoring options, and those for plain clusters."""
    scoring: Any = dict(options)
    layout: Any = {name: scoring.pop(name) for name in Layout._fields if name in scoring}
    return scoring, layout


class Pair(NamedTuple):
    """A document of the key with the response's, as they were given. The id is empty if it has none."""

    id: str
    key: Any
    response: Any
    word_map: Any = None

    def documents(
        self, number: int, options: LayoutOptions, analysed: Iterable["Pair"] = ()
    ) -> tuple[Document, Document | None]:
        """Return both sides as Documents. `number` counts from 1, and names a pair that has no id."""
        fields: dict[str, Any] = {**options, "word_map": self.word_map}
        responses = [pair.response for pair in analysed]
        key, response = read_pair(
            self.key, self.response, self.id or f"#{number}", Layout(**fields), responses
        )
        return unpacked(key), unpacked(response) if response else None


@dataclass
class _Documents:
    """A side that is given as documents, and not as plain clusters."""

    datasets: Datasets

    def __iter__(self) -> Iterator[Document]:
        return chain.from_iterable(self.datasets.values())


def paired_inputs(
    key: Input,
    response: Input,
    key_format: str | None = None,
    response_format: str | None = None,
    repair: bool = False,
    word_map: WordMaps | None = None,
) -> Iterator[Pair]:
    """Yield each document of the key with the response's, both in a form that `Scorer.add` takes."""
    with ExitStack() as files:
        keys = _items(key, key_format, "key", files)
        responses = _items(response, response_format, "response", files)
        yield from _with_word_maps(_paired(keys, responses, repair), word_map)


def single_input(given: Input, word_map: WordMaps | None = None) -> Iterator[Pair]:
    """Yield each document of one side that has no other, as the response of a pair with an empty key."""
    if isinstance(given, list | tuple) and all(isinstance(item, Document) for item in given):
        given = iter(given)  # They keep their order, and are not sorted into datasets.
    with ExitStack() as files:
        items = _items(given, None, "key", files)
        if isinstance(items, list) and items == [[]]:  # There are no documents, not one with no clusters.
            return
        named = items.items() if isinstance(items, dict) else ((_id_of(item), item) for item in items)
        yield from _with_word_maps((Pair(id, Document(id=id), item) for id, item in named), word_map)


def is_plain(given: Input) -> bool:
    """Return whether an input, which must be reusable, has anything but a path or Documents."""
    if isinstance(given, str | os.PathLike | Document):
        return False
    return not (isinstance(given, Iterable) and all(isinstance(item, Document) for item in given))


def reusable(value: Any) -> Any:
    """Return an input with lists in place of generators, so that it can be read several times."""
    if isinstance(value, Mapping):
        return {name: reusable(item) for name, item in value.items()}
    if isinstance(value, Iterator | list):
        return list(map(reusable, value))
    return tuple(map(reusable, value)) if type(value) is tuple else value


def by_text(given: Mapping[Any, Any], names: str) -> dict[str, Any]:
    """Return a user's dict with its ids or names as text. `names` says in a message what those are."""
    found = {str(plain(name)): value for name, value in given.items()}
    if len(found) < len(given):
        raise InputError(f"two {names} are the same as text, as 1 and '1' are", "change one of them")
    return found


def _items(
    given: Any, format: str | None, role: Role, files: ExitStack
) -> _Documents | dict[str, Any] | list[Any]:
    """Return one side as documents, or as plain clusters by id (a dict) or by place (a list)."""
    if isinstance(given, str | os.PathLike):
        return _Documents(files.enter_context(open_input(given, format, role)))
    if isinstance(given, Document):
        return _Documents(by_dataset([given]))
    if isinstance(given, Mapping):
        return by_text(given, f"ids of the {role}")
    given = plain(given)
    if not _is_nested(given):
        raise InputError(f"the {role} is {given!r:.60}", "give a path, documents or clusters")
    rest = iter(given)
    first = list(islice(rest, 1))
    if first and isinstance(first[0], Document) and not isinstance(given, Collection):
        # A generator may be too large to sort into datasets.
        return _Documents({"": map(_checked_document, chain(first, rest))})
    items = [*first, *rest]
    if items and all(isinstance(item, Document) for item in items):
        return _Documents(by_dataset(items) if role == "key" else by_file(items))
    return [items] if not items or _is_one_document(items) else items


def _peekable(item: Any) -> Any:
    """Return a cluster or a document's clusters in a form whose first member can be looked at, and kept."""
    is_lazy = _is_nested(item) and (
        not isinstance(item, Collection) or any(issubclass(kind, Iterator) for kind in set(map(type, item)))
    )
    return reusable(list(item)) if is_lazy else item


def _checked_document(item: object) -> Document:
    if not isinstance(item, Document):
        raise InputError(f"{item!r:.60} is among Documents", "give only Documents, or give a list")
    return item


def _is_nested(value: Any) -> bool:
    if type(value) in (list, tuple):  # They are asked about most, and the general test is slow.
        return True
    return (
        isinstance(value, Iterable) and not isinstance(value, str | bytes) and getattr(value, "ndim", 1) > 0
    )


def _is_one_document(items: list[Any]) -> bool:
    """Return whether the items are one document's clusters, judging by the first thing within them.

    A generator that has to be looked into is replaced with a list.
    """
    for place in range(len(items)):
        item = items[place] = _peekable(items[place])
        if isinstance(item, Document):
            return False
        if not _is_nested(item):
            if item is not None:  # None is an unanswered document
                return True
            continue
        for member in item:
            if not _is_empty(member):
                return _is_mention(member)
    return False


def _is_empty(value: Any) -> bool:
    """Return whether the value is only collections, with no number or name in any of them."""
    return _is_nested(value) and isinstance(value, Collection) and all(map(_is_empty, value))


def _is_mention(value: Any) -> bool:
    """Return whether this is a mention, where it could also be a cluster.

    A collection of spans or of tuples is a cluster, and so is a list or set of strings. Any other tuple is a
    mention, and so is a list with a number in it.
    """
    if isinstance(value, Mention) or not isinstance(value, Collection) or not _is_nested(value):
        return True
    members = list(map(plain, value))
    if all(map(_is_nested, members)):
        return False
    return isinstance(value, tuple | frozenset) or any(isinstance(member, Number) for member in members)


def _id_of(item: Any) -> str:
    return item.id if isinstance(item, Document) else ""


def _paired(keys: Any, responses: Any, repair: bool) -> Iterable[Pair]:
    """Pair the documents of two results of `_items`: by place if either is a list, and otherwise by id."""
    if isinstance(keys, _Documents) and isinstance(responses, _Documents):
        pairs = pair_datasets(keys.datasets, responses.datasets, repair=repair)
        return (Pair(wanted.id, wanted, given) for wanted, given in pairs)
    if isinstance(keys, list) or isinstance(responses, list):
        wanted, given = (
            list(side.values() if isinstance(side, dict) else side) for side in (keys, responses)
        )
        # With no span to show it, these may be one document's empty clusters, and not documents.
        if len(wanted) == 1 and len(given) > 1 and isinstance(responses, list) and _is_empty(given):
            given = [[]]
        if len(wanted) != len(given):
            cause = f"the key has {len(wanted)} documents and the response {len(given)}"
            raise InputError(cause, "give a list of clusters for each, in the same order")
        return map(Pair, map(_id_of, wanted), wanted, given)
    wanted_by_id, given_by_id = _by_id(keys), _by_id(responses)
    if extra := given_by_id.keys() - wanted_by_id.keys():
        fix = f"use the key's ids, such as {next(iter(wanted_by_id), '')!r}"
        raise InputError("the key has no such document", fix, document=min(extra))
    return (Pair(_id_of(key) or name, key, given_by_id.get(name)) for name, key in wanted_by_id.items())


def _by_id(side: _Documents | dict[str, Any]) -> dict[str, Any]:
    if isinstance(side, dict):
        return side
    return {document.id: document for document, _ in pair_documents(side, ())}  # which keeps ids distinct


def _with_word_maps(pairs: Iterable[Pair], word_map: Any) -> Iterable[Pair]:
    """Give each pair its word map, from one document's map, a list of maps, or a dict of them by id."""
    if word_map is None:
        return pairs
    pairs = list(pairs)
    if isinstance(word_map, Mapping):
        by_id = by_text(word_map, "ids of word_map")
        for pair in pairs:
            if pair.id not in by_id and pair.response is not None:
                raise InputError("word_map lacks this document", "use the key's ids", document=pair.id)
        return [pair._replace(word_map=by_id.get(pair.id)) for pair in pairs]
    maps = reusable(plain(word_map))
    if not _is_nested(maps) or not any(map(_is_nested, maps)):
        maps = [maps]
    if len(maps) != len(pairs):
        cause = f"there are {len(pairs)} documents and {len(maps)} word maps"
        raise InputError(cause, "give word_map a list or dict with a map for each document")
    return [pair._replace(word_map=one) for pair, one in zip(pairs, maps, strict=True)]
