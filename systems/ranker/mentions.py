"""What the ranker knows of each mention by itself, as columns with a row for each mention.

Features compare mentions by their labels (strings, such as the head's tag), keys (values that two may share),
bags (sets of word stems) and anchors (related words, such as the clause's subject).
"""

from collections.abc import Hashable, Iterable
from functools import cached_property

import numpy as np

from harness.scorers.arrays import Ints
from harness.systems.learning.mention_table import MentionTable, encode
from harness.systems.linguistics.attributes import Attributes, attributes_of
from harness.systems.linguistics.given_names import GIVEN_NAMES
from harness.systems.linguistics.lexicon import Gender
from harness.systems.ranker.order import resolution_order
from harness.systems.ranker.voices import Voices
from harness.systems.ranker.wording import bags_of, wording_keys
from harness.systems.ranker.words import NONE, Words
from harness.systems.view import View


class RankerMentions(MentionTable):
    """A document's mentions, in the order in which they are resolved, which is nearly text order."""

    def __init__(self, view: View) -> None:
        self.view, self.text = view, Words(view)
        super().__init__(view, resolution_order(_with_genders(attributes_of(view)), self.text))
        self.voices = Voices(self.text)
        self.starts = np.array([row.mention.start for row in self.attributes], np.int64)
        self.ends = np.array([row.mention.end for row in self.attributes], np.int64)
        self.persons = np.array([row.person or 0 for row in self.attributes], np.int64)
        self.is_he_or_she = np.array(list(map(is_he_or_she, self.attributes)), bool)
        self.quotations = self.voices.quotations[self.heads]
        self.turns = self.voices.turns[self.heads]
        self.bags = bags_of(self.attributes, self.text)
        self.rarity = 1 / np.sqrt(np.maximum(self.bags["words"].sum(axis=0), 1))

    @cached_property
    def anchors(self) -> dict[str, Ints]:
        """The words that stand in some relation to each mention, or NONE.

        The "party" is the speaker for "I", the hearer for "you", and otherwise the mention's own head.
        """
        text, heads, voices = self.text, self.heads, self.voices
        subjects = text.subjects
        clause = text.nearest_above(text.child("nsubj") != NONE)
        party = np.select(
            [self.persons == 1, self.persons == 2], [voices.speakers[heads], voices.hearers[heads]], heads
        )
        return {
            "head": heads,
            "equated": text.equated[heads],
            "subject": subjects[heads],
            "outer subject": subjects[text.parents[clause]][heads],
            "possessor": text.child("nmod:poss")[heads],
            "complement": text.first_child(text.having("relation", ["nmod"]))[heads],
            "speaker": voices.speakers[heads],
            "hearer": voices.hearers[heads],
            "party": party,
        }

    @cached_property
    def labels(self) -> dict[str, list[str]]:
        """The strings that describe each mention. Unlike codes, they mean the same in every document."""
        rows, text, heads = self.attributes, self.text, self.heads
        parents = text.parents[heads]
        return {
            "form": [row.word if row.level == "PRO" else row.level for row in rows],
            "pronoun type": [row.pronoun_type or "" for row in rows],
            "type": [row.entity_type or "" for row in rows],
            "agreement": [f"{row.person} {row.number} {row.gender}" for row in rows],
            "determiner": [row.determiner or "" for row in rows],
            "relation": text.label("relation", heads),
            "tag": text.label("tag", heads),
            "name": text.label("name", heads),
            "shape": text.label("shape", heads),
            "lemma": text.label("lemma", heads),
            "first": text.label("lemma", self.starts),
            "first tag": text.label("tag", self.starts),
            "previous": text.label("lemma", self.starts - 1),
            "next": text.label("lemma", self.ends + 1),
            "case": text.label("lemma", text.child("case")[heads]),
            "adjective": text.label("lemma", text.child("amod")[heads]),
            "role": text.label("relation", text.first_conjuncts[heads]),
            "possessor": text.label("lemma", self.anchors["possessor"]),
            "auxiliary": text.label("lemma", text.child("aux")[heads]),
            "governor": text.label("lemma", parents),
            "governor tag": text.label("tag", parents),
            "governor relation": text.label("relation", parents),
        }

    @cached_property
    def keys(self) -> dict[str, Ints]:
        """The codes that two mentions may share. A mention that has no value has MISSING."""
        rows, labels = self.attributes, self.labels
        values: dict[str, Iterable[object]] = {
            **wording_keys(rows, self.text),
            "type": (row.entity_type for row in rows),
            "type and number": (row.entity_type and (row.entity_type, row.number) for row in rows),
            "named type": (row.entity_type if row.level == "NAM" else None for row in rows),
            "pronoun": (row.person and (row.person, row.number, row.gender) for row in rows),
            "participant": map(self._participant, rows, self.quotations.tolist()),
            "number": (row.number for row in rows),
            "gender": (row.gender for row in rows),
            "governor": (lemma or None for lemma in labels["governor"]),
            "role": zip(labels["governor"], labels["relation"], labels["case"], strict=True),
            "relation": labels["relation"],
            "possessor": (lemma or None for lemma in labels["possessor"]),
        }
        return {
            "string": self.strings,
            "party": self.anchors["party"],
            **{name: encode(column)[0] for name, column in values.items()},
        }

    @cached_property
    def occurrences(self) -> dict[str, Ints]:
        """For each key, the number of earlier mentions that share it with each mention."""
        return {name: count_earlier(codes) for name, codes in self.keys.items()}

    def _participant(self, row: Attributes, quotation: int) -> Hashable:
        """Return a value that is equal for first or second persons that stand for the same people."""
        if row.person not in (1, 2):
            return None
        voices = self.view.speakers if row.person == 1 else self.view.addressees
        voice = voices[row.sentence] if voices else ""
        return voice or row.person, row.number == "plural", quotation != NONE


def is_he_or_she(row: Attributes) -> bool:
    """Return whether the mention is a masculine or feminine pronoun, in any case."""
    return row.level == "PRO" and row.gender in ("masculine", "feminine")


def _with_genders(rows: list[Attributes]) -> list[Attributes]:
    """Fill in genders from given names. A bare surname takes the gender of its last bearer."""
    bearers: dict[str | None, Gender | None] = {}
    gendered = []
    for row in rows:
        if row.first_name:
            gender = row.gender or GIVEN_NAMES.get(row.first_name)
            if row.first_name == row.last_name and not row.gender:
                gender = bearers.get(row.last_name, gender)
            else:
                bearers[row.last_name] = gender
            row = row._replace(gender=gender)
        gendered.append(row)
    return gendered


def count_earlier(codes: Ints) -> Ints:
    """Return, for each item, the number of earlier items that have its code."""
    order = np.argsort(codes, kind="stable")
    counts = np.empty_like(codes)
    counts[order] = np.arange(len(codes)) - np.searchsorted(codes[order], codes[order])
    return counts
