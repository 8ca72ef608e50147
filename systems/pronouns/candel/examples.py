"""CANDEL's training data: the distinct parse paths from pronouns to candidate antecedents, with counts.

An instance of a path is positive if its two ends corefer, and negative otherwise. A hypothesis is a path with
wildcards. A set of training paths is held as an integer that has a bit for each.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from harness.systems.pronouns.candel.index import PathIndex
from harness.systems.pronouns.paths import ParsePath


class CountedPath(NamedTuple):
    """A path, with the number of `times` that it was positive, or else that it was negative."""

    path: ParsePath
    times: int
    bit: int
    """This bit stands for the path in a set of paths."""


class TrainingPaths:
    """The paths of a training set, from pairs of a path and whether its ends corefer."""

    def __init__(self, instances: Iterable[tuple[ParsePath, bool]]) -> None:
        counts = Counter(instances)
        # Ordered by notation, so that the order of the documents does not change what is learned.
        self.paths = sorted({path for path, _ in counts}, key=str)
        self._index = PathIndex(self.paths, hypotheses=False)
        self.positives, self.negatives = (self._ranked(counts, outcome) for outcome in (True, False))
        self._positive_digits, self._negative_digits = _digits(self.positives), _digits(self.negatives)

    def _ranked(self, counts: Counter[tuple[ParsePath, bool]], outcome: bool) -> list[CountedPath]:
        """Return the paths that ever had this outcome, the most frequent first."""
        counted = [
            CountedPath(path, counts[path, outcome], 1 << number) for number, path in enumerate(self.paths)
        ]
        return sorted((example for example in counted if example.times), key=lambda example: -example.times)

    def matched_by(self, hypothesis: ParsePath) -> int:
        """Return the set of the paths that a hypothesis matches."""
        return self._index.find(hypothesis)

    def count(self, matched: int) -> tuple[int, int]:
        """Return the numbers of positive and of negative instances in a set of paths."""
        return _total(matched, self._positive_digits), _total(matched, self._negative_digits)


def _digits(examples: list[CountedPath]) -> list[int]:
    """Return, for each binary digit, the paths whose count has it set. A total then takes a few ANDs."""
    places = examples[0].times.bit_length() if examples else 0
    return [sum(example.bit for example in examples if example.times >> place & 1) for place in range(places)]


def _total(matched: int, digits: list[int]) -> int:
    return sum([(matched & paths).bit_count() << place for place, paths in enumerate(digits)])
