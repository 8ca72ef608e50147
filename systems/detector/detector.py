"""The mention detector, which works on dependency trees in three steps.

Boosted trees choose the words that head a mention. Other boosted trees choose which of each head's children
belong to the mention, which gives its span. A linear model then names its entity type.
"""

from collections.abc import Sequence
from itertools import chain, islice
from typing import Any

import numpy as np
from scipy.special import expit

from corefio import Document, InputError, Mention, Text
from corefio.document import Span
from harness.systems.detector.candidates import Forest
from harness.systems.detector.entity_types import TypeModel, clues
from harness.systems.detector.features import (
    MINIMUM_COUNTS,
    DetectorFeatures,
    categorical,
)
from harness.systems.learning.boosting import BoostedTrees, FeatureColumns, Vocabulary, matrix
from harness.systems.linguistics.word_labels import require_dependencies, word_labels
from harness.systems.view import text_order

THRESHOLD = 0.35
"""A candidate is kept above this probability. It is low, as a resolver can leave a false mention unlinked."""
THRESHOLD_WITHOUT_SINGLETONS = 0.1
"""A corpus that marks no singletons teaches which mentions corefer, and that is the resolver's to decide."""
_BOOSTING: dict[str, Any] = {
    "learning_rate": 0.15,
    "num_leaves": 40,
    "min_data_in_leaf": 10,
    "min_data_per_group": 10,
    "cat_smooth": 20,
    "lambda_l2": 5,
    "feature_fraction": 0.5,
}


class Detector:
    """Finds the mentions of a parsed text, once it has been fitted or restored."""

    def fit(self, documents: Sequence[Document]) -> None:
        """Train on the gold mentions of parsed documents."""
        forests = [_forest(document) for document in documents]
        labels = [word_labels(document) for document in documents]
        self._vocabularies = {
            name: Vocabulary.of(chain.from_iterable(each[name] for each in labels), minimum)
            for name, minimum in MINIMUM_COUNTS.items()
        }
        heads, is_mention, children, is_inside, typed, types = [], [], [], [], [], []
        for document, forest in zip(documents, forests, strict=True):
            features, gold = (
                DetectorFeatures(forest, self._vocabularies),
                forest.by_candidate(document.mentions),
            )
            heads.append(features.of_candidates(forest.candidates))
            is_mention += [candidate in gold for candidate in forest.candidates]
            children.append(features.of_children(list(gold)))
            for (head, _), mention in gold.items():
                is_inside += [mention.start <= child <= mention.end for child in forest.children[head]]
                if mention.type:
                    typed.append(clues(features, head, mention.span))
                    types.append(mention.type)
        if not (any(is_mention) and is_inside):
            cause = "the training documents have too few mentions to train the mention detector"
            raise InputError(cause, "train on more annotated text")
        self._heads = _fit(heads, is_mention, rounds=120)
        self._children = _fit(children, is_inside, rounds=60)
        self._types = TypeModel.fit(typed, types)
        self._threshold = threshold_for(documents)

    def detect(self, text: Text) -> list[Mention]:
        """Return the text's mentions in text order. They have types if the training mentions did."""
        forest = _forest(text)
        features = DetectorFeatures(forest, self._vocabularies)
        scores = self._heads.margins(matrix(features.of_candidates(forest.candidates)))
        chosen = [forest.candidates[place] for place in np.flatnonzero(expit(scores) > self._threshold)]
        margins = iter(self._children.margins(matrix(features.of_children(chosen))).tolist())
        heads: dict[Span, int] = {}
        for head, _ in chosen:
            child_margins = list(islice(margins, len(forest.children[head])))
            heads.setdefault(forest.best_span(head, child_margins), head)
        spans = sorted(heads, key=lambda span: text_order(Mention(*span)))
        types = self._types.predict([clues(features, heads[span], span) for span in spans])
        return [Mention(*span, kind) for span, kind in zip(spans, types, strict=True)]

    def state(self) -> dict[str, Any]:
        """Return all that training learned, as JSON-like data."""
        return {
            "features": self._feature_names(),
            "vocabularies": {name: vocabulary.values for name, vocabulary in self._vocabularies.items()},
            "threshold": self._threshold,
            "heads": self._heads.state(),
            "children": self._children.state(),
            "types": self._types.state(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        """Take up a saved state, or raise ValueError if it was trained on other features."""
        self._vocabularies = {name: Vocabulary(values) for name, values in state["vocabularies"].items()}
        if state["features"] != self._feature_names():
            raise ValueError("the detector was trained on other features")
        self._threshold = float(state["threshold"])
        self._heads = BoostedTrees.restore(state["heads"])
        self._children = BoostedTrees.restore(state["children"])
        self._types = TypeModel(**state["types"])

    def _feature_names(self) -> list[str]:
        features = DetectorFeatures(Forest(Text(id="")), self._vocabularies)
        return [*features.of_candidates([]), *features.of_children([])]


def threshold_for(documents: Sequence[Document]) -> float:
    """Return the probability above which to keep a candidate, after training on these documents."""
    sizes = [len(entity) for document in documents for entity in document.entities]
    marks_singletons = sizes.count(1) > len(sizes) / 10
    return THRESHOLD if marks_singletons else THRESHOLD_WITHOUT_SINGLETONS


def _forest(text: Text) -> Forest:
    require_dependencies(text, "the mention detector")
    return Forest(text)


def _fit(tables: list[FeatureColumns], labels: list[bool], rounds: int) -> BoostedTrees:
    rows = np.concatenate([matrix(table) for table in tables])
    return BoostedTrees.fit(rows, labels, rounds=rounds, categorical=categorical(tables[0]), **_BOOSTING)
