"""The ranker as a system, which chooses each mention's antecedent with gradient-boosted trees.

Early stages shortlist each mention's candidates and draft the entities. Two final models, one for pronouns
and one for nouns, then rank the shortlist, and a decoder turns their probabilities into entities.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from harness.scorers.arrays import Bools, Floats, Ints
from harness.systems.base import Resolution, TrainingSet, check_settings
from harness.systems.learning.boosting import BoostedTrees, FeatureColumns, Vocabulary, matrix
from harness.systems.learning.pairs import Pairs
from harness.systems.ranker import softmax
from harness.systems.ranker.candidates import candidate_pairs
from harness.systems.ranker.choices import new_candel
from harness.systems.ranker.decoding import DECODERS, Decoder
from harness.systems.ranker.excerpts import excerpts
from harness.systems.ranker.features import RankerFeatures, vocabularies_of
from harness.systems.ranker.labels import entity_codes, gold_entities
from harness.systems.ranker.lexical import TEMPLATES, LexicalModel
from harness.systems.ranker.mentions import RankerMentions
from harness.systems.ranker.softmax import RankingExamples
from harness.systems.ranker.stages import Stages, blocks, fit_stages, stage_columns
from harness.systems.view import View

_BOOSTING: dict[str, Any] = {"learning_rate": 0.15, "num_leaves": 36, "feature_fraction": 0.3}


@dataclass(kw_only=True)
class Ranker:
    """The mention ranker. The fields are its settings, which docs/ranker.md explains."""

    shortlist: int = 12
    rounds: int = 200
    odds: float = 0.8
    decoder: Decoder = "entity"
    tree_resolvers: bool = True

    def __post_init__(self) -> None:
        check_settings(self)

    def fit(self, documents: TrainingSet) -> None:
        """Train the early stages, and then the final models on what stages that never saw a document say."""
        tables = [RankerMentions(document.view) for document in documents]
        gold = gold_entities(tables, documents)
        self._vocabularies = vocabularies_of(tables)
        features = [RankerFeatures(table, self._vocabularies) for table in tables]
        self._stages, unseen = fit_stages(documents, features, gold, self.shortlist, self.tree_resolvers)
        nouns, pronouns = [], []
        for each, entities, stages in zip(features, gold, unseen, strict=True):
            examples, is_pronoun = self._examples(each, entities, stages), each.mentions.is_pronoun
            nouns.append(examples.of_anaphors(~is_pronoun))
            pronouns.append(examples.of_anaphors(is_pronoun))
            for view, owners in excerpts(each.mentions, entities.tolist()):
                table = RankerMentions(view)
                examples = self._examples(
                    RankerFeatures(table, self._vocabularies), entity_codes(table, owners), stages
                )
                pronouns.append(examples.of_anaphors(table.is_he_or_she))
        self._nouns = softmax.fit(softmax.or_else(nouns, pronouns), rounds=self.rounds, **_BOOSTING)
        self._pronouns = softmax.fit(softmax.or_else(pronouns, nouns), rounds=self.rounds, **_BOOSTING)

    def resolve(self, view: View) -> Resolution:
        """Return the document's entities."""
        mentions = RankerMentions(view)
        entities = DECODERS[self.decoder](mentions, *self.rank(mentions), self.odds)
        return Resolution(entities=mentions.clusters(entities))

    def rank(self, mentions: RankerMentions) -> tuple[Pairs, Floats]:
        """Return the shortlisted pairs, and the probability that each holds its anaphor's antecedent."""
        features = RankerFeatures(mentions, self._vocabularies)
        pairs, staged = self._stages.prepare(features, self.shortlist)
        margins = [
            self._margins(
                features.full(pairs[block]) | {name: column[block] for name, column in staged.items()},
                mentions.is_pronoun[pairs.anaphors[block]],
            )
            for block in blocks(len(pairs))
        ]
        return pairs, softmax.probabilities(np.concatenate(margins), pairs.anaphors)

    def state(self) -> dict[str, Any]:
        """Return all that training learned, as JSON-like data."""
        return {
            "features": _feature_names(),
            "vocabularies": {name: vocabulary.values for name, vocabulary in self._vocabularies.items()},
            "stages": self._stages.state(),
            "nouns": self._nouns.state(),
            "pronouns": self._pronouns.state(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        """Take up a saved state, or raise ValueError if it was trained on other features."""
        if state["features"] != _feature_names():
            raise ValueError("the ranker was trained on other features")
        self._vocabularies = {name: Vocabulary(values) for name, values in state["vocabularies"].items()}
        self._stages = Stages.restore(state["stages"])
        self._nouns = BoostedTrees.restore(state["nouns"])
        self._pronouns = BoostedTrees.restore(state["pronouns"])

    def _examples(self, features: RankerFeatures, entities: Ints, stages: Stages) -> RankingExamples:
        pairs, staged = stages.prepare(features, self.shortlist)
        return RankingExamples.of(features.full(pairs) | staged, pairs, entities)

    def _margins(self, columns: FeatureColumns, is_pronoun: Bools) -> Floats:
        rows, margins = matrix(columns), np.empty(len(is_pronoun))
        margins[is_pronoun] = self._pronouns.margins(rows[is_pronoun])
        margins[~is_pronoun] = self._nouns.margins(rows[~is_pronoun])
        return margins


def _feature_names() -> list[str]:
    """Return the names of all the features in order, by computing them for an empty document."""
    mentions = RankerMentions(View(id=""))
    features, pairs = RankerFeatures(mentions, vocabularies_of([mentions])), candidate_pairs(mentions)
    staged = stage_columns(mentions, pairs, np.zeros(0), LexicalModel([], []), new_candel())
    return [*features.full(pairs), *staged, *TEMPLATES]
