"""A document's mentions as columns, so that features are computed for many pairs at once."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import TypeVar

import numpy as np

from corefio import Mention
from harness.scorers.arrays import Ints
from harness.systems.linguistics.attributes import Attributes, attributes_of
from harness.systems.view import View

T = TypeVar("T", bound=Hashable)

MISSING = -1
ATTRIBUTES = (
    "pos",
    "head",
    "gender",
    "number",
    "first name",
    "last name",
    "determiner",
    "person",
    "possessive",
)
"""The nine of section 3.1."""


class MentionTable:
    """Each array has a row for each of `view.mentions`. Codes mean nothing outside their document."""

    def __init__(self, view: View, rows: list[Attributes] | None = None) -> None:
        """`rows` stand in for the view's own attributes, and set the order."""
        self.attributes = rows = attributes_of(view) if rows is None else rows
        self.words = [view.words[row.mention.start : row.mention.end + 1] for row in rows]
        self.is_name = np.array([row.level == "NAM" for row in rows], dtype=bool)
        self.is_pronoun = np.array([row.level == "PRO" for row in rows], dtype=bool)
        self.is_nominal = ~(self.is_name | self.is_pronoun)
        self.heads = _integers(row.head for row in rows)
        self.sentences = _integers(row.sentence for row in rows)
        self.paragraphs = _integers(row.paragraph for row in rows)
        self.apposed_to = _integers(row.apposed_to for row in rows)
        self.speakers, _ = encode(row.speaker for row in rows)
        codes, self.values = encode(
            None if value is None else f"{name}={value}"
            for row in rows
            for name, value in zip(ATTRIBUTES, _paper_attributes(row), strict=True)
        )
        self.codes = codes.reshape(len(rows), len(ATTRIBUTES))
        """Indices into `values`, which holds strings such as "head=dog"."""

    def __len__(self) -> int:
        return len(self.attributes)

    def clusters(self, entities: Ints) -> list[list[Mention]]:
        """A decoder's partition as groups of mentions, in text order."""
        groups: dict[int, list[Mention]] = {}
        for entity, row in zip(entities.tolist(), self.attributes, strict=True):
            groups.setdefault(entity, []).append(row.mention)
        return list(groups.values())

    @cached_property
    def strings(self) -> Ints:
        """A code for each mention's whole text, in lower case."""
        return encode(" ".join(words).lower() for words in self.words)[0]


def encode(values: Iterable[T | None]) -> tuple[Ints, list[T]]:
    """Each value's index among the distinct values, or MISSING for None; and the distinct values."""
    seen: dict[T, int] = {}
    return _integers(None if value is None else seen.setdefault(value, len(seen)) for value in values), list(
        seen
    )


def _integers(values: Iterable[int | None]) -> Ints:
    return np.array([MISSING if value is None else value for value in values], dtype=np.int64)


def _paper_attributes(row: Attributes) -> tuple[object, ...]:
    possessive = row.pronoun_type and row.pronoun_type == "possessive"
    names = row.first_name, row.last_name
    return row.tag, row.word, row.gender, row.number, *names, row.determiner, row.person, possessive
