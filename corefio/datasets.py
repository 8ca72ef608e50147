"""Datasets, and pairing a key with a response dataset by dataset.

A dataset is one file of a key's folder, such as one language of a shared task. A document's id need be unique
only within its dataset. A response's files are matched to the datasets by their names, and then
`corefio.align.documents` pairs the documents of each. Names are only a first guess: a document that is left
over may still answer a key of any other dataset.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, combinations, islice
from pathlib import PurePath

from corefio.align.documents import DocumentPair, pair_documents
from corefio.document import Document
from corefio.files.source import stem_of

Datasets = Mapping[str, Iterable[Document]]
"""The documents of each dataset, by its name, or of each file of a response, by its path."""


def by_dataset(documents: Iterable[Document]) -> dict[str, list[Document]]:
    """Group documents by their dataset, in the order in which they come."""
    datasets: dict[str, list[Document]] = {}
    for document in documents:
        datasets.setdefault(document.dataset, []).append(document)
    return datasets


def by_file(documents: Iterable[Document]) -> dict[str, list[Document]]:
    """Group a response's documents by their file or, if they were built in memory, by their dataset."""
    files: dict[str, list[Document]] = {}
    for document in documents:
        files.setdefault(document.origin.file or document.dataset, []).append(document)
    return files


def distinct_ids(ids: Sequence[str], datasets: Sequence[str]) -> list[str]:
    """Return the documents' ids, with the dataset's name before each one that several datasets use.

    >>> distinct_ids(["a", "b", "a"], ["en", "en", "fr"])
    ['en/a', 'b', 'fr/a']
    """
    uses = Counter(id for id, _ in set(zip(ids, datasets, strict=True)))
    return [f"{dataset}/{id}" if uses[id] > 1 else id for id, dataset in zip(ids, datasets, strict=True)]


def pair_datasets(key: Datasets, response: Datasets, *, repair: bool = False) -> Iterator[DocumentPair]:
    """Yield each document of the key once, with its response, or with None if it has none.

    Only the documents that are not paired within their own dataset are held in memory.
    """
    pair = partial(pair_documents, repair=repair)
    if len(key) == 1:
        yield from pair(chain(*key.values()), chain.from_iterable(response.values()))
        return
    files = _files_by_dataset(key, response)
    unmatched = chain.from_iterable(response[name] for name in files.pop(None, []))
    if not files:
        # A response that cannot be read is reported first, since it would explain all else.
        unmatched = chain(list(islice(unmatched, 1)), unmatched)
        yield from pair(_without_shared_ids(chain.from_iterable(key.values())), unmatched)
        return

    unanswered: list[Document] = []
    strays: list[Document] = []
    answered_ids: set[str] = set()
    keys_before = 0
    for dataset, keys in key.items():
        answers = chain.from_iterable(response[name] for name in files.get(dataset, []))
        for wanted, given in pair(keys, answers, strays=strays, keys_before=keys_before):
            keys_before += 1
            if given is None:
                unanswered.append(wanted)
            else:
                answered_ids.add(wanted.id)
                yield wanted, given
    strays += unmatched
    answered_ids -= {wanted.id for wanted in unanswered}
    for stray in strays:
        if stray.id in answered_ids:
            fix = "give the files of one run; to compare several, use `harness compare`"
            raise stray.error("the response answers this document twice", fix)
    if strays:
        yield from pair(_without_shared_ids(unanswered), strays)
    else:
        yield from ((wanted, None) for wanted in unanswered)


def _without_shared_ids(keys: Iterable[Document]) -> Iterator[Document]:
    """Pass on keys that are paired all together, where an id that two datasets use would be ambiguous."""
    datasets: dict[str, str] = {}
    for key in keys:
        other = datasets.setdefault(key.id, key.dataset)
        if key.id and other != key.dataset:
            raise key.error(
                f"the datasets {other} and {key.dataset} both have this id, "
                "and the response has documents that are in no dataset's file",
                "give a folder with a file for each dataset, named as the key's is",
            )
        yield key


def _files_by_dataset(datasets: Collection[str], files: Iterable[str]) -> dict[str | None, list[str]]:
    """Return the files that are named after each dataset, and under None those that are named after none.

    The dataset `es_ancora-corefud-dev` takes `es_ancora-corefud-dev.pred`, `ES-AnCora` and `es_ancora/out`.
    """
    known_as: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
    for dataset in datasets:
        treebank = re.split(r"[-./]", dataset)[0]
        for name in dataset, treebank:
            known_as[_words(name)].add(dataset)
    matched: defaultdict[str | None, list[str]] = defaultdict(list)
    for file in files:
        named = (name if name in datasets else _named_in(name, known_as) for name in _endings(file))
        matched[next(filter(None, named), None)].append(file)
    return dict(matched)


def _endings(file: str) -> Iterator[str]:
    """Yield a file's name without its extension, and then with one more of its folders each time."""
    ending = stem_of(file)
    yield ending
    for folder in reversed(PurePath(file).parent.parts):
        ending = f"{folder}/{ending}"
        yield ending


def _named_in(file: str, known_as: Mapping[tuple[str, ...], set[str]]) -> str | None:
    """Return the dataset with the longest name that is a part of the file's, if there is just one."""
    words = _words(file)
    parts = [words[start:stop] for start, stop in combinations(range(len(words) + 1), 2)]
    names = [part for part in parts if part in known_as]
    longest = max(map(len, names), default=0)
    meant = [known_as[name] for name in names if len(name) == longest]
    if meant and len(meant[0]) == 1 and all(datasets == meant[0] for datasets in meant):
        return min(meant[0])
    return None


def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", name.casefold()))
