"""The documents of an evaluation: a corpus's splits, or the user's files."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from corefio import Document, InputError
from corefio.align.spelling import is_masked
from corefio.align.unplaced import is_labelled
from corefio.datasets import by_dataset, distinct_ids, pair_datasets
from corefio.files.output import PathLike
from corefio.lazy import Lazy
from harness.corpora import Corpus
from harness.inputs.paths import stream_input
from harness.runs.run import CorpusInfo
from harness.scorers.fingerprints import digest, fingerprint
from harness.storage.cache import digest_of

ALL_FOLDS = "all"


class Split(NamedTuple):
    """The documents to train on, or those to test on."""

    name: str
    split: str | None
    folds: Sequence[Sequence[Document]]
    pins: Sequence[str] = ()
    """These name each fold's content, where checksums fix it. Such a fold is read only when it is needed."""

    @property
    def documents(self) -> list[Document]:
        """The documents of all the folds."""
        return [document for fold in self.folds for document in fold]

    @property
    def info(self) -> CorpusInfo:
        """What a run or a model records of its documents: their name, number and fingerprint."""
        documents = {document.id: document for document in self.documents}.values()
        key = fingerprint(map(digest, documents))
        return CorpusInfo(name=self.name, split=self.split, documents=len(documents), fingerprint=key)

    def first(self, count: int | None) -> "Split":
        """Return the split with only so many documents, and only the folds that they are in."""
        if count is None:
            return self
        folds = []
        for fold in self.folds:
            if count > 0:
                folds.append(fold[:count])
            count -= len(fold)
        return self._replace(folds=folds)


def count_words(documents: Sequence[Document]) -> int:
    """Return the number of words in all the documents."""
    return sum(len(document.words) for document in documents)


def chosen_folds(corpus: Corpus, fold: int | str | None) -> range:
    """Return the numbers of the folds that --fold names: one, by default the first, or all."""
    folds = range(corpus.manifest.folds)
    if fold == ALL_FOLDS:
        return folds
    if str(fold or 0) not in map(str, folds):
        fix = f"use 0 to {folds[-1]}, or {ALL_FOLDS}" if len(folds) > 1 else "leave out --fold"
        raise InputError(f"the corpus {corpus.name} has no fold {fold}", fix)
    number = int(fold or 0)
    return range(number, number + 1)


def corpus_side(corpus: Corpus, split: str, folds: range) -> Split:
    """Read one split of a corpus, for each of some folds."""
    return Split(corpus.name, _title(corpus, split, folds), [corpus.documents(split, fold) for fold in folds])


def pinned_side(corpus: Corpus, split: str, folds: range) -> Split:
    """Return one split of a corpus whose manifest has its files' checksums, without reading it yet."""
    manifest = msgspec.json.encode(corpus.manifest)
    return Split(
        corpus.name,
        _title(corpus, split, folds),
        [Lazy(partial(corpus.documents, split, fold)) for fold in folds],
        [digest_of([manifest, f"{split} {fold}".encode()]) for fold in folds],
    )


def _title(corpus: Corpus, split: str, folds: range) -> str:
    if corpus.manifest.folds == 1:
        return split
    return f"{split}, fold {folds[0]}" if len(folds) == 1 else f"{split}, all folds"


def file_side(path: PathLike) -> Split:
    """Read the user's annotated file, folder or CORPUS:SPLIT.

    Documents get the ids that `harness score` gives them.
    """
    datasets = by_dataset(stream_input(path))
    documents = [key for key, _ in pair_datasets(datasets, dict.fromkeys(datasets, ()))]
    ids = distinct_ids([document.id for document in documents], [document.dataset for document in documents])
    documents = [replace(document, id=id) for document, id in zip(documents, ids, strict=True)]
    if not documents:
        raise InputError("there are no documents here", "check the path", os.fspath(path))
    for document in documents:
        if is_labelled(document) or (document.entities and _is_blank(document)):
            raise document.error(
                "this document's words are absent or masked, and a system needs text",
                "give files that hold the text",
            )
    if not any(document.entities for document in documents):
        fix = "give files that are annotated for coreference; `harness resolve` takes plain text"
        raise InputError("these documents have no mentions", fix, os.fspath(path))
    return Split(Path(os.path.abspath(path)).name, None, [documents])


def _is_blank(document: Document) -> bool:
    return all(is_masked(word) or word == "-" for word in document.words)
