"""Training documents whose mentions are as imperfect as those that a system will meet.

A resolver that is to run on detected mentions should train on detected mentions too. A detector does too well
on its own training documents, so each document's mentions come from one that never saw it.
"""

from collections.abc import Sequence
from dataclasses import replace

from corefio import Document, Mention
from harness.systems.base import gold_by_span
from harness.systems.detector.candidates import Forest
from harness.systems.detector.detector import Detector
from harness.systems.learning.folds import out_of_fold, without

FOLDS = 3


def held_out(documents: Sequence[Document]) -> list[Document]:
    """Return each document with its entities moved onto the mentions of a detector that never saw it."""

    def fit_without(indices: range) -> Detector:
        others = without(documents, indices)
        detector = Detector()
        # In a tiny corpus, the other folds may have nothing to learn from.
        detector.fit(others if any(document.entities for document in others) else documents)
        return detector

    moved = list(documents)
    for indices, detector in out_of_fold(fit_without, len(documents), FOLDS):
        for index in indices:
            moved[index] = moved_onto(documents[index], detector.detect(documents[index]))
    return moved


def moved_onto(document: Document, detected: Sequence[Mention]) -> Document:
    """Return the document with the detected mentions in place of its gold ones.

    A detected mention joins the entity of the gold mention that has its span, or else of the one that has its
    head. If there is neither, it stands alone.
    """
    forest = Forest(document)
    by_span, by_candidate = gold_by_span(document), forest.by_candidate(document.mentions)
    entities: dict[object, list[Mention]] = {}
    for mention in detected:
        span = mention.span
        if span not in by_span:
            span = by_candidate.get(forest.candidate_of(mention), mention).span
        if span in by_span:
            entity, _ = by_span[span][-1]
            entities.setdefault(entity, []).append(mention)
        else:
            entities.setdefault(span, []).append(mention)
    return replace(document, entities=tuple(map(tuple, entities.values())))
