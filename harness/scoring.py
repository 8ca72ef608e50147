"""`harness.score`: scoring in one call.

The counting is done by `Scorer`. This module works out what it was given (paths, documents, or plain lists of
spans) and pairs each document of the key with the response's.
"""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from corefio import Document, InputError, Mention
from corefio.align.documents import pair_documents
from corefio.datasets import Datasets, by_dataset, by_file, pair_datasets
from corefio.files.source import Role
from corefio.reading import PathLike, check_has_mentions, check_stdin_once
from harness.inputs import named_split, open_input
from harness.scorers.clusters import Clusters, document_from
from harness.scorers.protocol import (
    AceEdition,
    AceValuation,
    Match,
    Options,
    ProtocolName,
    SingletonRule,
    Zeros,
)
from harness.scorers.scorer import Scorer
from harness.scorers.scores import Scores

Input = PathLike | Document | Iterable[Document] | Clusters | Iterable[Clusters] | Mapping[str, Clusters]

_CLUSTERS_DEPTH = 3  # a document's clusters, a cluster, a span


@dataclass
class _Documents:
    """A side that is given as documents, and not as plain clusters."""

    datasets: Datasets

    def __iter__(self) -> Iterator[Document]:
        return chain.from_iterable(self.datasets.values())


def score(
    key: Input,
    response: Input,
    *,
    metrics: Iterable[str] | str | None = None,
    protocol: ProtocolName | None = None,
    singletons: SingletonRule | None = None,
    match: Match | None = None,
    zeros: Zeros | None = None,
    ace_edition: AceEdition | None = None,
    ace_valuation: AceValuation | None = None,
    repair: bool | None = False,
    by_entity_type: bool = False,
    key_format: str | None = None,
    response_format: str | None = None,
    warn: bool = True,
) -> Scores:
    """Score a system's response against the key, which is the correct annotation.

    Each of the two is a path (a file or a folder), a corpus's split such as "gum:dev", one or more Documents,
    or plain clusters of (start, end) word spans, counted from 0 with both ends included. Clusters may be
    those of one document, a list with an item for each document, or a dict by document id. Each file of a
    key's folder is a dataset. An option that is None is left to the protocol.

    Args:
        key: The correct annotation. If it is a path, it must hold at least one mention.
        response: The system's output. A document that it lacks, or gives as None, counts as unanswered.
        metrics: Names such as "muc,b3" or ["conll", "pronouns"]. By default, all of the protocol's.
        protocol: Whose official rules apply: "conll2012", "corefud", "ace" or "gap". By default, the
            key's corpus or format decides.
        singletons: Whether to "keep" or "drop" entities of one mention.
        match: How mentions are matched: "exact", "partial" or "head".
        zeros: How zeros are matched: by their dependencies ("dependent") or their positions ("linear").
        ace_edition: The year of NIST's rules for the ACE value: 2005, 2007 or 2008.
        ace_valuation: Whether an ACE entity is worth its highest "level" or the sum over each "mention".
        repair: Whether to align a miscopied response to the key's words, and drop its broken marks.
        by_entity_type: Whether to count every metric for each entity type too, for `Scores.by`.
        key_format: The format of the key's files. By default it is recognised from their content.
        response_format: The same for the response.
        warn: Whether to issue the result's warnings as `InputWarning`.

    Returns:
        The scores, as percentages, with the signature to quote beside them.

    Raises:
        InputError: If a file cannot be read, the response does not fit the key, or an option is wrong.

    Example:
        >>> key = [[(0, 0), (4, 5), (9, 9)]]
        >>> response = [[(0, 0), (4, 5)]]
        >>> scores = score(key, response)
        >>> scores["muc"]["recall"], scores["muc"]["precision"]
        (50.0, 100.0)
    """
    check_stdin_once(key, response)
    options = Options(
        protocol=protocol,
        singletons=singletons,
        match=match,
        zeros=zeros,
        ace_edition=ace_edition,
        ace_valuation=ace_valuation,
        repair=repair,
    )
    split = named_split(key)
    settings = split.protocol(**options) if split else None
    scorer = Scorer(settings, metrics=metrics, by_entity_type=by_entity_type, **options)
    has_mentions = False
    for wanted, given in paired_inputs(key, response, key_format, response_format, bool(repair)):
        has_mentions = has_mentions or (isinstance(wanted, Document) and any(wanted.entities))
        scorer.add(wanted, given)
    if isinstance(key, str | os.PathLike):
        check_has_mentions(has_mentions, key)
    return scorer.result(warn=warn)


def paired_inputs(
    key: Input, response: Input, key_format: str | None, response_format: str | None, repair: bool
) -> Iterator[tuple[Any, Any]]:
    """Yield each document of the key with the response's, both in a form that `Scorer.add` takes."""
    with ExitStack() as files:
        keys = _items(key, key_format, "key", files)
        responses = _items(response, response_format, "response", files)
        yield from _paired(keys, responses, repair)


def _items(
    given: Any, format: str | None, role: Role, files: ExitStack
) -> _Documents | dict[str, Any] | list[Any]:
    """Return one side as documents, or as plain clusters by id (a dict) or by place (a list)."""
    if isinstance(given, str | os.PathLike):
        return _Documents(files.enter_context(open_input(given, format, role)))
    if isinstance(given, Document):
        return _Documents(by_dataset([given]))
    if isinstance(given, Mapping):
        return {str(name): clusters for name, clusters in given.items()}
    if not isinstance(given, Iterable):
        raise InputError(f"the {role} is {given!r}", "give a path, documents or clusters")
    rest = iter(given)
    first = list(islice(rest, 1))
    if first and isinstance(first[0], Document):
        documents = chain(first, rest)
        if not isinstance(given, Collection):  # a generator may be too large to sort into datasets
            return _Documents({"": documents})
        return _Documents(by_dataset(documents) if role == "key" else by_file(documents))
    items = [_listed(item, _CLUSTERS_DEPTH) for item in [*first, *rest]]
    depth = _depth([item for item in items if item is not None])  # None is an unanswered document
    is_one_document = not items or (depth is not None and 0 < depth <= _CLUSTERS_DEPTH)
    return [items] if is_one_document else items


def _is_nested(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str) and getattr(value, "ndim", 1) > 0


def _listed(value: Any, levels: int) -> Any:
    """Return the value with lists in place of generators, so that looking at its depth uses nothing up."""
    if not levels or not _is_nested(value):
        return value
    if isinstance(value, Collection) and not any(isinstance(item, Iterator) for item in islice(value, 1)):
        return value
    return [_listed(item, levels - 1) for item in value]


def _depth(value: Any) -> int | None:
    """Return how many collections lie around the first number, or None if there is no number."""
    if isinstance(value, Mention | Iterator):  # an iterator that was not listed is a span
        return 1
    if not _is_nested(value):
        return 0
    for depth in map(_depth, value):
        if depth is not None:
            return depth + 1
    return None


def _paired(keys: Any, responses: Any, repair: bool) -> Iterable[tuple[Any, Any]]:
    """Pair the documents of two results of `_items`: by place if either is a list, and otherwise by id."""
    if isinstance(keys, _Documents) and isinstance(responses, _Documents):
        return pair_datasets(keys.datasets, responses.datasets, repair=repair)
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


def _by_id(side: _Documents | dict[str, Any]) -> dict[str, Any]:
    if isinstance(side, dict):
        return side
    return {document.id: document for document, _ in pair_documents(side, ())}  # which keeps ids distinct
