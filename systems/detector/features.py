"""Rows for the boosted trees: one for each candidate, and one for each of its head's children."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from harness.systems.detector.candidates import Candidate, Forest
from harness.systems.learning.boosting import FeatureColumns, Vocabulary
from harness.systems.linguistics.word_labels import word_labels

# How often a value must occur to be told from the others.
MINIMUM_COUNTS = {"lemma": 12, "tag": 1, "class": 1, "relation": 1, "shape": 1, "name": 1}
_MARKERS = ("det", "case", "cop", "mark", "amod", "nsubj", "obj")
_COUNTED = (
    "nmod:poss",
    "nmod",
    "compound",
    "flat",
    "appos",
    "acl:relcl",
    "nummod",
    "ccomp",
    "xcomp",
    "csubj",
)
_STEM = 5


class DetectorFeatures:
    """A column is categorical if its name ends in that of a label. The word -1 stands for none."""

    def __init__(self, forest: Forest, vocabularies: Mapping[str, Vocabulary]) -> None:
        self.forest, self.labels = forest, word_labels(forest.text)
        self._codes = {
            name: np.append(vocabularies[name].codes(values) + 1, 0) for name, values in self.labels.items()
        }
        self._parents = np.array([*forest.parents, -1])
        self._first, self._last = np.array(forest.first, np.int64), np.array(forest.last, np.int64)
        self._child = {
            relation: np.full(len(self._parents), -1) for relation in (*_MARKERS, *_COUNTED, "conj")
        }
        for word in reversed(range(len(forest.parents))):
            if (first_child := self._child.get(forest.relations[word])) is not None:
                first_child[forest.parents[word]] = word

    def of_candidates(self, candidates: Sequence[Candidate]) -> FeatureColumns:
        head, coordinated = np.array(candidates, np.int64).reshape(-1, 2).T
        parent = self._parents[head]
        columns = {
            "coordinated": coordinated,
            **self._labels("head", head, *MINIMUM_COUNTS),
            **self._labels("parent", parent, *MINIMUM_COUNTS),
            **self._labels("grandparent", self._parents[parent], "class"),
            **self._labels("previous", head - 1, "lemma", "tag", "shape"),
            **self._labels("next", head + 1, "lemma", "tag", "shape"),
            **self._labels("second next", np.minimum(head + 2, len(self._first)), "tag"),
            **self._labels("conjunct", self._child["conj"][head], "tag"),
            **self._labels("parent's determiner", self._child["det"][parent], "lemma"),
            "parent has copula": self._child["cop"][parent] >= 0,
            "parent has clause": np.maximum(self._child["ccomp"], self._child["csubj"])[parent] >= 0,
            "to parent": np.where(parent < 0, 0, parent - head),
            "words before": head - self._first[head],
            "words after": self._last[head] - head,
            **{f"has {relation}": self._child[relation][head] >= 0 for relation in _COUNTED},
            **{name: column[head] for name, column in self._recurrence().items()},
        }
        for relation in _MARKERS:
            columns |= self._labels(relation, self._child[relation][head], "lemma")
        return columns

    def of_children(self, candidates: Sequence[Candidate]) -> FeatureColumns:
        rows = [
            (*candidate, child) for candidate in candidates for child in self.forest.children[candidate.head]
        ]
        head, coordinated, child = np.array(rows, np.int64).reshape(-1, 3).T
        first, last, copula, conjunct = (
            self._first[child],
            self._last[child],
            self._child["cop"][head],
            self._child["conj"][head],
        )
        return {
            "coordinated": coordinated,
            **self._labels("head", head, "lemma", "tag", "relation", "name"),
            **self._labels("child", child, "lemma", "tag", "relation", "name"),
            **self._labels("first", first, "lemma", "tag"),
            **self._labels("before", first - 1, "tag"),
            **self._labels("after", last + 1, "tag"),
            **self._labels("determiner", self._child["det"][head], "lemma"),
            "offset": child - head,
            "size": last - first,
            "gap": np.maximum(first - head, head - last),
            "from copula": np.where(copula < 0, 99, child - copula),
            "from conjunct": np.where(conjunct < 0, -99, child - conjunct),
            "has subject": self._child["nsubj"][child] >= 0,
        }

    def _labels(self, role: str, words: NDArray[np.int64], *names: str) -> FeatureColumns:
        return {f"{role} {name}": self._codes[name][words] for name in names}

    def _recurrence(self) -> FeatureColumns:
        """Modifiers and verbs are mentions mostly when the text takes them up again."""
        lemmas, classes = self.labels["lemma"], self.labels["class"]
        nouns = [
            lemma
            for lemma, kind, relation in zip(lemmas, classes, self.forest.relations, strict=True)
            if kind in ("NOUN", "PROPN") and relation != "compound"
        ]
        pairs = [(lemma, lemmas[parent]) for lemma, parent in zip(lemmas, self.forest.parents, strict=True)]
        by_lemma, by_noun, by_pair = Counter(lemmas), Counter(nouns), Counter(pairs)
        by_stem = Counter(noun[:_STEM] for noun in nouns)
        pointers = np.flatnonzero(
            [
                lemma in ("this", "that") and kind == "PRON"
                for lemma, kind in zip(lemmas, classes, strict=True)
            ]
        )
        words = np.arange(len(lemmas))
        following = np.append(pointers, len(lemmas) + 99)[np.searchsorted(pointers, self._last, "right")]
        return {
            "repeats": np.array([by_lemma[lemma] for lemma in lemmas], np.int64),
            "repeats as noun": np.array([by_noun[lemma] for lemma in lemmas], np.int64),
            "repeats as stem": np.array([by_stem[lemma[:_STEM]] for lemma in lemmas], np.int64),
            "repeats elsewhere": np.array([by_lemma[pair[0]] - by_pair[pair] for pair in pairs], np.int64),
            "to demonstrative": np.minimum(following - words, 50),
            "from end to demonstrative": np.minimum(following - self._last, 50),
        }


def categorical(columns: FeatureColumns) -> list[int]:
    return [place for place, name in enumerate(columns) if name.rpartition(" ")[2] in MINIMUM_COUNTS]
