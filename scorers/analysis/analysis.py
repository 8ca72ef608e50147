"""A response's errors under a protocol, each class with the points that mending it alone would gain."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from msgspec import Struct

from corefio import Document, Entity, InputError, Mention
from corefio.align.empty_nodes import with_empty_nodes
from harness.scorers.analysis.edits import CLASSES, Edit, Editor
from harness.scorers.analysis.links import GROUPINGS, Grouping, Link, entity_links, pronoun_links
from harness.scorers.analysis.partners import partners_of
from harness.scorers.matching.batch import Batch
from harness.scorers.metrics import conll
from harness.scorers.protocol import ScoringProtocol

Responses = Mapping[str, Document | Sequence[Entity]]
"""By document id, on the key's words. A document that is left out is unanswered."""


class Example(Struct, frozen=True, gc=False):
    document: str
    mentions: tuple[Mention, ...]
    """Those at fault, in text order."""
    related: Mention | None
    """For a span error, the key's mention. Else the closest mention of the entity that they leave or join."""


class ErrorClass(Struct, frozen=True):
    count: int
    gain: float
    """In points of CoNLL F1."""
    examples: list[Example]
    """All of them, in text order."""


class Analysis(Struct, frozen=True):
    conll: float | None
    errors: dict[str, ErrorClass]
    """Empty, and `conll` None, for a system that resolves only pronouns."""
    links: list[Link]

    def link_counts(self, by: Grouping) -> dict[str, dict[str, int]]:
        counts = Counter((link.group(by), link.error) for link in self.links)
        return {
            group: {error: counts[group, error] for error in ("missed", "wrong")} for group in GROUPINGS[by]
        }


def analyse(
    key: Iterable[Document], predictions: Responses, protocol: ScoringProtocol, pronouns_only: bool = False
) -> Analysis:
    if pronouns_only:
        return Analysis(None, {}, find_links(key, predictions, protocol, pronouns_only))
    batch = batch_of(key, predictions, protocol)
    editor = Editor(partners_of(batch))
    edits = editor.edits()
    examples = _examples(edits, editor, batch)
    before = _conll(batch)
    errors = {}
    for kind in CLASSES:
        own = [edit for edit in edits if edit.kind == kind]
        gain = _conll_after(own, editor, batch) - before if own else 0.0
        errors[kind] = ErrorClass(len(own), gain, examples[kind])
    return Analysis(before, errors, entity_links(batch))


def find_examples(
    key: Iterable[Document], predictions: Responses, protocol: ScoringProtocol
) -> dict[str, list[Example]]:
    """The errors of each class, without the work of finding their gains."""
    batch = batch_of(key, predictions, protocol)
    editor = Editor(partners_of(batch))
    return _examples(editor.edits(), editor, batch)


def find_links(
    key: Iterable[Document], predictions: Responses, protocol: ScoringProtocol, pronouns_only: bool = False
) -> list[Link]:
    """The missed and wrong links, in text order."""
    batch = batch_of(key, predictions, protocol)
    return pronoun_links(batch.keys, batch.responses) if pronouns_only else entity_links(batch)


def batch_of(key: Iterable[Document], predictions: Responses, protocol: ScoringProtocol) -> Batch:
    if protocol.name == "gap":
        raise InputError("GAP marks no chains, so there are no errors to classify", "use `harness score`")
    if not (keys := sorted(key, key=lambda document: document.id)):
        raise InputError("there is no document to analyse", "choose at least one")
    return Batch(keys, [_response(key, predictions.get(key.id, ())) for key in keys], protocol)


def _response(key: Document, answer: Document | Sequence[Entity]) -> Document:
    if isinstance(answer, Document):
        return answer
    return with_empty_nodes(key, Document(id="", entities=tuple(answer)))


def _conll(batch: Batch) -> float:
    return float(conll.score(conll.count(batch).sum(axis=0))["f1"])


def _conll_after(edits: list[Edit], editor: Editor, batch: Batch) -> float:
    edited = zip(batch.responses, editor.apply(edits, len(batch)), strict=True)
    responses = [replace(response, entities=entities) for response, entities in edited]
    return _conll(Batch(batch.keys, responses, batch.protocol))


def _examples(edits: list[Edit], editor: Editor, batch: Batch) -> dict[str, list[Example]]:
    return {
        kind: sorted(
            (_example(edit, editor, batch) for edit in edits if edit.kind == kind),
            key=lambda example: (example.document, example.mentions[0].span),
        )
        for kind in CLASSES
    }


def _example(edit: Edit, editor: Editor, batch: Batch) -> Example:
    mentions = tuple(editor.mentions[slot] for slot in edit.slots)
    related = editor.mended[edit.slots[0]] if edit.kind == "span_error" else None
    if edit.main:
        after = bisect_left(edit.main, mentions[0].span, key=lambda slot: editor.mentions[slot].span)
        related = editor.mentions[edit.main[max(after - 1, 0)]]
    return Example(batch.keys[editor.documents[edit.slots[0]]].id, mentions, related)
