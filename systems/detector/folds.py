"""Training documents with mentions as imperfect as those that a system will meet."""

from collections.abc import Sequence
from dataclasses import replace

from corefio import Document, Mention
from harness.systems.detector.candidates import Forest
from harness.systems.detector.detector import Detector

FOLDS = 3


def held_out(documents: Sequence[Document]) -> list[Document]:
    """Each document with its entities moved onto the mentions found by a detector that never saw it."""
    moved = list(documents)
    for fold in range(min(FOLDS, len(documents))):
        detector = Detector()
        others = [document for place, document in enumerate(documents) if place % FOLDS != fold]
        detector.fit(others if any(document.entities for document in others) else documents)
        moved[fold::FOLDS] = [moved_onto(each, detector.detect(each)) for each in documents[fold::FOLDS]]
    return moved


def moved_onto(document: Document, detected: Sequence[Mention]) -> Document:
    """A detected mention joins the entity of the gold one with its span or else its head, or stands alone."""
    forest = Forest(document)
    owners = {
        mention.span: number
        for number, entity in enumerate(document.entities)
        for mention in entity
        if not mention.zero
    }
    by_candidate = forest.by_candidate(document.mentions)
    entities: dict[object, list[Mention]] = {}
    for mention in detected:
        gold = mention if mention.span in owners else by_candidate.get(forest.candidate_of(mention), mention)
        entities.setdefault(owners.get(gold.span, mention.span), []).append(mention)
    return replace(document, entities=tuple(map(tuple, entities.values())))
