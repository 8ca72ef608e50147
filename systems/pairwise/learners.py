"""Logistic regression and the voted perceptron, as in section 3.4 of Zelenko et al. (2004).

Each learns to tell coreferent pairs of mentions, the positive examples, from other pairs. A cost ratio of C
makes an error on a positive example cost C times an error on a negative one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from threading import Lock
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack

from harness.scorers.arrays import Bools, Floats
from harness.systems.pairwise.classifiers import Classifiers, Linear, Voted
from harness.systems.pairwise.examples import SEED, ClassifierExamples, PairExamples
from harness.systems.pairwise.voting import Voters

# liblinear has one random generator a process, so two threads would disturb each other's shuffles.
_LIBLINEAR = Lock()


@dataclass(frozen=True)
class LogisticRegression:
    """The learner of log-odds. The larger `inverse_penalty` is, the less its weights are regularized."""

    inverse_penalty: float

    def train(
        self, examples: PairExamples, ratios: Sequence[float], held_out: Sequence[int] = ()
    ) -> list[Classifiers]:
        """Return classifiers for each cost ratio, trained without the `held_out` documents.

        One fit serves all ratios, since the cheapest decision under C is that of the log-odds plus log C.
        That is added to the first weight of each classifier, which belongs to its constant feature.
        """
        blocks = [self._fit(sample.without(held_out)) for sample in examples.samples]
        return [
            Linear.of([np.append(block[0] + log(ratio), block[1:]) for block in blocks]) for ratio in ratios
        ]

    def pair_weights(self, scores: Floats) -> Floats:
        """Return the scores as they are, for weighted correlation clustering (equation 4)."""
        return scores

    def _fit(self, sample: ClassifierExamples) -> Floats:
        from sklearn import linear_model  # a restored model never needs it

        model = linear_model.LogisticRegression(
            C=self.inverse_penalty,
            solver="liblinear",
            dual=True,
            tol=0.1,
            max_iter=1000,
            fit_intercept=False,
            random_state=SEED,
        )
        with _LIBLINEAR:
            return _fitted_weights(model, *_with_both_labels(sample))


@dataclass(frozen=True)
class VotedPerceptron:
    """The perceptron that keeps every weight vector that it passes through in training."""

    epochs: int
    vote: bool
    """If this is set, the weight vectors vote. Otherwise their average stands in for the vote."""

    def train(
        self, examples: PairExamples, ratios: Sequence[float], held_out: Sequence[int] = ()
    ) -> list[Classifiers]:
        """Return classifiers for each cost ratio, trained without the `held_out` documents."""
        samples = [sample.without(held_out) for sample in examples.samples]
        if self.vote:
            return [Voted(self._voters(samples, ratio), examples.space.blocks()) for ratio in ratios]
        padded = [_with_both_labels(sample) for sample in samples]
        return [Linear.of([self._average(*sample, ratio) for sample in padded]) for ratio in ratios]

    def pair_weights(self, scores: Floats) -> Floats:
        """Return the scores' signs, for unweighted correlation clustering (equation 3)."""
        return np.sign(scores)

    def _voters(self, samples: Sequence[ClassifierExamples], ratio: float) -> list[Voters]:
        return [Voters.train(sample.matrix, sample.labels, ratio, self.epochs) for sample in samples]

    def _average(self, matrix: csr_array, labels: Bools, ratio: float) -> Floats:
        from sklearn import linear_model

        model = linear_model.SGDClassifier(
            loss="perceptron",
            penalty=None,
            learning_rate="constant",
            eta0=1,
            average=True,
            max_iter=self.epochs,
            tol=None,
            shuffle=False,
            fit_intercept=False,
        )
        return _fitted_weights(model, matrix, labels, np.where(labels, ratio, 1.0))


PairLearner = LogisticRegression | VotedPerceptron


def _fitted_weights(model: Any, matrix: csr_array, labels: Bools, costs: Floats | None = None) -> Floats:
    """Fit one of scikit-learn's linear models, without the checks that take longer than a small fit."""
    import sklearn

    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        weights: Floats = model.fit(matrix, labels, sample_weight=costs).coef_[0]
    return weights


def _with_both_labels(sample: ClassifierExamples) -> tuple[csr_array, Bools]:
    """Add blank examples, which teach nothing, if a label is absent. scikit-learn needs both."""
    if 0 < sample.labels.sum() < len(sample.labels):
        return sample.matrix, sample.labels
    blanks = csr_array((2, sample.matrix.shape[1]), dtype=sample.matrix.dtype)
    return vstack([blanks, sample.matrix], format="csr"), np.append([False, True], sample.labels)
