"""Training instances: distinct paths, each with how often it was positive and how often negative."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from harness.systems.pronouns.candel.index import PathIndex
from harness.systems.pronouns.paths import ParsePath


class CountedPath(NamedTuple):
    path: ParsePath
    times: int
    bit: int
    """This path among those that `Examples.matched_by` returns."""


class TrainingPaths:
    def __init__(self, instances: Iterable[tuple[ParsePath, bool]]) -> None:
        counts = Counter(instances)
        # Ordered by notation, so that the order of the documents does not change what is learned.
        self.paths = sorted({path for path, _ in counts}, key=str)
        self._index = PathIndex(self.paths, hypotheses=False)
        self.positives, self.negatives = (self._ranked(counts, outcome) for outcome in (True, False))
        self._positive_digits, self._negative_digits = _digits(self.positives), _digits(self.negatives)

    def _ranked(self, counts: Counter[tuple[ParsePath, bool]], outcome: bool) -> list[CountedPath]:
        """The most frequent first."""
        found = (
            CountedPath(path, times, 1 << number)
            for number, path in enumerate(self.paths)
            if (times := counts[path, outcome])
        )
        return sorted(found, key=lambda example: -example.times)

    def matched_by(self, hypothesis: ParsePath) -> int:
        return self._index.find(hypothesis)

    def count(self, matched: int) -> tuple[int, int]:
        """The positive and the negative instances of a set of paths."""
        return _total(matched, self._positive_digits), _total(matched, self._negative_digits)


def _digits(examples: list[CountedPath]) -> list[int]:
    """For each binary digit, the paths whose count has it set. A total then takes a few ANDs."""
    places = examples[0].times.bit_length() if examples else 0
    return [sum(example.bit for example in examples if example.times >> place & 1) for place in range(places)]


def _total(matched: int, digits: list[int]) -> int:
    return sum([(matched & paths).bit_count() << place for place, paths in enumerate(digits)])
