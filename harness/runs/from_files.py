"""A run made of responses that were written elsewhere."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Unpack

from corefio import Document, Entity, InputError
from corefio.align.documents import pair_documents
from corefio.files.source import as_unicode
from corefio.formats.gap.key import GapAnswers, GapExample, answered_entities
from corefio.reading import PathLike, check_stdin_once, stream, stream_key
from harness.runs.run import CorpusInfo, Run, Settings, SystemRun
from harness.runs.store import Store
from harness.scorers.protocol import (
    Options,
    ScoringProtocol,
    choose_protocol,
    default_protocol,
    rules_to_recount,
)
from harness.scorers.scorer import Scorer
from harness.scorers.scores import Scores

CORPUS_NAME = "files"
"""A run may be committed, so it holds no path."""


class ScoredFiles(NamedTuple):
    run: Run
    key: dict[str, Document]
    predictions: dict[str, dict[str, tuple[Entity, ...]]]
    """By system, then document, on the key's words."""
    scores: dict[str, Scores]
    """With their whole warnings, which the run does not keep."""

    def save(self, store: Store) -> None:
        store.save(self.run, list(self.key.values()), self.predictions)


def run_from_files(
    key: PathLike,
    responses: Mapping[str, PathLike],
    *,
    metrics: Iterable[str] | str | None = None,
    by_entity_type: bool = False,
    label: str | None = None,
    for_baselines: bool = True,
    key_format: str | None = None,
    response_format: str | None = None,
    **options: Unpack[Options],
) -> ScoredFiles:
    """A system for each named response. By default the protocol's metrics are counted, and the pronouns.

    `for_baselines` adds the counts that a baseline of format 1 needs.
    """
    keys, protocol = read_key(key, responses.values(), key_format, **options)
    if metrics is None and protocol.name != "gap":
        metrics = "all,pronouns"
    metrics = metrics if metrics is None or isinstance(metrics, str) else list(metrics)
    recounted = rules_to_recount(protocol, options.get("singletons")) if for_baselines else ()
    documents, predictions, scores = {}, {}, {}
    for name, path in responses.items():
        scorer = Scorer(protocol, metrics=metrics, by_entity_type=by_entity_type, recounted=recounted)
        predictions[name] = answers = dict[str, tuple[Entity, ...]]()
        for document, response in answered(keys, path, response_format):
            scorer.add(document, response)
            documents[document.id] = document
            answers[document.id] = _entities(document, response)
        scores[name] = scorer.result(warn=False)
    return ScoredFiles(_run(scores, label), documents, predictions, scores)


def read_key(
    key: PathLike, responses: Iterable[PathLike], format: str | None, **options: Unpack[Options]
) -> tuple[list[Document], ScoringProtocol]:
    check_stdin_once(key, *responses)
    keys = list(stream_key(key, format))
    return keys, choose_protocol(default_protocol(keys[0]), **options)


def answered(
    keys: Sequence[Document], response: PathLike, format: str | None
) -> Iterator[tuple[Document, Document | None]]:
    return pair_documents(keys, stream(response, format, "response"))


def named_by_path(paths: Iterable[PathLike]) -> dict[str, PathLike]:
    """By their file names, or by their paths where the names clash. A path given twice is numbered."""
    paths = list(paths)
    names = [Path(path).name for path in paths]
    if len(set(names) - {""}) < len(names):
        names = [os.fspath(path) for path in paths]
    names = list(map(as_unicode, names))  # JSON holds only Unicode
    return dict(zip(distinct(names), paths, strict=True))


def distinct(names: Iterable[str]) -> Iterator[str]:
    seen = Counter[str]()
    for name in names:
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} ({seen[name]})"


def _entities(key: Document, response: Document | None) -> tuple[Entity, ...]:
    if isinstance(key, GapExample) and isinstance(response, GapAnswers):
        return answered_entities(key.pronoun, key.names, response.answers)
    return response.entities if response else ()


def _run(scores: Mapping[str, Scores], label: str | None) -> Run:
    if not scores:
        raise InputError("there is no response to score", "give at least one")
    first = next(iter(scores.values()))
    return Run.new(
        first.scoring,
        label=label,
        corpus=CorpusInfo(
            name=CORPUS_NAME, split=None, documents=len(first.documents), fingerprint=first.fingerprint
        ),
        settings=Settings(protocol=first.protocol),
        documents=first.documents,
        genres=first.genres,
        systems={name: SystemRun.of(own) for name, own in scores.items()},
    )
