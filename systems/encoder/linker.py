"""The linker, which gives each mention's candidate antecedents their probabilities.

Several heads score the candidates, and trees correct the best of them. Each head is trained without one fold
of the documents, so that the trees learn from margins that are no better than those of new text.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from harness.scorers.arrays import Floats, Ints
from harness.systems.encoder.evidence import Batch, Evidence
from harness.systems.encoder.head import Head, HeadSizes, fit_head
from harness.systems.encoder.networks import fit_folds, mean_of, restored, state_of
from harness.systems.encoder.reading import Reading
from harness.systems.encoder.reranking import MARGIN, reranking_columns
from harness.systems.learning.boosting import BoostedTrees, Vocabulary, matrix
from harness.systems.learning.pairs import Pairs
from harness.systems.ranker import softmax
from harness.systems.ranker.features import vocabularies_of
from harness.systems.ranker.mentions import RankerMentions
from harness.systems.ranker.softmax import RankingExamples
from harness.systems.ranker.stages import most_likely

_SHORTLIST = 12
_BOOSTING: dict[str, Any] = {"rounds": 300, "learning_rate": 0.1, "num_leaves": 16, "feature_fraction": 0.3}


@dataclass(frozen=True)
class Linker:
    """The trained heads and trees. They need at least two mentions to work on."""

    vocabularies: dict[str, Vocabulary]
    sizes: HeadSizes
    heads: list[Head]
    trees: BoostedTrees
    feature_names: list[str]

    @classmethod
    def fit(
        cls, documents: Sequence[tuple[RankerMentions, Reading, Ints]], folds: int, epochs: int
    ) -> "Linker":
        """Train on documents, each given as its mentions, their reading and their gold entities."""
        vocabularies = vocabularies_of([mentions for mentions, _, _ in documents])
        evidence = [Evidence(mentions, reading, vocabularies) for mentions, reading, _ in documents]
        gold = [entities for _, _, entities in documents]
        examples = [
            [(batch, batch.pairs.agree(entities)) for batch in each.batches()]
            for each, entities in zip(evidence, gold, strict=True)
        ]
        heads, unseen = fit_folds(fit_head, examples, folds, epochs, "Training the heads")
        rows = []
        for each, entities, batches, head in zip(evidence, gold, examples, unseen, strict=True):
            pairs, margins = _shortlist([head], (batch for batch, _ in batches))
            blocks = list(reranking_columns(each, pairs, margins))
            columns = {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
            rows.append(RankingExamples.of(columns, pairs, entities))
        trees = softmax.fit(rows, corrects=MARGIN, **_BOOSTING)
        return cls(vocabularies, HeadSizes.of(examples[0][0][0]), heads, trees, rows[0].names)

    def rank(self, mentions: RankerMentions, reading: Reading) -> tuple[Pairs, Floats]:
        """Return the shortlisted pairs, and the probability that each holds its anaphor's antecedent."""
        evidence = Evidence(mentions, reading, self.vocabularies)
        pairs, margins = _shortlist(self.heads, evidence.batches())
        corrections = []
        for columns in reranking_columns(evidence, pairs, margins):
            rows = matrix({name: columns[name] for name in self.feature_names})
            corrections.append(self.trees.margins(rows))
        return pairs, softmax.probabilities(margins + np.concatenate(corrections), pairs.anaphors)

    def state(self) -> dict[str, Any]:
        """Return all that training learned, as JSON-like data."""
        return {
            "vocabularies": {name: vocabulary.values for name, vocabulary in self.vocabularies.items()},
            "sizes": self.sizes._asdict(),
            "heads": list(map(state_of, self.heads)),
            "trees": self.trees.state(),
            "features": self.feature_names,
        }

    @classmethod
    def restore(cls, state: dict[str, Any]) -> "Linker":
        """Return the linker that saved this state."""
        sizes = HeadSizes(**state["sizes"])
        return cls(
            {name: Vocabulary(values) for name, values in state["vocabularies"].items()},
            sizes,
            [restored(lambda: Head(sizes), weights) for weights in state["heads"]],
            BoostedTrees.restore(state["trees"]),
            state["features"],
        )


def _shortlist(heads: Sequence[Head], batches: Iterable[Batch]) -> tuple[Pairs, Floats]:
    """Return the pairs that the heads together find likely, with their mean margins."""
    parts = []
    for batch in batches:
        margins = mean_of(head(batch) for head in heads).numpy(force=True).astype(float)
        pairs, margins = most_likely(batch.pairs, margins, _SHORTLIST)
        parts.append((pairs.anaphors, pairs.antecedents, margins))
    anaphors, antecedents, margins = map(np.concatenate, zip(*parts, strict=True))
    return Pairs(anaphors, antecedents), margins
