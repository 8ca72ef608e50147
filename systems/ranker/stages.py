"""The stages that run before the ranker's final ranking.

The pruner is a small model that cuts each mention's candidates down to a shortlist. The lexical model
corrects its scores by the words involved, and a draft of the entities is made from them. The pronoun
resolvers Hobbs and CANDEL add their choices. All of this becomes features for the final ranking.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from harness.scorers.arrays import Floats, Ints
from harness.systems.base import TrainingDocument, TrainingSet
from harness.systems.learning.boosting import BoostedTrees, FeatureColumns, matrix
from harness.systems.learning.folds import out_of_fold, without
from harness.systems.learning.pairs import Pairs
from harness.systems.pronouns.candel.resolver import Candel
from harness.systems.ranker import softmax
from harness.systems.ranker.candidates import candidate_pairs
from harness.systems.ranker.choices import choice_columns, new_candel
from harness.systems.ranker.decoding import link_entities
from harness.systems.ranker.entities import entity_columns
from harness.systems.ranker.features import RankerFeatures
from harness.systems.ranker.lexical import LexicalModel, lexical_keys
from harness.systems.ranker.mentions import RankerMentions, count_earlier
from harness.systems.ranker.softmax import RankingExamples, probabilities

Item = TypeVar("Item")
StageModel = TypeVar("StageModel")

PAIRS_AT_ONCE = 30_000
"""Only this many pairs are scored at a time, so that a book's rows are never all in memory."""
_LEAST_SHARE = 0.002
"""A candidate needs this probability to stay on the shortlist, unless it is the best."""
_DRAFT_ODDS = 0.6
_PRUNER: dict[str, Any] = {"rounds": 40, "learning_rate": 0.4, "num_leaves": 31, "feature_fraction": 0.5}


class Stages(NamedTuple):
    """The trained models of the early stages."""

    pruner: BoostedTrees
    lexicon: LexicalModel
    candel: Candel | None
    """If this is None, Hobbs is left out too."""

    def prepare(self, features: RankerFeatures, size: int) -> tuple[Pairs, FeatureColumns]:
        """Return up to `size` candidates for each mention, and what the stages say of them."""
        pairs, margins = _shortlist(features, self.pruner, size)
        return pairs, stage_columns(features.mentions, pairs, margins, self.lexicon, self.candel)

    def state(self) -> dict[str, Any]:
        """Return the models as JSON-like data."""
        return {name: model and model.state() for name, model in self._asdict().items()}

    @classmethod
    def restore(cls, state: dict[str, Any]) -> "Stages":
        """Return the stages that saved this state."""
        candel = new_candel() if state["candel"] else None
        if candel:
            candel.restore(state["candel"])
        return cls(BoostedTrees.restore(state["pruner"]), LexicalModel(**state["lexicon"]), candel)


def stage_columns(
    mentions: RankerMentions, pairs: Pairs, margins: Floats, lexicon: LexicalModel, candel: Candel | None
) -> FeatureColumns:
    """Return the features that the stages give shortlisted pairs, which have the pruner's `margins`."""
    lexical = lexicon.columns(lexical_keys(mentions, pairs))
    shares = probabilities(margins + lexical["lexical"], pairs.anaphors)
    draft = link_entities(mentions, pairs, shares, _DRAFT_ODDS)
    choices = choice_columns(candel, mentions, pairs) if candel else {}
    return lexical | choices | entity_columns(mentions, pairs, draft)


def fit_stages(
    documents: TrainingSet, features: list[RankerFeatures], gold: list[Ints], size: int, tree_resolvers: bool
) -> tuple[Stages, list[Stages]]:
    """Return stages trained on all the documents, and for each document stages that never saw it.

    The final ranking trains on the latter, so that it does not learn to trust the stages too much.
    """
    pruner, pruners = _fit_pruners(list(map(_brief_examples, features, gold)))
    words = []
    for each, entities, unseen in zip(features, gold, pruners, strict=True):
        pairs, margins = _shortlist(each, unseen, size)
        words.append(
            (RankingExamples.of(lexical_keys(each.mentions, pairs), pairs, entities, np.int32), margins)
        )
    lexicon, lexicons = fit_whole_and_unseen(LexicalModel.fit, words, folds=4)
    candel, candels = fit_whole_and_unseen(
        lambda some: _fit_candel(some) if tree_resolvers else None, documents, folds=2
    )
    return Stages(pruner, lexicon, candel), list(map(Stages, pruners, lexicons, candels))


def fit_whole_and_unseen(
    fit: Callable[[list[Item]], StageModel], items: Sequence[Item], folds: int
) -> tuple[StageModel, list[StageModel]]:
    """Return a model fitted on all the items, and for each item a model that never saw it."""
    fitted = out_of_fold(lambda held_out: fit(without(items, held_out)), len(items), folds)
    unseen = {index: model for held_out, model in fitted for index in held_out}
    return fit(list(items)), [unseen[index] for index in range(len(items))]


def blocks(size: int) -> Iterator[slice]:
    """Yield slices that cover `size` pairs. There is always at least one, even for no pairs."""
    return (slice(start, start + PAIRS_AT_ONCE) for start in range(0, size + 1, PAIRS_AT_ONCE))


def _shortlist(features: RankerFeatures, pruner: BoostedTrees, size: int) -> tuple[Pairs, Floats]:
    """Return each mention's most likely candidates, `size` at most, with their margins."""
    pairs = candidate_pairs(features.mentions)
    margins = np.concatenate(
        [pruner.margins(matrix(features.brief(pairs[block]))) for block in blocks(len(pairs))]
    )
    return most_likely(pairs, margins, size)


def most_likely(pairs: Pairs, margins: Floats, size: int) -> tuple[Pairs, Floats]:
    """Return the pairs that are worth a closer look, `size` at most for each anaphor, with their margins."""
    order, ranks = np.lexsort((-margins, pairs.anaphors)), count_earlier(pairs.anaphors)
    likely = probabilities(margins, pairs.anaphors)[order] > _LEAST_SHARE
    kept = np.sort(order[(ranks == 0) | (likely & (ranks < size))])
    return pairs[kept], margins[kept]


def _brief_examples(features: RankerFeatures, entities: Ints) -> RankingExamples:
    pairs = candidate_pairs(features.mentions)
    return RankingExamples.of(features.brief(pairs), pairs, entities)


def _fit_pruners(examples: list[RankingExamples]) -> tuple[BoostedTrees, list[BoostedTrees]]:
    return fit_whole_and_unseen(
        lambda some: softmax.fit(softmax.or_else(some, examples), **_PRUNER), examples, folds=3
    )


def _fit_candel(documents: list[TrainingDocument]) -> Candel:
    candel = new_candel()
    candel.fit(TrainingSet(documents))
    return candel
