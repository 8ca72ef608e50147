"""The ranker as a system: shortlist each mention's candidates, rank them, and link to the best."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from corefio import InputError
from systems.base import Resolution, TrainingDocument, TrainingSet
from systems.boosting import Trees, Vocabulary
from systems.detector.features import matrix
from systems.pairwise.decoders import link_best
from systems.pairwise.mentions import encode
from systems.pairwise.pairs import Ints, Pairs
from systems.ranker import softmax
from systems.ranker.candidates import candidate_pairs
from systems.ranker.features import Features, vocabularies_of
from systems.ranker.mentions import Mentions, count_earlier
from systems.ranker.softmax import Examples
from systems.view import View

_BLOCK = 50_000


@dataclass(kw_only=True)
class Ranker:
    """The fields are the settings, which docs/ranker.md explains."""

    shortlist: int = 8
    rounds: int = 200

    def fit(self, documents: TrainingSet) -> None:
        if not any(len(document.view.mentions) > 1 for document in documents):
            raise InputError("no training document has two mentions", "train on more annotated text")
        tables = [Mentions(document.view) for document in documents]
        self._vocabularies = vocabularies_of(tables)
        features = [Features(table, self._vocabularies) for table in tables]
        gold = list(map(_entities, documents))
        examples = []
        for each, entities in zip(features, gold, strict=True):
            pairs = candidate_pairs(each.mentions)
            examples.append(Examples.of(each.brief(pairs), pairs.anaphors, pairs.agree(entities)))
        self._pruner = softmax.fit(
            examples, rounds=30, learning_rate=0.4, num_leaves=31, feature_fraction=0.6
        )
        examples = []
        for each, entities in zip(features, gold, strict=True):
            pairs = self._shortlisted(each)
            examples.append(Examples.of(each.full(pairs), pairs.anaphors, pairs.agree(entities)))
        self._trees = softmax.fit(
            examples, rounds=self.rounds, learning_rate=0.1, num_leaves=40, feature_fraction=0.3
        )

    def resolve(self, view: View) -> Resolution:
        features = Features(Mentions(view), self._vocabularies)
        pairs = self._shortlisted(features)
        margins = self._trees.margins(matrix(features.full(pairs)))
        entities = link_best(len(features.mentions), pairs, margins + 0.5)
        return Resolution(entities=features.mentions.clusters(entities))

    def state(self) -> dict[str, Any]:
        return {
            "features": self._feature_names(),
            "vocabularies": {name: vocabulary.values for name, vocabulary in self._vocabularies.items()},
            "pruner": self._pruner.state(),
            "trees": self._trees.state(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self._vocabularies = {name: Vocabulary(values) for name, values in state["vocabularies"].items()}
        if state["features"] != self._feature_names():
            raise ValueError("the ranker was trained on other features")
        self._pruner, self._trees = Trees.restore(state["pruner"]), Trees.restore(state["trees"])

    def _feature_names(self) -> list[str]:
        mentions = Mentions(View(id=""))
        return list(Features(mentions, self._vocabularies).full(candidate_pairs(mentions)))

    def _shortlisted(self, features: Features) -> Pairs:
        pairs = candidate_pairs(features.mentions)
        blocks = (pairs[start : start + _BLOCK] for start in range(0, len(pairs) + 1, _BLOCK))
        margins = np.concatenate([self._pruner.margins(matrix(features.brief(block))) for block in blocks])
        order = np.lexsort((-margins, pairs.anaphors))
        return pairs[np.sort(order[count_earlier(pairs.anaphors) < self.shortlist])]


def _entities(document: TrainingDocument) -> Ints:
    owners = {
        mention.span: number
        for number, entity in enumerate(document.entities)
        for mention in entity
        if not mention.zero
    }
    return encode(owners.get(mention.span, mention.span) for mention in document.view.mentions)[0]
