"""A text's words and dependency trees as columns. Each ends in a blank, for the word NONE."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from corefio import Text
from harness.scorers.arrays import Bools, Ints
from harness.systems.learning.mention_table import encode
from harness.systems.linguistics.word_labels import require_dependencies, word_labels

NONE = -1
_CLIMB = 8


class Words:
    def __init__(self, text: Text) -> None:
        require_dependencies(text, "the ranker")
        self.text = text
        self.columns = {name: [*column, ""] for name, column in word_labels(text).items()}
        self.columns["main relation"] = [name.partition(":")[0] for name in self.columns["relation"]]
        self._codes = {name: encode(column) for name, column in self.columns.items()}
        self.parents = np.array([*text.syntax.parents, NONE])
        self.places = np.append(np.arange(len(text.words)), NONE)

    def label(self, name: str, words: Ints) -> list[str]:
        column = self.columns[name]
        return [column[word] for word in words.tolist()]

    def having(self, name: str, values: Collection[str]) -> Bools:
        codes, distinct = self._codes[name]
        return np.array([value in values for value in distinct])[codes]

    def related(self, *relations: str) -> Bools:
        """Whether each word bears one of the relations, or a subtype of one."""
        return self.having("relation", relations) | self.having("main relation", relations)

    def child(self, *relations: str) -> Ints:
        return self.first_child(self.related(*relations))

    def first_child(self, eligible: Bools) -> Ints:
        words = np.flatnonzero(eligible & (self.parents != NONE))
        parents, firsts = np.unique(self.parents[words], return_index=True)
        found = np.full(len(self.parents), NONE)
        found[parents] = words[firsts]
        return found

    def nearest_above(self, wanted: Bools) -> Ints:
        """Each word itself if it is wanted, or else its closest such ancestor within a few steps."""
        found = self.places
        for _ in range(_CLIMB):
            found = np.where(wanted[found], found, self.parents[found])
        return np.where(wanted[found], found, NONE)

    @cached_property
    def first_conjuncts(self) -> Ints:
        """The word that bears a coordination's relation for all its conjuncts."""
        return self.nearest_above(~self.related("conj"))

    @cached_property
    def equated(self) -> Ints:
        """What each word is in apposition to, or is predicated of."""
        predicate = (self.child("cop") != NONE) | self.related("xcomp")
        predicate |= self.having("lemma", ["as"])[self.child("case", "mark")]
        first = self.first_conjuncts
        above = self.parents[first]
        cases = [
            (self.related("appos")[first], above),
            (self.related("csubj")[first], self.child("expl")[above]),
            (self.related("dislocated")[first], self.subjects[above]),
            (predicate | predicate[first], self.subjects),
        ]
        equated: Ints = np.select([applies for applies, _ in cases], [words for _, words in cases], NONE)
        return equated

    @cached_property
    def subjects(self) -> Ints:
        """Each word's subject, or the one that it understands from a word above it."""
        own, above = self.child("nsubj", "csubj", "expl"), self.parents
        controller = self.child("obj", "iobj")[above]
        own = np.where((own == NONE) & self.related("xcomp") & (controller < self.places), controller, own)
        own = np.where((own == NONE) & self.related("acl"), above, own)
        relative = self.having("tag", ("WP", "WDT"))[own] & self.related("acl")
        subjects: Ints = np.where(relative, above, own)[self.nearest_above(own != NONE)]
        return subjects
