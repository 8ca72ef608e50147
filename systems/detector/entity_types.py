"""The model that gives each detected mention an entity type.

It is linear, because types depend on thousands of words, which trees handle badly. Its features are clues:
strings such as "lemma dog" that describe a mention or its context.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from corefio.document import Span
from harness.systems.detector.features import DetectorFeatures
from harness.systems.learning.boosting import Vocabulary


def clues(features: DetectorFeatures, head: int, span: Span) -> list[str]:
    """Return the clues to the type of the mention with this head and span. The first is the head's lemma."""
    forest, labels = features.forest, features.labels
    lemmas, tag, relation = labels["lemma"], labels["tag"][head], forest.relations[head]
    lemma, parent = lemmas[head], forest.parents[head]
    governor = lemmas[parent] if parent >= 0 else ""
    case = next((lemmas[word] for word in forest.children[head] if forest.relations[word] == "case"), "")
    found = [
        *[f"lemma {lemma}"] * 3,  # it outweighs the context, and one sight of it is enough
        f"word {lemma} {tag}",
        f"tag {tag} {labels['shape'][head]}",
        f"name {labels['name'][head]} {tag}",
        f"role {relation} {case} {labels['class'][head]}",
        f"governor {governor} {relation} {case}",
        f"near {governor}",
        f"start {lemma[:4]}",
        *(f"end {lemma[-size:]} {labels['class'][head]}" for size in (2, 3, 4)),
        f"first {lemmas[span[0]]} {tag}",
        f"after {lemmas[span[1] + 1] if span[1] + 1 < len(lemmas) else ''}",
    ]
    for child in forest.children[head]:
        found += [f"child {forest.relations[child]} {tag}", f"with {forest.relations[child]} {lemmas[child]}"]
        if forest.relations[child] in ("appos", "conj", "flat"):
            found.append(f"lemma {lemmas[child]}")
    if relation in ("appos", "conj"):
        found.append(f"lemma {governor}")
    return found


class TypeModel:
    """A weight for each clue and entity type. The type whose weights add up to the most wins."""

    def __init__(self, types: Sequence[str], clues: Sequence[str], weights: Any) -> None:
        """Take weights with a row for unknown clues, a row for each clue, and a column for each type."""
        self._types, self._clues = list(types), Vocabulary(clues)
        self._weights = np.array(weights, np.float64).reshape(len(clues) + 1, len(types))

    @classmethod
    def fit(cls, examples: Sequence[list[str]], labels: Sequence[str]) -> "TypeModel":
        """Train a linear support vector machine on each mention's clues and its gold type."""
        from sklearn.svm import LinearSVC

        types = sorted(set(labels))
        if len(types) < 2:
            return cls(types, [], [0] * len(types))
        vocabulary = Vocabulary.of(chain.from_iterable(examples), minimum=2)
        learner = LinearSVC(C=0.05, fit_intercept=False, dual=True, tol=0.05, random_state=0)
        weights = learner.fit(_counts(examples, vocabulary), labels).coef_.T
        if len(types) == 2:
            weights = np.hstack([-weights, weights])
        return cls(types, vocabulary.values, (100 * weights).round())

    def predict(self, examples: Sequence[list[str]]) -> Sequence[str | None]:
        """Return a type for each mention of one text, given its clues.

        A word tends to keep its sense within a text, so the mentions with one head lemma pool their scores.
        """
        if not (self._types and examples):
            return [None] * len(examples)
        scores = _counts(examples, self._clues) @ self._weights
        heads = [example[0] for example in examples]
        groups = Vocabulary.of(heads).codes(heads)
        totals = np.zeros((groups.max() + 1, len(self._types)))
        np.add.at(totals, groups, scores)
        scores += 3 * totals[groups] / np.bincount(groups)[groups, None]
        return [self._types[best] for best in scores.argmax(axis=1)]

    def state(self) -> dict[str, Any]:
        """Return the constructor's arguments, as JSON-like data."""
        weights = self._weights.astype(np.int64).ravel().tolist()
        return {"types": self._types, "clues": self._clues.values, "weights": weights}


def _counts(examples: Sequence[list[str]], vocabulary: Vocabulary) -> csr_array:
    """Return how often each example has each clue, with a row for each example."""
    columns = vocabulary.codes(chain.from_iterable(examples)).astype(np.int32)
    rows = np.repeat(np.arange(len(examples), dtype=np.int32), list(map(len, examples)))
    return csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(examples), len(vocabulary.values) + 1))
