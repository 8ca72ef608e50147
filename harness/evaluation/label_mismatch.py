"""Training and test files from different sources. A model that leans on labels the other lacks loses much."""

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
        share_upos = all(any(document.syntax.upos for document in side) for side in (training, test))
        return cls(
            types=gold_mentions and _mostly_lost(_types, training, test),
            tags=share_upos and (_mostly_lost(_tags, training, test) or _mostly_lost(_tags, test, training)),
        )

    @property
    def notices(self) -> list[str]:
        types = "the test documents lack the training documents' entity types, so systems train without types"
        tags = "the training and test documents do not share XPOS tags, so systems see only UPOS"
        return [types] * self.types + [tags] * self.tags

    def for_test(self, document: Document) -> Document:
        """Types stay, since even unknown ones tell mentions apart."""
        return replace(document, syntax=replace(document.syntax, xpos=())) if self.tags else document

    def for_training(self, document: Document) -> Document:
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
    """Whether the labels of one side are under half as common on the other."""
    own, others = ([label for document in side for label in labels_of(document)] for side in (one, other))
    known = set(own) - {None}
    here, there = (sum(map(known.__contains__, labels)) / max(len(labels), 1) for labels in (own, others))
    return there < here / 2
