"""Entity types, by a linear model: they depend on thousands of words, which trees handle badly."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from corefio.document import Span
from harness.systems.detector.features import DetectorFeatures
from harness.systems.learning.boosting import Vocabulary


def clues(features: DetectorFeatures, head: int, span: Span) -> list[str]:
    """The first clue is the head's lemma."""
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
    def __init__(self, types: Sequence[str], clues: Sequence[str], weights: Any) -> None:
        """`weights` has a row for unknown clues, then one for each clue, and a column for each type."""
        self._types, self._clues = list(types), Vocabulary(clues)
        self._weights = np.array(weights, np.float64).reshape(len(clues) + 1, len(types))

    @classmethod
    def fit(cls, examples: Sequence[list[str]], labels: Sequence[str]) -> "TypeModel":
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
        """For the mentions of one text, in which a word tends to keep its sense."""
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
        weights = self._weights.astype(np.int64).ravel().tolist()
        return {"types": self._types, "clues": self._clues.values, "weights": weights}


def _counts(examples: Sequence[list[str]], vocabulary: Vocabulary) -> csr_array:
    columns = vocabulary.codes(chain.from_iterable(examples)).astype(np.int32)
    rows = np.repeat(np.arange(len(examples), dtype=np.int32), list(map(len, examples)))
    return csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(examples), len(vocabulary.values) + 1))
