"""The voted perceptron with its true vote (Freund and Schapire, 1999), which scikit-learn lacks."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from harness.scorers.arrays import Bools, Floats, Ints

EXAMPLES_AT_ONCE = 64


@dataclass(frozen=True)
class Voters:
    """Every weight vector that training passed through. The kth is the sum of the first k updates."""

    updates: csr_array
    votes: Ints
    """Each vector has a vote for every example that it lasted."""

    @classmethod
    def train(cls, matrix: csr_array, labels: Bools, cost_ratio: float, epochs: int) -> "Voters":
        """Run the perceptron over the rows of a binary matrix, from top to bottom in each epoch.

        A mistake on a positive example moves the weights `cost_ratio` times as far as one on a negative
        example.
        """
        steps = np.where(labels, cost_ratio, -1.0)
        examples = list(
            zip(np.split(matrix.indices.astype(np.intp), matrix.indptr[1:-1]), steps, strict=False)
        )
        weights = np.zeros(matrix.shape[1])
        times = []
        for time, (columns, step) in enumerate(examples * epochs):
            if step * weights[columns].sum() <= 0:
                weights[columns] += step
                times.append(time)
        rows = np.array(times, dtype=np.int64) % max(len(examples), 1)
        updates = (matrix[rows] * steps[rows, None]).tocsr().astype(np.float32)
        return cls(updates, np.diff([*times, len(examples) * epochs]))

    def vote(self, matrix: csr_array) -> Floats:
        """Return for each row the share of the votes for coreference, less the share against."""
        margins = np.zeros(matrix.shape[0])
        used = np.unique(matrix.indices)
        updates, matrix, votes = self.updates[:, used], matrix[:, used], self.votes.astype(np.float32)
        for start in range(0, len(margins), EXAMPLES_AT_ONCE):
            rows = slice(start, start + EXAMPLES_AT_ONCE)
            scores = updates @ matrix[rows].T.toarray(order="C")
            margins[rows] = votes @ np.sign(np.cumsum(scores, axis=0, out=scores), out=scores)
        return margins / max(int(self.votes.sum()), 1)

    def state(self) -> dict[str, Any]:
        """Return the updates and votes as JSON-like data."""
        arrays = self.updates.data, self.updates.indices, self.updates.indptr
        return {
            "updates": [array.tolist() for array in arrays],
            "shape": list(self.updates.shape),
            "votes": self.votes.tolist(),
        }

    @classmethod
    def restored(cls, state: dict[str, Any]) -> "Voters":
        """Return the voters that saved this state."""
        updates = csr_array(tuple(state["updates"]), shape=tuple(state["shape"]), dtype=np.float32)
        return cls(updates, np.array(state["votes"], dtype=np.int64))
