"""What the ranker knows of each mention on its own."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from systems.attributes import Attributes, attributes_of
from systems.detector.candidates import Forest
from systems.lexicon import Gender
from systems.pairwise.mentions import MISSING, MentionTable, encode
from systems.pairwise.names import Name
from systems.pairwise.pairs import Ints
from systems.ranker.given_names import GIVEN_NAMES
from systems.ranker.order import resolution_order
from systems.ranker.voices import Voices
from systems.ranker.words import NONE, Words
from systems.view import View

_CONTENT = frozenset(["NOUN", "PROPN", "ADJ", "VERB", "NUM", "X", "SYM"])
_MODIFIERS = frozenset(["amod", "compound", "nummod", "flat", "nmod:poss", "nmod", "dep"])
_LONGEST = 25
"""Words of a mention that are compared with others."""
_STEM = 5


class Mentions(MentionTable):
    def __init__(self, view: View) -> None:
        self.view, self.text = view, Words(view)
        super().__init__(view, resolution_order(_with_genders(attributes_of(view)), self.text))
        self.forest, self.voices = Forest(view), Voices(self.text)
        self.of_words, self.lemmas = self.text.columns, self.text.columns["lemma"]
        self.parents, self.child, self.label = self.text.parents, self.text.child, self.text.label
        self.starts = np.array([row.mention.start for row in self.attributes], np.int64)
        self.ends = np.array([row.mention.end for row in self.attributes], np.int64)
        self.persons = np.array([row.person or 0 for row in self.attributes], np.int64)
        self.quotations = self.voices.quotations[self.heads]

    @cached_property
    def anchors(self) -> dict[str, Ints]:
        """Words that stand in some relation to each mention, or NONE."""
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
        """The categorical columns."""
        rows, heads, parents = self.attributes, self.heads, self.parents[self.heads]
        return {
            "form": [row.word if row.level == "PRO" else row.level for row in rows],
            "type": [row.entity_type or "" for row in rows],
            "agreement": [f"{row.person} {row.number} {row.gender}" for row in rows],
            "determiner": [row.determiner or "" for row in rows],
            "relation": self.label("relation", heads),
            "tag": self.label("tag", heads),
            "name": self.label("name", heads),
            "shape": self.label("shape", heads),
            "lemma": self.label("lemma", heads),
            "first": self.label("lemma", self.starts),
            "first tag": self.label("tag", self.starts),
            "previous": self.label("lemma", self.starts - 1),
            "next": self.label("lemma", self.ends + 1),
            "case": self.label("lemma", self.child("case")[heads]),
            "adjective": self.label("lemma", self.child("amod")[heads]),
            "role": self.label("relation", self.text.first_conjuncts[heads]),
            "possessor": self.label("lemma", self.anchors["possessor"]),
            "equated": self.label("lemma", self.anchors["equated"]),
            "auxiliary": self.label("lemma", self.child("aux")[heads]),
            "adverb": self.label("lemma", self.child("advmod")[heads]),
            "governor": self.label("lemma", parents),
            "governor tag": self.label("tag", parents),
            "governor relation": self.label("relation", parents),
        }

    @cached_property
    def keys(self) -> dict[str, Ints]:
        """Codes that two mentions may share, MISSING where a mention has none."""
        rows, labels = self.attributes, self.labels
        lemmas = [
            None if row.level == "PRO" else lemma for row, lemma in zip(rows, labels["lemma"], strict=True)
        ]
        values: dict[str, Iterable[Hashable]] = {
            "head": lemmas,
            "head and type": (
                lemma and (lemma, row.entity_type) for lemma, row in zip(lemmas, rows, strict=True)
            ),
            "stem": (lemma and lemma[:_STEM] for lemma in lemmas),
            "core": map(self._core, rows),
            "content": (frozenset(words) or None for words in self._content),
            "last name": (row.last_name for row in rows),
            "first name": (name and name.usual_form.partition(" ")[0] for name in self.names),
            "initials": map(_initials, self.names, self.words),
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
        }
        values["possessor"] = (lemma or None for lemma in labels["possessor"])
        return {
            "string": self.strings,
            "party": self.anchors["party"],
            **{name: encode(column)[0] for name, column in values.items()},
        }

    @cached_property
    def occurrences(self) -> dict[str, Ints]:
        """For each key, how many earlier mentions share it."""
        return {name: count_earlier(codes) for name, codes in self.keys.items()}

    @cached_property
    def names(self) -> list[Name | None]:
        return [
            Name.of(self.view.words[self._core_span(row)]) if row.level == "NAM" else None
            for row in self.attributes
        ]

    @cached_property
    def bags(self) -> dict[str, csr_array]:
        """Sets of stems, as a row for each mention."""
        classes, stems = self.of_words["class"], encode(lemma[: _STEM + 1] for lemma in self.lemmas)[0]
        spans = [_compared(row) for row in self.attributes]
        content = [[word for word in span if classes[word] in _CONTENT] for span in spans]
        words = {
            "head": [[row.head] if row.level != "PRO" else [] for row in self.attributes],
            "words": content,
            "modifiers": [self._modifiers(row) for row in self.attributes],
            "names": [[word for word in each if classes[word] == "PROPN"] for each in content],
            "core names": [
                list(range(len(classes))[self._core_span(row)]) if row.level == "NAM" else []
                for row in self.attributes
            ],
            "numbers": [[word for word in each if classes[word] == "NUM"] for each in content],
        }
        return {name: _bag(rows, stems) for name, rows in words.items()}

    @cached_property
    def _content(self) -> list[list[str]]:
        classes = self.of_words["class"]
        return [
            [self.lemmas[word] for word in _compared(row) if classes[word] in _CONTENT]
            for row in self.attributes
        ]

    def _modifiers(self, row: Attributes) -> list[int]:
        return [
            child
            for child in self.forest.children[row.head]
            if self.forest.relations[child] in _MODIFIERS and row.mention.start <= child <= row.mention.end
        ]

    def _core_span(self, row: Attributes) -> slice:
        """The words from the determiner's end to the head's, leaving out what follows a name or a noun."""
        relations, start, end = (
            self.of_words["relation"],
            max(row.mention.start, row.head - _LONGEST),
            row.head,
        )
        while start < row.head and relations[start] in ("det", "punct"):
            start += 1
        while end < row.mention.end and relations[end + 1] in ("flat", "flat:name", "nummod", "dep"):
            end += 1
        return slice(start, end + 1)

    def _core(self, row: Attributes) -> str | None:
        return None if row.level == "PRO" else " ".join(self.lemmas[self._core_span(row)])

    def _participant(self, row: Attributes, quotation: int) -> Hashable:
        """Whom a first or second person stands for."""
        if row.person not in (1, 2):
            return None
        voices = self.view.speakers if row.person == 1 else self.view.addressees
        voice = voices[row.sentence] if voices else ""
        return voice or row.person, row.number == "plural", quotation != MISSING


def _with_genders(rows: list[Attributes]) -> list[Attributes]:
    """A given name shows its bearer's gender, and a bare surname takes that of its last bearer."""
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
    """For each item, the number of earlier ones with its code."""
    order = np.argsort(codes, kind="stable")
    counts = np.empty_like(codes)
    counts[order] = np.arange(len(codes)) - np.searchsorted(codes[order], codes[order])
    return counts


def _compared(row: Attributes) -> range:
    return range(max(row.mention.start, row.head - _LONGEST), min(row.mention.end, row.head + _LONGEST) + 1)


def _initials(name: Name | None, words: Sequence[str]) -> str | None:
    """The same for an acronym and for what it spells."""
    if name and " " not in name.text.strip() and any(word.isupper() for word in words):
        return name.text.strip()
    initials = Name.of(words[:_LONGEST]).initials if len(words) > 1 else ""
    return initials if len(initials) > 1 else None


def _bag(rows: list[list[int]], stems: Ints) -> csr_array:
    owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    columns = stems[[word for row in rows for word in row]]
    return csr_array((np.ones(len(owners), bool), (owners, columns)), shape=(len(rows), len(stems)))
