"""The features from which the mention detector's boosted trees judge heads and their children.

A candidate is a word that may head a mention. One model has a row for each candidate, and the other has a row
for each child of a candidate's head. Saved models depend on the features' names and order.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from harness.scorers.arrays import Ints
from harness.systems.detector.candidates import Candidate, Forest
from harness.systems.learning.boosting import FeatureColumns, Vocabulary
from harness.systems.linguistics.word_labels import word_labels

MINIMUM_COUNTS = {"lemma": 12, "tag": 1, "class": 1, "relation": 1, "shape": 1, "name": 1}
"""For each label of a word, this is how often a value must occur to be told from the others."""
_MARKERS = ("det", "case", "cop", "mark", "amod", "nsubj", "obj")
"""The lemma of the head's first child in each of these relations is a feature."""
_FLAGGED = (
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
"""For these relations, the feature is only whether the head has such a child."""
_STEM_LENGTH = 5


class DetectorFeatures:
    """Computes the features of one text.

    The word -1 stands for no word, and the arrays that it may index end in an extra item for it.
    """

    def __init__(self, forest: Forest, vocabularies: Mapping[str, Vocabulary]) -> None:
        self.forest, self.labels = forest, word_labels(forest.text)
        self._codes = {
            name: np.append(vocabularies[name].codes(values) + 1, 0) for name, values in self.labels.items()
        }
        self._parents = np.array([*forest.parents, -1])
        self._first, self._last = np.array(forest.first, np.int64), np.array(forest.last, np.int64)
        self._first_child = {
            relation: np.full(len(self._parents), -1) for relation in (*_MARKERS, *_FLAGGED, "conj")
        }
        for word in reversed(range(len(forest.parents))):
            relation = forest.relations[word]
            if relation in self._first_child:
                self._first_child[relation][forest.parents[word]] = word

    def of_candidates(self, candidates: Sequence[Candidate]) -> FeatureColumns:
        """Return the features that tell whether each candidate is a mention."""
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
            **self._labels("conjunct", self._first_child["conj"][head], "tag"),
            **self._labels("parent's determiner", self._first_child["det"][parent], "lemma"),
            "parent has copula": self._first_child["cop"][parent] >= 0,
            "parent has clause": np.maximum(self._first_child["ccomp"], self._first_child["csubj"])[parent]
            >= 0,
            "to parent": np.where(parent < 0, 0, parent - head),
            "words before": head - self._first[head],
            "words after": self._last[head] - head,
            **{f"has {relation}": self._first_child[relation][head] >= 0 for relation in _FLAGGED},
            **{name: column[head] for name, column in self._recurrence().items()},
        }
        for relation in _MARKERS:
            columns |= self._labels(relation, self._first_child[relation][head], "lemma")
        return columns

    def of_children(self, candidates: Sequence[Candidate]) -> FeatureColumns:
        """Return the features that tell whether each child of each candidate lies in its mention."""
        rows = [
            (*candidate, child) for candidate in candidates for child in self.forest.children[candidate.head]
        ]
        head, coordinated, child = np.array(rows, np.int64).reshape(-1, 3).T
        first, last = self._first[child], self._last[child]
        copula, conjunct = self._first_child["cop"][head], self._first_child["conj"][head]
        return {
            "coordinated": coordinated,
            **self._labels("head", head, "lemma", "tag", "relation", "name"),
            **self._labels("child", child, "lemma", "tag", "relation", "name"),
            **self._labels("first", first, "lemma", "tag"),
            **self._labels("before", first - 1, "tag"),
            **self._labels("after", last + 1, "tag"),
            **self._labels("determiner", self._first_child["det"][head], "lemma"),
            "offset": child - head,
            "size": last - first,
            "gap": np.maximum(first - head, head - last),
            "from copula": np.where(copula < 0, 99, child - copula),
            "from conjunct": np.where(conjunct < 0, -99, child - conjunct),
            "has subject": self._first_child["nsubj"][child] >= 0,
        }

    def _labels(self, role: str, words: Ints, *names: str) -> FeatureColumns:
        return {f"{role} {name}": self._codes[name][words] for name in names}

    def _recurrence(self) -> FeatureColumns:
        """Return signs that the text takes each word up again, as it does with verbs that are mentions."""
        lemmas, classes = self.labels["lemma"], self.labels["class"]
        nouns = [
            lemma
            for lemma, kind, relation in zip(lemmas, classes, self.forest.relations, strict=True)
            if kind in ("NOUN", "PROPN") and relation != "compound"
        ]
        pairs = [(lemma, lemmas[parent]) for lemma, parent in zip(lemmas, self.forest.parents, strict=True)]
        by_lemma, by_noun, by_pair = Counter(lemmas), Counter(nouns), Counter(pairs)
        by_stem = Counter(noun[:_STEM_LENGTH] for noun in nouns)
        demonstratives = np.flatnonzero(
            [
                lemma in ("this", "that") and kind == "PRON"
                for lemma, kind in zip(lemmas, classes, strict=True)
            ]
        )
        words = np.arange(len(lemmas))
        following = np.append(demonstratives, len(lemmas) + 99)[
            np.searchsorted(demonstratives, self._last, "right")
        ]
        return {
            "repeats": np.array([by_lemma[lemma] for lemma in lemmas], np.int64),
            "repeats as noun": np.array([by_noun[lemma] for lemma in lemmas], np.int64),
            "repeats as stem": np.array([by_stem[lemma[:_STEM_LENGTH]] for lemma in lemmas], np.int64),
            "repeats elsewhere": np.array([by_lemma[pair[0]] - by_pair[pair] for pair in pairs], np.int64),
            "to demonstrative": np.minimum(following - words, 50),
            "from end to demonstrative": np.minimum(following - self._last, 50),
        }


def categorical(columns: FeatureColumns) -> list[int]:
    """Return the places of the categorical columns, whose names end in the name of a word's label."""
    return [place for place, name in enumerate(columns) if name.rpartition(" ")[2] in MINIMUM_COUNTS]
