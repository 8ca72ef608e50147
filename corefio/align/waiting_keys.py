"""The keys that wait for a response, filed so that finding one takes no search through the others."""

from collections import OrderedDict, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from heapq import merge
from itertools import product

from corefio.align.spelling import UNKNOWN_PIECE, alike, folded

Words = tuple[str, ...]

_PLACES_FILED = 16
"""About how many of a text's words it can be found by, where another of its words is unknown."""


class Index:
    """Numbers of keys, in the order of filing, under any labels."""

    def __init__(self) -> None:
        # Unlike a dict, an OrderedDict finds its first item at once after many have been removed.
        self._numbers: defaultdict[Hashable, OrderedDict[int, None]] = defaultdict(OrderedDict)
        self._labels: dict[int, set[Hashable]] = {}

    def add(self, number: int, labels: Iterable[Hashable]) -> None:
        self._labels[number] = set(labels)
        for label in self._labels[number]:
            self._numbers[label][number] = None

    def remove(self, number: int) -> None:
        for label in self._labels.pop(number, ()):
            del self._numbers[label][number]
            if not self._numbers[label]:
                del self._numbers[label]

    def under(self, label: Hashable) -> Iterator[int]:
        return iter(self._numbers.get(label, ()))

    def count(self, label: Hashable) -> int:
        return len(self._numbers.get(label, ()))

    def first(self, labels: Iterable[Hashable]) -> int | None:
        """The lowest number under any of the labels."""
        return min((next(self.under(label)) for label in labels if label in self._numbers), default=None)


class AlikeTexts:
    """Keys' texts, to be found from a copy that has lost case and accents, or has [UNK] for some words.

    Each key belongs to some groups, and a search is limited to the groups that it names.
    """

    def __init__(self) -> None:
        self._index = Index()
        self._texts: dict[int, Words] = {}
        # By length. Filing is costly, so it waits until a text of that length is looked for.
        self._unfiled: defaultdict[int, list[tuple[int, Iterable[Hashable]]]] = defaultdict(list)

    def add(self, number: int, words: Words, groups: Iterable[Hashable]) -> None:
        self._texts[number] = words
        self._unfiled[len(words)].append((number, groups))

    def remove(self, number: int) -> None:
        self._texts.pop(number, None)
        self._index.remove(number)

    def first(self, words: Words, groups: Iterable[Hashable]) -> int | None:
        """The lowest number of a key that is like these words."""
        self._file(len(words))
        labels = _labels(words)
        candidates = []
        for group in groups:
            rarest = min(product(labels, [group]), key=self._index.count)
            candidates += [self._index.under(rarest), self._index.under((_partly_known(words), group))]
        return next((key for key in merge(*candidates) if all(map(alike, self._texts[key], words))), None)

    def _file(self, length: int) -> None:
        for number, groups in self._unfiled.pop(length, ()):
            if (words := self._texts.get(number)) is not None:
                labels = [_partly_known(words)] if _has_unknown(words) else _labels(words)
                self._index.add(number, product(labels, groups))


def _has_unknown(words: Words) -> bool:
    return UNKNOWN_PIECE in " ".join(words)


def _partly_known(words: Words) -> Hashable:
    return len(words), UNKNOWN_PIECE


def _labels(words: Words) -> list[Hashable]:
    """A text's length, some of its known words with their places, and the whole text if all is known."""
    length = len(words)
    places = range(0, length, length // _PLACES_FILED + 1)
    known = [(length, place, folded(words[place])) for place in places if UNKNOWN_PIECE not in words[place]]
    whole = [] if _has_unknown(words) else [(length, hash(tuple(map(folded, words))))]
    return [length, *known, *whole]
