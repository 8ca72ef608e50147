"""Trained classifiers. One object holds all the projected ones, which differ in the columns that they use."""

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
    weights: Floats

    @classmethod
    def of(cls, blocks: Sequence[Floats]) -> "Linear":
        """Rounded, which keeps the saved state short."""
        return cls(np.concatenate([np.empty(0), *blocks]).round(DECIMALS))

    def score(self, matrix: csr_array) -> Floats:
        scores: Floats = matrix @ self.weights
        return scores

    def state(self) -> dict[str, Any]:
        return {"weights": self.weights.tolist()}


@dataclass(frozen=True)
class Voted:
    voters: list[Voters]
    blocks: list[slice]

    def score(self, matrix: csr_array) -> Floats:
        scores = np.zeros(matrix.shape[0])
        for voters, block in zip(self.voters, self.blocks, strict=True):
            own = matrix[:, block]
            rows = np.flatnonzero(np.diff(own.indptr))
            scores[rows] = voters.vote(own[rows])
        return scores

    def state(self) -> dict[str, Any]:
        return {"voters": [voters.state() for voters in self.voters]}


Classifiers = Linear | Voted


def restored(state: dict[str, Any], space: FeatureSpace) -> Classifiers:
    if "weights" in state:
        return Linear(np.array(state["weights"], dtype=np.float64))
    return Voted([Voters.restored(item) for item in state["voters"]], space.blocks())


def score_pairs(
    space: FeatureSpace, alternatives: Sequence[Classifiers], table: MentionTable, pairs: Pairs
) -> Floats:
    """A row of scores for each alternative. The features are computed once."""
    batches = [[one.score(matrix) for one in alternatives] for matrix in space.matrices(table, pairs)]
    return np.hstack([np.empty((len(alternatives), 0)), *batches])
