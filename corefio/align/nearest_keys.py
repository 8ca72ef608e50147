"""Finding the key that a careless copy was made from, when no id says which it is."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from corefio.align.anchors import phrases
from corefio.align.spelling import plain_words

_LEAST_SHARE = 0.1  # One miscopied word spoils several phrases, so a copy may keep few of them.
_MOST_HOLDERS = 50  # A phrase that more keys have says little, and would make the search slow.
_NEARLY = 0.7  # A key with this share of the best key's phrases is as good, as with texts from a template.


class NearestKeys:
    """An index of the keys' phrases. Each key is known by its number."""

    def __init__(self, keys: Mapping[int, Sequence[str]]) -> None:
        self._holders: defaultdict[str, list[int]] = defaultdict(list)
        self._sizes: dict[int, int] = {}
        for number, words in keys.items():
            distinct = set(phrases(plain_words(words)))
            self._sizes[number] = len(distinct)
            for phrase in distinct:
                self._holders[phrase].append(number)

    def of(self, words: Sequence[str], expected: int | None) -> Iterator[int]:
        """Yield the keys that the words may be a copy of: the expected one if it is, then the nearest."""
        distinct = set(phrases(plain_words(words)))
        shared = Counter[int]()
        for phrase in distinct:
            holders = self._holders.get(phrase, ())
            if len(holders) <= _MOST_HOLDERS:
                shared.update(holders)
        most = max(shared.values(), default=0)
        for number in sorted(shared, key=lambda number: (number != expected, -shared[number], number)):
            if shared[number] >= max(_NEARLY * most, _LEAST_SHARE * min(len(distinct), self._sizes[number])):
                yield number
