"""Small documents for the tests of attributes and pairwise systems."""

from pathlib import Path

import numpy as np

import corefio
from corefio import Document, Mention, Syntax
from harness.systems import TrainingDocument, TrainingSet, view_of
from harness.systems.learning.pairs import Pairs

SAMPLE = Path(__file__).resolve().parents[2] / "data" / "sample"
UPOS = {"NNP": "PROPN", "PRP": "PRON", "PRP$": "PRON", "DT": "DET"}


def parsed(text, *mentions):
    """From words written word/XPOS/parent/relation, with parents counted from 0, and (start, end, type)."""
    words, tags, parents, relations = zip(*(token.split("/") for token in text.split()), strict=True)
    syntax = Syntax(
        xpos=tags,
        upos=[UPOS.get(tag, "NOUN") for tag in tags],
        parents=list(map(int, parents)),
        relations=relations,
    )
    return view_of(Document(id="d", words=words, syntax=syntax, entities=[(Mention(*m),) for m in mentions]))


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
    documents = corefio.read(SAMPLE / f"{split}.conllu")[:count]
    return TrainingSet(TrainingDocument.of(document, view_of(document)) for document in documents)


def graph(*edges):
    """Pairs and weights from (anaphor, antecedent, weight)."""
    table = np.array(edges, dtype=float).reshape(-1, 3)
    return Pairs(*table[:, :2].T.astype(np.int64)), table[:, 2]


def listed(pairs):
    return list(zip(pairs.anaphors.tolist(), pairs.antecedents.tolist(), strict=True))


def groups(entities):
    return sorted(np.flatnonzero(entities == entity).tolist() for entity in np.unique(entities))
