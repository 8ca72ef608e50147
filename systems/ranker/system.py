"""The ranker as a system: shortlist each mention's candidates, draft entities, and rank again."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from corefio import InputError
from corefio.document import Span
from harness.scorers.arrays import Floats, Ints
from harness.systems.base import Resolution, TrainingDocument, TrainingSet
from harness.systems.detector.features import matrix
from harness.systems.learning.boosting import BoostedTrees, Vocabulary
from harness.systems.learning.mention_table import encode
from harness.systems.learning.pairs import Flags, Pairs
from harness.systems.ranker import softmax
from harness.systems.ranker.candidates import candidate_pairs
from harness.systems.ranker.choices import new_candel
from harness.systems.ranker.decoding import DECODERS, Decoder
from harness.systems.ranker.excerpts import excerpts
from harness.systems.ranker.features import Columns, Features, vocabularies_of
from harness.systems.ranker.lexical import TEMPLATES, Lexicon
from harness.systems.ranker.mentions import Mentions, count_earlier
from harness.systems.ranker.softmax import Examples
from harness.systems.ranker.stages import Stages, blocks, fit_stages, stage_columns
from harness.systems.settings import check_settings
from harness.systems.view import View

_BOOSTING: dict[str, Any] = {"learning_rate": 0.15, "num_leaves": 36, "feature_fraction": 0.3}


@dataclass(kw_only=True)
class Ranker:
    """The fields are the settings, which docs/ranker.md explains."""

    shortlist: int = 12
    rounds: int = 200
    odds: float = 0.8
    decoder: Decoder = "entity"
    tree_resolvers: bool = True

    def __post_init__(self) -> None:
        check_settings(self)

    def fit(self, documents: TrainingSet) -> None:
        tables = [Mentions(document.view) for document in documents]
        gold = list(map(_entities, tables, map(_owners, documents)))
        if not any(count_earlier(entities).any() for entities in gold):
            raise InputError("no two mentions of the training documents corefer", "train on annotated chains")
        self._vocabularies = vocabularies_of(tables)
        features = [Features(table, self._vocabularies) for table in tables]
        self._stages, unseen = fit_stages(documents, features, gold, self.shortlist, self.tree_resolvers)
        nouns, pronouns = [], []
        for each, entities, stages in zip(features, gold, unseen, strict=True):
            examples, is_pronoun = self._examples(each, entities, stages), each.mentions.is_pronoun
            nouns.append(examples.of_anaphors(~is_pronoun))
            pronouns.append(examples.of_anaphors(is_pronoun))
            for view, owners in excerpts(each.mentions, entities.tolist()):
                table = Mentions(view)
                examples = self._examples(
                    Features(table, self._vocabularies), _entities(table, owners), stages
                )
                pronouns.append(examples.of_anaphors(table.is_he_or_she))
        self._nouns = softmax.fit(softmax.or_else(nouns, pronouns), rounds=self.rounds, **_BOOSTING)
        self._pronouns = softmax.fit(softmax.or_else(pronouns, nouns), rounds=self.rounds, **_BOOSTING)

    def resolve(self, view: View) -> Resolution:
        mentions = Mentions(view)
        entities = DECODERS[self.decoder](mentions, *self.rank(mentions), self.odds)
        return Resolution(entities=mentions.clusters(entities))

    def rank(self, mentions: Mentions) -> tuple[Pairs, Floats]:
        """The shortlisted pairs, and the probability that each holds its anaphor's antecedent."""
        features = Features(mentions, self._vocabularies)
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
        return {
            "features": _feature_names(),
            "vocabularies": {name: vocabulary.values for name, vocabulary in self._vocabularies.items()},
            "stages": self._stages.state(),
            "nouns": self._nouns.state(),
            "pronouns": self._pronouns.state(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        if state["features"] != _feature_names():
            raise ValueError("the ranker was trained on other features")
        self._vocabularies = {name: Vocabulary(values) for name, values in state["vocabularies"].items()}
        self._stages = Stages.restore(state["stages"])
        self._nouns, self._pronouns = (
            BoostedTrees.restore(state["nouns"]),
            BoostedTrees.restore(state["pronouns"]),
        )

    def _examples(self, features: Features, entities: Ints, stages: Stages) -> Examples:
        pairs, staged = stages.prepare(features, self.shortlist)
        return Examples.of(features.full(pairs) | staged, pairs, entities)

    def _margins(self, columns: Columns, is_pronoun: Flags) -> Floats:
        rows, margins = matrix(columns), np.empty(len(is_pronoun))
        margins[is_pronoun] = self._pronouns.margins(rows[is_pronoun])
        margins[~is_pronoun] = self._nouns.margins(rows[~is_pronoun])
        return margins


def _feature_names() -> list[str]:
    mentions = Mentions(View(id=""))
    features, pairs = Features(mentions, vocabularies_of([mentions])), candidate_pairs(mentions)
    staged = stage_columns(mentions, pairs, np.zeros(0), Lexicon([], []), new_candel())
    return [*features.full(pairs), *staged, *TEMPLATES]


def _owners(document: TrainingDocument) -> dict[Span, int]:
    return {
        mention.span: number
        for number, entity in enumerate(document.entities)
        for mention in entity
        if not mention.zero
    }


def _entities(mentions: Mentions, owners: Mapping[Span, int]) -> Ints:
    return encode(owners.get(row.mention.span, row.mention.span) for row in mentions.attributes)[0]
