"""Indexes of the key documents that still wait for a response, so that pairing takes linear time.

A key is known here by its number, which is its place among the key documents. Where several keys would do,
the earliest is chosen.
"""

from collections import OrderedDict, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from heapq import merge
from itertools import product

from corefio.align.spelling import UNKNOWN_PIECE, alike, folded

WordSequence = tuple[str, ...]

_PLACES_FILED = 16
"""A text is filed under about this many of its words, so it can be found when others are unknown."""


class Index:
    """The numbers of keys, filed under any number of labels, in the order in which they were added."""

    def __init__(self) -> None:
        # Unlike a dict, an OrderedDict finds its first item at once after many have been removed.
        self._numbers: defaultdict[Hashable, OrderedDict[int, None]] = defaultdict(OrderedDict)
        self._labels: dict[int, set[Hashable]] = {}

    def add(self, number: int, labels: Iterable[Hashable]) -> None:
        """File a key under each of the labels."""
        self._labels[number] = set(labels)
        for label in self._labels[number]:
            self._numbers[label][number] = None

    def remove(self, number: int) -> None:
        """Take a key out from under all its labels, if it was filed."""
        for label in self._labels.pop(number, ()):
            del self._numbers[label][number]
            if not self._numbers[label]:
                del self._numbers[label]

    def under(self, label: Hashable) -> Iterator[int]:
        """Iterate over the keys that are filed under the label."""
        return iter(self._numbers.get(label, ()))

    def count(self, label: Hashable) -> int:
        """Return how many keys are filed under the label."""
        return len(self._numbers.get(label, ()))

    def first(self, labels: Iterable[Hashable]) -> int | None:
        """Return the earliest key under any of the labels, or None if there is none."""
        return min((next(self.under(label)) for label in labels if label in self._numbers), default=None)


class AlikeTexts:
    """An index that finds a key from a copy of its text that lost case and accents, or has [UNK] words.

    Each key belongs to some groups, and a search is limited to the groups that it names.
    """

    def __init__(self) -> None:
        self._index = Index()
        self._texts: dict[int, WordSequence] = {}
        # Filing is costly, so the keys of each length wait here until a text of that length is looked for.
        self._unfiled: defaultdict[int, list[tuple[int, Iterable[Hashable]]]] = defaultdict(list)

    def add(self, number: int, words: WordSequence, groups: Iterable[Hashable]) -> None:
        """Add a key with its words and its groups."""
        self._texts[number] = words
        self._unfiled[len(words)].append((number, groups))

    def remove(self, number: int) -> None:
        """Take a key out, if it was added."""
        self._texts.pop(number, None)
        self._index.remove(number)

    def first(self, words: WordSequence, groups: Iterable[Hashable]) -> int | None:
        """Return the earliest key in any of the groups whose words are like these, or None."""
        self._file(len(words))
        labels = _labels(words)
        candidates = []
        for group in groups:
            # A like text has all of these labels, so only the keys under the rarest need comparing.
            rarest = min(product(labels, [group]), key=self._index.count)
            candidates += [self._index.under(rarest), self._index.under((_partly_known(words), group))]
        for number in merge(*candidates):
            if all(map(alike, self._texts[number], words)):
                return number
        return None

    def _file(self, length: int) -> None:
        for number, groups in self._unfiled.pop(length, ()):
            if (words := self._texts.get(number)) is not None:
                labels = [_partly_known(words)] if _has_unknown(words) else _labels(words)
                self._index.add(number, product(labels, groups))


def _has_unknown(words: WordSequence) -> bool:
    return UNKNOWN_PIECE in " ".join(words)


def _partly_known(words: WordSequence) -> Hashable:
    """Return the one label of a key that itself has unknown words, and so must always be compared."""
    return len(words), UNKNOWN_PIECE


def _labels(words: WordSequence) -> list[Hashable]:
    """Return a text's labels: its length, some known words with their places, and the whole if known."""
    length = len(words)
    labels: list[Hashable] = [length]
    for place in range(0, length, length // _PLACES_FILED + 1):
        if UNKNOWN_PIECE not in words[place]:
            labels.append((length, place, folded(words[place])))
    if not _has_unknown(words):
        labels.append((length, hash(tuple(map(folded, words)))))
    return labels
