"""The documents of an evaluation: a corpus's splits, or the user's files."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from corefio import Document, InputError
from corefio.align.spelling import is_masked
from corefio.align.unplaced import is_labelled
from corefio.datasets import by_dataset, distinct_ids, pair_datasets
from corefio.files.output import PathLike
from harness.corpora import Corpus
from harness.inputs.paths import stream_input

ALL_FOLDS = "all"


class Split(NamedTuple):
    """The documents to train on, or those to test on."""

    name: str
    split: str | None
    folds: list[list[Document]]

    @property
    def documents(self) -> list[Document]:
        """The documents of all the folds."""
        return [document for fold in self.folds for document in fold]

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
    title = split
    if corpus.manifest.folds > 1:
        title += f", fold {folds[0]}" if len(folds) == 1 else ", all folds"
    return Split(corpus.name, title, [corpus.documents(split, fold) for fold in folds])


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
