"""Trained classifiers, which give a pair of mentions a score that is positive if they seem to corefer.

Each kind of anaphor has a classifier of its own, which reads its own block of the feature matrix's columns.
One object holds the classifiers of all the kinds.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from harness.scorers.arrays import Floats
from harness.systems.learning.mention_table import MentionTable
from harness.systems.learning.pairs import Pairs
from harness.systems.pairwise.space import FeatureSpace
from harness.systems.pairwise.voting import Voters

DECIMALS = 4


@dataclass(frozen=True)
class Linear:
    """Classifiers that have a weight for each column."""

    weights: Floats

    @classmethod
    def of(cls, blocks: Sequence[Floats]) -> "Linear":
        """Join the weights of each block. They are rounded, which keeps the saved state short."""
        return cls(np.concatenate([np.empty(0), *blocks]).round(DECIMALS))

    def score(self, matrix: csr_array) -> Floats:
        """Return the score of each row."""
        scores: Floats = matrix @ self.weights
        return scores

    def state(self) -> dict[str, Any]:
        """Return the weights as JSON-like data."""
        return {"weights": self.weights.tolist()}


@dataclass(frozen=True)
class Voted:
    """Voted perceptrons, one for each block of columns."""

    voters: list[Voters]
    blocks: list[slice]

    def score(self, matrix: csr_array) -> Floats:
        """Return for each row the vote of the perceptron in whose block its features lie."""
        scores = np.zeros(matrix.shape[0])
        for voters, block in zip(self.voters, self.blocks, strict=True):
            features = matrix[:, block]
            rows = np.flatnonzero(np.diff(features.indptr))
            scores[rows] = voters.vote(features[rows])
        return scores

    def state(self) -> dict[str, Any]:
        """Return the perceptrons as JSON-like data."""
        return {"voters": [voters.state() for voters in self.voters]}


Classifiers = Linear | Voted


def restored(state: dict[str, Any], space: FeatureSpace) -> Classifiers:
    """Return the classifiers, of either class, that saved this state."""
    if "weights" in state:
        return Linear(np.array(state["weights"], dtype=np.float64))
    return Voted([Voters.restored(item) for item in state["voters"]], space.blocks())


def score_pairs(
    space: FeatureSpace, alternatives: Sequence[Classifiers], table: MentionTable, pairs: Pairs
) -> Floats:
    """Return a row of the pairs' scores for each alternative. The features are computed only once."""
    batches = [[one.score(matrix) for one in alternatives] for matrix in space.matrices(table, pairs)]
    return np.hstack([np.empty((len(alternatives), 0)), *batches])
