"""Scoring in one call."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, Unpack

from corefio import Document, InputError, Mention
from corefio.align.documents import pair_documents
from corefio.files.source import Role
from corefio.reading import PathLike, check_stdin_once, stream, stream_key
from harness.scorers.clusters import Clusters, document_from
from harness.scorers.protocol import Options
from harness.scorers.scorer import Scorer
from harness.scorers.scores import Scores

Input = PathLike | Document | Iterable[Document] | Clusters | Iterable[Clusters] | Mapping[str, Clusters]

_CLUSTERS_DEPTH = 3  # a document's clusters, a cluster, a span


def score(
    key: Input,
    response: Input,
    *,
    metrics: Iterable[str] | str | None = None,
    by_entity_type: bool = False,
    key_format: str | None = None,
    response_format: str | None = None,
    warn: bool = True,
    **options: Unpack[Options],
) -> Scores:
    """Score a response against a key.

    Each is a path (a file or a folder), Documents, or plain clusters of (start, end) spans with both ends
    included: one document's, a list with an item for each document, or a dict by document id.
    A key that is given as a path must have a mention.
    """
    check_stdin_once(key, response)
    scorer = Scorer(metrics=metrics, by_entity_type=by_entity_type, **options)
    keys, responses = _items(key, key_format, "key"), _items(response, response_format, "response")
    for pair in _paired(keys, responses):
        scorer.add(*pair)
    return scorer.result(warn=warn)


def _items(given: Any, format: str | None, role: Role) -> Iterator[Document] | dict[str, Any] | list[Any]:
    """A stream of documents, or plain clusters by id or by place."""
    if isinstance(given, str | os.PathLike):
        return stream_key(given, format) if role == "key" else stream(given, format, role)
    if isinstance(given, Document):
        return iter([given])
    if isinstance(given, Mapping):
        return {str(name): clusters for name, clusters in given.items()}
    if not isinstance(given, Iterable):
        raise InputError(f"the {role} is {given!r}", "give a path, documents or clusters")
    rest = iter(given)
    first = list(islice(rest, 1))
    if first and isinstance(first[0], Document):
        return chain(first, rest)
    items = [_listed(item, _CLUSTERS_DEPTH) for item in [*first, *rest]]
    depth = _depth([item for item in items if item is not None])  # None is an unanswered document
    return [items] if not items or (depth and depth <= _CLUSTERS_DEPTH) else items


def _is_nested(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str) and getattr(value, "ndim", 1) > 0


def _listed(value: Any, levels: int) -> Any:
    """With lists for its generators, so that looking at its depth uses nothing up."""
    if not levels or not _is_nested(value):
        return value
    if isinstance(value, Collection) and not any(isinstance(item, Iterator) for item in islice(value, 1)):
        return value
    return [_listed(item, levels - 1) for item in value]


def _depth(value: Any) -> int | None:
    """How many collections lie around the first number; None if there is no number."""
    if isinstance(value, Mention | Iterator):  # an iterator that was not listed is a span
        return 1
    if not _is_nested(value):
        return 0
    return next((depth + 1 for depth in map(_depth, value) if depth is not None), None)


def _paired(keys: Any, responses: Any) -> Iterable[tuple[Any, Any]]:
    if isinstance(keys, Iterator) and isinstance(responses, Iterator):
        return pair_documents(keys, responses)
    if isinstance(keys, list) or isinstance(responses, list):
        wanted, given = (
            list(side.values() if isinstance(side, dict) else side) for side in (keys, responses)
        )
        if len(wanted) == 1 and isinstance(responses, list) and _depth(given) is None:
            given = [[]]  # with no span to show it, these may be empty clusters rather than documents
        if len(wanted) != len(given):
            cause = f"the key has {len(wanted)} documents and the response {len(given)}"
            raise InputError(cause, "give a list of clusters for each, in the same order")
        return zip(wanted, given, strict=True)
    wanted_by_id, given_by_id = _by_id(keys), _by_id(responses)
    if extra := given_by_id.keys() - wanted_by_id.keys():
        fix = f"use the key's ids, such as {next(iter(wanted_by_id), '')!r}"
        raise InputError("the key has no such document", fix, document=min(extra))
    return ((document_from(key, name), given_by_id.get(name)) for name, key in wanted_by_id.items())


def _by_id(side: Iterator[Document] | dict[str, Any]) -> dict[str, Any]:
    if isinstance(side, dict):
        return side
    return {document.id: document for document, _ in pair_documents(side, ())}  # which keeps ids distinct
