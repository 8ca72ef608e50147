"""Cross-validation of the cost ratio over the training documents (section 5 of Zelenko et al., 2004).

The cost ratio says how many times worse it is to miss a coreferent pair than to accept a wrong one, so it
trades precision for recall. Each document is resolved at every ratio by classifiers that never saw it.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import isnan, nan
from typing import cast

from harness.scorers.arrays import Floats, Ints
from harness.scorers.protocol import ScoringProtocol
from harness.scorers.scorer import Scorer
from harness.scorers.scores import Scores
from harness.systems.base import TrainingDocument
from harness.systems.learning.folds import out_of_fold
from harness.systems.learning.mention_table import MentionTable, table_of
from harness.systems.learning.pairs import Pairs
from harness.systems.pairwise.classifiers import Classifiers, score_pairs
from harness.systems.pairwise.description import RatioScores
from harness.systems.pairwise.examples import PairExamples
from harness.systems.pairwise.learners import PairLearner
from harness.systems.pairwise.space import FeatureSpace

COST_RATIOS: tuple[float, ...] = (1.0, 2.0, 3.0, 4.0, 6.0, 8.0)
UNTUNED_RATIO = 3.0
"""This ratio is used with a single training document, which leaves nothing to hold out."""
FOLDS = 5
PROTOCOL = ScoringProtocol(name="conll2012", singletons="drop", ace_singletons="keep")


def fit_folds(
    examples: PairExamples, learner: PairLearner, documents: int
) -> list[tuple[range, list[Classifiers]]]:
    """Return each fold's documents, with classifiers for every cost ratio that were fitted without them."""
    return out_of_fold(partial(learner.train, examples, COST_RATIOS), documents, FOLDS, parallel=True)


def cross_validate(
    folds: Sequence[tuple[range, list[Classifiers]]],
    space: FeatureSpace,
    documents: Sequence[TrainingDocument],
    candidates: Callable[[MentionTable], Pairs],
    decode: Callable[[int, Pairs, Floats], Ints],
) -> list[RatioScores]:
    """Return the scores at each cost ratio, from counts summed over all the held-out documents."""
    from joblib import Parallel, delayed  # a restored model never needs it

    by_fold = Parallel()(
        delayed(_score_fold)(
            classifiers, space, {index: documents[index] for index in held_out}, candidates, decode
        )
        for held_out, classifiers in folds
    )
    return list(map(_ratio_scores, COST_RATIOS, zip(*by_fold, strict=True)))


def _score_fold(
    classifiers: list[Classifiers],
    space: FeatureSpace,
    documents: dict[int, TrainingDocument],
    candidates: Callable[[MentionTable], Pairs],
    decode: Callable[[int, Pairs, Floats], Ints],
) -> list[Scorer]:
    """Resolve one fold's documents at each cost ratio, and return a scorer for each ratio."""
    scorers = [Scorer(PROTOCOL, metrics=["ace", "muc", "conll"]) for _ in classifiers]
    for index, document in documents.items():
        table = table_of(document.view)
        pairs = candidates(table)
        for scorer, scores in zip(scorers, score_pairs(space, classifiers, table, pairs), strict=True):
            scorer.add(document, table.clusters(decode(len(table), pairs, scores)), id=str(index))
    return scorers


def _ratio_scores(ratio: float, scorers: Sequence[Scorer]) -> RatioScores:
    scores = scorers[0].merge(*scorers[1:]).result(warn=False)
    figures = {name: figure or 0.0 for name, figure in _figures(scores).items()}
    row = cast(RatioScores, {"cost_ratio": ratio, **figures})
    marked = _figures(replace(scores, undefined_as=nan))
    if undefined := [name for name, figure in marked.items() if figure is None or isnan(figure)]:
        row["undefined"] = undefined
    return row


def _figures(scores: Scores) -> dict[str, float | None]:
    return {
        "ace": scores["ace"]["value"],
        "muc_precision": scores["muc"]["precision"],
        "muc_recall": scores["muc"]["recall"],
        "muc_f1": scores["muc"]["f1"],
        "conll_f1": scores["conll"]["f1"],
    }
