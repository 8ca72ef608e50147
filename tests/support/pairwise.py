"""Small documents for the tests of attributes and pairwise systems."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import corefio
from corefio import Document, Mention
from harness.systems import TrainingDocument, view_of
from harness.systems.learning.pairs import Pairs
from tests.support.parsed_sentences import parsed, training_set

SAMPLE = Path(__file__).resolve().parents[2] / "data" / "sample"


def parsed_view(sentence, *mentions):
    """The view of one sentence, written as for `parsed`, with mentions given as (start, end, type)."""
    return view_of(replace(parsed(sentence), entities=[(Mention(*mention),) for mention in mentions]))


def one_word_mentions(text):
    """From words written word:type:entity. With no syntax, capitals make names."""
    rows = [token.split(":") for token in text.split()]
    entities = {}
    for place, (_, entity_type, entity) in enumerate(rows):
        entities.setdefault(entity, []).append(Mention(place, place, entity_type or None))
    document = Document(
        id="d", words=tuple(row[0] for row in rows), entities=tuple(map(tuple, entities.values()))
    )
    return TrainingDocument.of(document, view_of(document))


def sample(split, count):
    return training_set(*corefio.read(SAMPLE / f"{split}.conllu")[:count])


def graph(*edges):
    """Pairs and weights from (anaphor, antecedent, weight)."""
    table = np.array(edges, dtype=float).reshape(-1, 3)
    return Pairs(*table[:, :2].T.astype(np.int64)), table[:, 2]


def listed(pairs):
    return list(zip(pairs.anaphors.tolist(), pairs.antecedents.tolist(), strict=True))


def groups(entities):
    return sorted(np.flatnonzero(entities == entity).tolist() for entity in np.unique(entities))
