"""Dropping the labels that training and test files do not share.

Files from different sources may differ in their entity types or their language-specific (XPOS) tags. A
model that leans on labels which the test documents lack loses much, so it trains without them.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from msgspec import structs

from corefio import Document
from corefio.document import each_mention
from harness.systems.linguistics.attributes import type_name


@dataclass(frozen=True)
class Mismatch:
    """The kinds of label on which the two sides differ, and which systems therefore do without."""

    types: bool = False
    tags: bool = False

    @classmethod
    def of(cls, training: Sequence[Document], test: Sequence[Document], *, gold_mentions: bool) -> Self:
        """Compare the labels of the two sides. XPOS tags are dropped only if UPOS tags can stand in."""
        share_upos = all(any(document.syntax.upos for document in side) for side in (training, test))
        return cls(
            types=gold_mentions and _mostly_lost(_types, training, test),
            tags=share_upos and (_mostly_lost(_tags, training, test) or _mostly_lost(_tags, test, training)),
        )

    @property
    def notices(self) -> list[str]:
        """What the user should be told of the dropped labels."""
        types = "the test documents lack the training documents' entity types, so systems train without types"
        tags = "the training and test documents do not share XPOS tags, so systems see only UPOS"
        return [notice for notice, applies in ((types, self.types), (tags, self.tags)) if applies]

    def for_test(self, document: Document) -> Document:
        """Return a test document without the dropped tags. Even unknown types tell mentions apart."""
        return replace(document, syntax=replace(document.syntax, xpos=())) if self.tags else document

    def for_training(self, document: Document) -> Document:
        """Return a training document without the dropped types and tags."""
        if self.types:
            document = each_mention(document, lambda mention: structs.replace(mention, type=None))
        return self.for_test(document)


def _types(document: Document) -> Iterable[str | None]:
    return (type_name(mention) for mention in document.mentions)


def _tags(document: Document) -> Iterable[str | None]:
    return document.syntax.xpos or [None] * len(document.words)


def _mostly_lost(
    labels_of: Callable[[Document], Iterable[str | None]], one: Sequence[Document], other: Sequence[Document]
) -> bool:
    """Return whether the labels of one side are under half as common on the other."""
    here = [label for document in one for label in labels_of(document)]
    there = [label for document in other for label in labels_of(document)]
    known = set(here) - {None}

    def known_share(labels: list[str | None]) -> float:
        return sum(label in known for label in labels) / max(len(labels), 1)

    return known_share(there) < known_share(here) / 2
