"""A document's mentions as columns, so that features are computed for many pairs at once.

A column of strings is held as codes, which are small integers that are equal where the strings are. MISSING
stands for an unknown value.
"""

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import TypeVar

import numpy as np

from corefio import Mention
from harness.scorers.arrays import Ints
from harness.scorers.remembering import once_per_document
from harness.systems.learning.pairs import Pairs
from harness.systems.linguistics.attributes import Attributes, attributes_of
from harness.systems.linguistics.names import ProperName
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
"""These are the nine attributes of a mention in section 3.1 of Zelenko, Aone and Tibbetts (2004)."""


class MentionTable:
    """Arrays with a row for each of a view's mentions. Codes mean nothing outside their document."""

    def __init__(self, view: View, rows: list[Attributes] | None = None) -> None:
        """Tabulate the view's mentions.

        If `rows` are given, they replace its attributes and set the order.
        """
        if rows is None:
            rows = attributes_of(view)
        self.attributes = rows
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
        """Each of the ATTRIBUTES has a column of indices into `values`, which are like "head=dog"."""
        self.candidates: dict[Hashable, Pairs] = {}
        """The pairs that have been drawn up for these mentions, by the settings that chose them."""

    def __len__(self) -> int:
        return len(self.attributes)

    def clusters(self, entities: Ints) -> list[list[Mention]]:
        """Return the mentions grouped by entity, given an entity number for each row."""
        groups: dict[int, list[Mention]] = {}
        for entity, row in zip(entities.tolist(), self.attributes, strict=True):
            groups.setdefault(entity, []).append(row.mention)
        return list(groups.values())

    @cached_property
    def strings(self) -> Ints:
        """A code for each mention's whole text, in lower case."""
        return encode(" ".join(words).lower() for words in self.words)[0]

    @cached_property
    def proper_names(self) -> tuple[Ints, list[ProperName]]:
        """A code for each mention that is a name, and the distinct names that the codes index."""
        named = zip(self.words, self.is_name.tolist(), strict=True)
        return encode(ProperName.of(words) if is_name else None for words, is_name in named)


@once_per_document
def table_of(view: View) -> MentionTable:
    """Return the table of a view's mentions, which all the systems that are given this view share."""
    return MentionTable(view)


def encode(values: Iterable[T | None]) -> tuple[Ints, list[T]]:
    """Return a code for each value, and the distinct values that the codes index. None becomes MISSING."""
    seen: dict[T, int] = {}
    codes = [MISSING if value is None else seen.setdefault(value, len(seen)) for value in values]
    return np.array(codes, dtype=np.int64), list(seen)


def equality(codes: Ints, pairs: Pairs) -> Ints:
    """Return for each pair 1 if its mentions have one code, 0 if they differ, and MISSING if either is."""
    one, other = codes[pairs.anaphors], codes[pairs.antecedents]
    return np.where((one != MISSING) & (other != MISSING), one == other, MISSING)


def distances(table: MentionTable, pairs: Pairs) -> dict[str, Ints]:
    """Return how far apart each pair's heads are, in three units. It is negative if the anaphor is first."""
    places = {"words": table.heads, "sentences": table.sentences, "paragraphs": table.paragraphs}
    return {unit: place[pairs.anaphors] - place[pairs.antecedents] for unit, place in places.items()}


def _integers(values: Iterable[int | None]) -> Ints:
    return np.array([MISSING if value is None else value for value in values], dtype=np.int64)


def _paper_attributes(row: Attributes) -> tuple[object, ...]:
    """Return a mention's value for each of the ATTRIBUTES."""
    possessive = None if row.pronoun_type is None else row.pronoun_type == "possessive"
    names = row.first_name, row.last_name
    return row.tag, row.word, row.gender, row.number, *names, row.determiner, row.person, possessive
