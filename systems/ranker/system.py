"""The ranker as a system: shortlist each mention's candidates, draft entities, and rank again in their light."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Any, NamedTuple, TypeVar

import numpy as np

from corefio import InputError
from systems.base import Resolution, TrainingDocument, TrainingSet
from systems.boosting import Trees, Vocabulary
from systems.candel.resolver import Candel
from systems.detector.features import matrix
from systems.pairwise.mentions import encode
from systems.pairwise.pairs import Floats, Ints, Pairs
from systems.ranker import softmax
from systems.ranker.candidates import candidate_pairs
from systems.ranker.choices import choice_columns, new_candel
from systems.ranker.decoding import link_entities
from systems.ranker.entities import entity_columns
from systems.ranker.features import Columns, Features, vocabularies_of
from systems.ranker.lexical import TEMPLATES, Lexicon, lexical_keys
from systems.ranker.mentions import Mentions, count_earlier
from systems.ranker.softmax import Examples, probabilities
from systems.view import View

T = TypeVar("T")

_BLOCK = 50_000
"""Pairs scored at a time, so that a book's rows are never all in memory."""
_LEAST_SHARE = 0.002
"""The probability that keeps a candidate on the shortlist."""
_DRAFT_ODDS = 0.6
_PRUNER: dict[str, Any] = {"rounds": 40, "learning_rate": 0.4, "num_leaves": 31, "feature_fraction": 0.5}
_RANKER: dict[str, Any] = {"learning_rate": 0.15, "num_leaves": 40, "feature_fraction": 0.3}


class Shortlist(NamedTuple):
    features: Features
    pairs: Pairs
    margins: Floats


@dataclass(kw_only=True)
class Ranker:
    """The fields are the settings, which docs/ranker.md explains."""

    shortlist: int = 12
    rounds: int = 200
    odds: float = 0.7

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not (isfinite(value) and value > 0):
                raise InputError(f"the setting {name} is {value}", "give it a number above 0")

    def fit(self, documents: TrainingSet) -> None:
        tables = [Mentions(document.view) for document in documents]
        gold = list(map(_gold_entities, documents, tables))
        if not any(count_earlier(entities).any() for entities in gold):
            raise InputError("no two mentions of the training documents corefer", "train on annotated chains")
        self._vocabularies = vocabularies_of(tables)
        features = [Features(table, self._vocabularies) for table in tables]
        self._pruner = softmax.fit(list(map(_brief_examples, features, gold)), **_PRUNER)
        lists = list(map(self._shortlist, features))
        words = [
            Examples.of(lexical_keys(each.features.mentions, each.pairs), each.pairs, entities, np.int32)
            for each, entities in zip(lists, gold, strict=True)
        ]
        self._lexicon, lexicons = _out_of_fold(
            Lexicon.fit, [(each, shortlist.margins) for each, shortlist in zip(words, lists, strict=True)], 4
        )
        self._candel, candels = _out_of_fold(_fitted_candel, documents, 2)
        examples = [
            Examples.of(
                each.features.full(each.pairs) | _context(each, lexicon, candel), each.pairs, entities
            )
            for each, lexicon, candel, entities in zip(lists, lexicons, candels, gold, strict=True)
        ]
        self._trees = softmax.fit(examples, rounds=self.rounds, **_RANKER)

    def resolve(self, view: View) -> Resolution:
        mentions = Mentions(view)
        pairs, shares = self.rank(mentions)
        return Resolution(entities=mentions.clusters(link_entities(mentions, pairs, shares, self.odds)))

    def rank(self, mentions: Mentions) -> tuple[Pairs, Floats]:
        """The shortlisted pairs, and the probability that each holds its anaphor's antecedent."""
        features, pairs, _ = shortlist = self._shortlist(Features(mentions, self._vocabularies))
        context = _context(shortlist, self._lexicon, self._candel)
        margins = [
            self._trees.margins(
                matrix(
                    features.full(pairs[block]) | {name: column[block] for name, column in context.items()}
                )
            )
            for block in _blocks(pairs)
        ]
        return pairs, probabilities(np.concatenate(margins), pairs.anaphors)

    def state(self) -> dict[str, Any]:
        return {
            "features": _feature_names(),
            "vocabularies": {name: vocabulary.values for name, vocabulary in self._vocabularies.items()},
            "pruner": self._pruner.state(),
            "lexicon": self._lexicon.state(),
            "candel": self._candel.state(),
            "trees": self._trees.state(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        if state["features"] != _feature_names():
            raise ValueError("the ranker was trained on other features")
        self._vocabularies = {name: Vocabulary(values) for name, values in state["vocabularies"].items()}
        self._pruner, self._trees = Trees.restore(state["pruner"]), Trees.restore(state["trees"])
        self._lexicon, self._candel = Lexicon(**state["lexicon"]), new_candel()
        self._candel.restore(state["candel"])

    def _shortlist(self, features: Features) -> Shortlist:
        pairs = candidate_pairs(features.mentions)
        margins = np.concatenate(
            [self._pruner.margins(matrix(features.brief(pairs[block]))) for block in _blocks(pairs)]
        )
        best = np.lexsort((-margins, pairs.anaphors))[count_earlier(pairs.anaphors) < self.shortlist]
        kept = np.sort(best[probabilities(margins, pairs.anaphors)[best] > _LEAST_SHARE])
        return Shortlist(features, pairs[kept], margins[kept])


def _context(shortlist: Shortlist, lexicon: Lexicon, candel: Candel) -> Columns:
    """The columns that come from other models, which in training must not have seen the document."""
    mentions, pairs = shortlist.features.mentions, shortlist.pairs
    lexical = lexicon.columns(lexical_keys(mentions, pairs))
    shares = probabilities(shortlist.margins + lexical["lexical"], pairs.anaphors)
    draft = link_entities(mentions, pairs, shares, _DRAFT_ODDS)
    return lexical | choice_columns(candel, mentions, pairs) | entity_columns(mentions, pairs, draft)


def _feature_names() -> list[str]:
    mentions = Mentions(View(id=""))
    features, pairs = Features(mentions, vocabularies_of([mentions])), candidate_pairs(mentions)
    context = _context(Shortlist(features, pairs, np.zeros(0)), Lexicon([], []), new_candel())
    return [*features.full(pairs), *context, *TEMPLATES]


def _out_of_fold(fit: Callable[[list[Any]], T], items: Sequence[Any], folds: int) -> tuple[T, list[T]]:
    """A model of all the items, and for each item a model of the other folds."""
    models = [
        fit([item for place, item in enumerate(items) if place % folds != fold]) for fold in range(folds)
    ]
    return fit(list(items)), [models[place % folds] for place in range(len(items))]


def _fitted_candel(documents: list[TrainingDocument]) -> Candel:
    candel = new_candel()
    candel.fit(TrainingSet(documents))
    return candel


def _brief_examples(features: Features, entities: Ints) -> Examples:
    pairs = candidate_pairs(features.mentions)
    return Examples.of(features.brief(pairs), pairs, entities)


def _gold_entities(document: TrainingDocument, mentions: Mentions) -> Ints:
    owners = {
        mention.span: number
        for number, entity in enumerate(document.entities)
        for mention in entity
        if not mention.zero
    }
    return encode(owners.get(row.mention.span, row.mention.span) for row in mentions.attributes)[0]


def _blocks(pairs: Pairs) -> Iterator[slice]:
    return (slice(start, start + _BLOCK) for start in range(0, len(pairs) + 1, _BLOCK))
