"""What users give as a key or an input: a path, or a split of a named corpus, such as `gum:dev`."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, Unpack

from corefio import Document
from corefio.align.documents import DocumentPair
from corefio.datasets import Datasets, by_dataset, distinct_ids, pair_datasets
from corefio.files.source import Role
from corefio.reading import PathLike, check_has_mentions, open_datasets, stream
from harness.scorers.protocol import Options, ScoringProtocol, choose_protocol, default_protocol

if TYPE_CHECKING:
    from harness.corpora import Corpus

# A name of one letter is a drive on Windows.
_CORPUS_AND_SPLIT = re.compile(r"(?P<corpus>\w{2,}):(?P<split>\w+)")


class NamedSplit(NamedTuple):
    """One split of a named corpus. If the corpus has several folds, it is the first fold's."""

    corpus: "Corpus"
    split: str

    @property
    def name(self) -> str:
        """The name as users type it, such as "gum:dev"."""
        return f"{self.corpus.name}:{self.split}"

    def documents(self) -> list[Document]:
        """Read the split, or raise InputError if there is no such split or the corpus is not fetched."""
        return self.corpus.documents(self.split)

    def protocol(self, **options: Unpack[Options]) -> ScoringProtocol:
        """Return the corpus's own protocol, with the user's options."""
        manifest = self.corpus.manifest
        options["singletons"] = options.get("singletons") or manifest.singletons
        return choose_protocol(manifest.protocol, **options)


def named_split(given: object) -> NamedSplit | None:
    """Return the split that CORPUS:SPLIT names, or None for anything else. A path that exists is a path."""
    found = _CORPUS_AND_SPLIT.fullmatch(given) if isinstance(given, str) else None
    if found is None or os.path.lexists(found[0]):
        return None
    from harness.corpora import Corpus  # scoring files must not pay for this import

    return NamedSplit(Corpus.named(found["corpus"]), found["split"].lower())


def read(path: PathLike, format: str | None = None, role: Role = "key") -> list[Document]:
    """Read all the documents of a file, a folder or a named corpus.

    Args:
        path: A file, which may be gzipped; a folder, which is read at every depth; "-" for standard input;
            or CORPUS:SPLIT, such as "gum:dev".
        format: The name of the format, such as "conllu". By default it is recognised by each file's content.
        role: "key" for the gold chains or "response" for the predicted ones, where a file holds both.

    Returns:
        The documents in the order of the file, and of the files' names within a folder.

    Raises:
        InputError: If a file is missing, empty, malformed or in no known format, or a corpus is not fetched.

    Example:
        >>> from pathlib import Path
        >>> record = '{"sentences": [["Ann", "hurt", "herself"]], "clusters": [[[0, 0], [2, 2]]]}'
        >>> _ = Path("key.jsonl").write_text(record)
        >>> [document] = read("key.jsonl")
        >>> [document.quote(*mention) for mention in document.entities[0]]
        ['Ann', 'herself']
        >>> read("sample:dev")[0].dataset
        'sample:dev'
    """
    return list(stream_input(path, format, role))


def stream_input(path: PathLike, format: str | None = None, role: Role = "key") -> Iterator[Document]:
    """Yield the documents that `read` would return. A file's are read one at a time."""
    split = named_split(path)
    return iter(split.documents()) if split else stream(path, format, role)


@contextmanager
def open_input(path: PathLike, format: str | None = None, role: Role = "key") -> Iterator[Datasets]:
    """Give the documents of each dataset, which can be read once. A corpus's split is one dataset."""
    if split := named_split(path):
        yield {split.name: split.documents()}
    else:
        with open_datasets(path, format, role) as datasets:
            yield datasets


class Key:
    """A key that is read once, to be paired with any number of responses.

    Args:
        path: A file, a folder or CORPUS:SPLIT.
        format: The format of its files, if it should not be recognised from their content.
        **options: The user's scoring options, such as `singletons`.

    Attributes:
        documents: The key's documents. Their ids are distinct, and are those that `Scores.documents` has.
        protocol: The rules to score by: those of the corpus or the key's format, changed by the options.
        split: The corpus's split, if the key was named as one.
    """

    def __init__(self, path: PathLike, format: str | None = None, **options: Unpack[Options]) -> None:
        self.split = named_split(path)
        self._datasets = by_dataset(stream_input(path, format))
        # Pairing gives an id to each document that has none.
        named = [document for document, _ in pair_datasets(self._datasets, dict.fromkeys(self._datasets, ()))]
        check_has_mentions(any(chain.from_iterable(document.entities for document in named)), path)
        ids = distinct_ids([document.id for document in named], [document.dataset for document in named])
        self._by_place = {
            (document.dataset, document.id): document if document.id == id else replace(document, id=id)
            for document, id in zip(named, ids, strict=True)
        }
        self.documents = list(self._by_place.values())
        if self.split:
            self.protocol = self.split.protocol(**options)
        else:
            self.protocol = choose_protocol(default_protocol(named[0]), **options)

    def paired(self, response: PathLike, format: str | None = None) -> Iterator[DocumentPair]:
        """Yield each of `documents` with the response's, placed on its words, or with None if it has none."""
        with open_input(response, format, "response") as answers:
            for wanted, given in pair_datasets(self._datasets, answers, repair=self.protocol.repair):
                yield self._by_place[wanted.dataset, wanted.id], given
