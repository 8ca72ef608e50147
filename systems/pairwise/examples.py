"""The training examples of the pairwise classifiers (section 3.2 of Zelenko et al., 2004).

An example is an anaphor and a candidate antecedent, labelled with whether they corefer. The exhaustive
strategy takes every candidate, and the sequential one stops at an anaphor's first coreferent candidate. Each
kind of anaphor has a classifier of its own, which gets a sample of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from harness.scorers.arrays import Bools, Ints
from harness.systems.base import TrainingDocument
from harness.systems.learning.keys import distinct
from harness.systems.learning.mention_table import MentionTable, distances, table_of
from harness.systems.learning.pairs import Pairs
from harness.systems.pairwise.candidates import candidate_pairs
from harness.systems.pairwise.description import ClassifierSize
from harness.systems.pairwise.discretization import cut_points
from harness.systems.pairwise.projection import Projection, level_of
from harness.systems.pairwise.space import Encoder, FeatureSpace, is_conjunction

SEED = 0

Strategy = Literal["sequential", "exhaustive"]


class Generation(NamedTuple):
    """The settings that decide which examples there are, and what features they have."""

    strategy: Strategy
    window: int
    distant_heads: bool
    extended_features: bool


class LabelledPairs(NamedTuple):
    """One document's examples, before they have features."""

    table: MentionTable
    pairs: Pairs
    labels: Bools


class ClassifierExamples(NamedTuple):
    """The examples of one classifier, shuffled, with the index of the document that each comes from."""

    matrix: csr_array
    labels: Bools
    documents: Ints

    def without(self, documents: Sequence[int]) -> "ClassifierExamples":
        """Return the examples that do not come from these documents."""
        rows = np.flatnonzero(~np.isin(self.documents, documents))
        return ClassifierExamples(self.matrix[rows], self.labels[rows], self.documents[rows])


@dataclass(frozen=True)
class PairExamples:
    """All that a learner needs: the feature space, and a sample for each classifier."""

    space: FeatureSpace
    samples: list[ClassifierExamples]

    def sizes(self) -> dict[str, ClassifierSize]:
        """Return the size of each classifier's sample, by the classifier's name."""
        names = self.space.encoder.projection.names
        return {
            name: ClassifierSize(
                examples=len(labels), positives=int(labels.sum()), features=int(matrix.shape[1])
            )
            for name, (matrix, labels, _) in zip(names, self.samples, strict=True)
        }


def gold_entities(document: TrainingDocument) -> Ints:
    """Return an entity number for each mention of the view. One that the key lacks gets a new number."""
    numbers = []
    for unused_number, mention in enumerate(document.view.mentions, len(document.entities)):
        entities = document.entities_of(mention)
        numbers.append(entities[-1] if entities else unused_number)
    return np.array(numbers, dtype=np.int64)


def exhaustive(table: MentionTable, pairs: Pairs, entities: Ints) -> LabelledPairs:
    """Label every pair, given each mention's gold entity."""
    return LabelledPairs(table, pairs, pairs.agree(entities))


def sequential(table: MentionTable, pairs: Pairs, entities: Ints) -> LabelledPairs:
    """Label each anaphor's pairs, which come in search order, up to the first that is coreferent."""
    labels = pairs.agree(entities)
    positives_before: Ints = np.cumsum(labels) - labels
    kept = positives_before == positives_before[np.searchsorted(pairs.anaphors, pairs.anaphors)]
    return LabelledPairs(table, pairs[kept], labels[kept])


def generate(documents: Sequence[TrainingDocument], how: Generation) -> PairExamples:
    """Return the documents' examples, in a feature space that is learned from them."""
    labelled = [_labelled_pairs(document, how) for document in documents]
    projection = Projection.learn((table, pairs.anaphors, labels) for table, pairs, labels in labelled)
    classifiers = np.concatenate([projection.route(table)[pairs.anaphors] for table, pairs, _ in labelled])
    labels = np.concatenate([item.labels for item in labelled])
    origins = np.repeat(np.arange(len(labelled)), [len(item.pairs) for item in labelled])
    shuffled = np.random.default_rng(SEED).permutation(len(labels))
    members = [shuffled[classifiers[shuffled] == index] for index in range(len(projection.names))]

    cuts = _learn_cuts(labelled, labels, dict(zip(projection.names, members, strict=True)))
    values = list(dict.fromkeys(value for item in labelled for value in item.table.values))
    space = _learn_space(labelled, Encoder(projection, values, cuts, how.extended_features))
    batches = (batch for table, pairs, _ in labelled for batch in space.matrices(table, pairs))
    matrix = vstack([csr_array((0, len(space.keys)), dtype=np.float32), *batches], format="csr")
    blocks = zip(members, space.blocks(), strict=True)
    return PairExamples(
        space,
        [ClassifierExamples(matrix[rows][:, block], labels[rows], origins[rows]) for rows, block in blocks],
    )


def _labelled_pairs(document: TrainingDocument, how: Generation) -> LabelledPairs:
    table = table_of(document.view)
    pairs = candidate_pairs(table, how.window, distant_heads=how.distant_heads)
    label = sequential if how.strategy == "sequential" else exhaustive
    return label(table, pairs, gold_entities(document))


def _learn_cuts(
    labelled: Sequence[LabelledPairs], labels: Bools, members: dict[str, Ints]
) -> list[dict[str, list[float]]]:
    """Return where each classifier cuts each distance into bins. Those for names use no distances."""
    found = [distances(table, pairs) for table, pairs, _ in labelled]
    joined = {unit: np.concatenate([item[unit] for item in found]) for unit in found[0]}
    return [
        {unit: cut_points(joined[unit][rows], labels[rows]) for unit in joined if level_of(name) != "name"}
        for name, rows in members.items()
    ]


def _learn_space(labelled: Sequence[LabelledPairs], encoder: Encoder) -> FeatureSpace:
    """Choose the features. A conjunction that only one document has is dropped, as peculiar to it."""
    by_document = [_distinct_keys(encoder, table, pairs) for table, pairs, _ in labelled]
    keys, documents = np.unique(np.concatenate(by_document), return_counts=True)
    return FeatureSpace(encoder, keys[(documents >= min(2, len(labelled))) | ~is_conjunction(keys)])


def _distinct_keys(encoder: Encoder, table: MentionTable, pairs: Pairs) -> Ints:
    batches = [keys for _, keys in encoder.keys(table, pairs)]
    return distinct(np.concatenate([np.empty(0, dtype=np.int64), *batches]))
