"""A text's words and dependency trees as arrays, so that the ranker can ask about all words at once.

A word is its index in the text, and NONE stands for no word. Each array ends in a blank item, which NONE
indexes, so lookups can be chained without checks.
"""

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
    """The columns of a parsed text: lemma, tag, class (UPOS), relation, shape and name (entity label)."""

    def __init__(self, text: Text) -> None:
        require_dependencies(text, "the ranker")
        self.text = text
        self.columns = {name: [*column, ""] for name, column in word_labels(text).items()}
        self.columns["main relation"] = [name.partition(":")[0] for name in self.columns["relation"]]
        self._codes = {name: encode(column) for name, column in self.columns.items()}
        self.parents = np.array([*text.syntax.parents, NONE])
        self.places = np.append(np.arange(len(text.words)), NONE)

    def label(self, name: str, words: Ints) -> list[str]:
        """Return these words' values in one column."""
        column = self.columns[name]
        return [column[word] for word in words.tolist()]

    def having(self, name: str, values: Collection[str]) -> Bools:
        """Return whether each word has one of the values in a column."""
        codes, distinct = self._codes[name]
        return np.array([value in values for value in distinct])[codes]

    def related(self, *relations: str) -> Bools:
        """Return whether each word bears one of the relations, or a subtype of one."""
        return self.having("relation", relations) | self.having("main relation", relations)

    def child(self, *relations: str) -> Ints:
        """Return each word's first child that bears one of the relations, or NONE."""
        return self.first_child(self.related(*relations))

    def first_child(self, eligible: Bools) -> Ints:
        """Return each word's first child among the eligible words, or NONE."""
        words = np.flatnonzero(eligible & (self.parents != NONE))
        parents, firsts = np.unique(self.parents[words], return_index=True)
        found = np.full(len(self.parents), NONE)
        found[parents] = words[firsts]
        return found

    def nearest_above(self, wanted: Bools) -> Ints:
        """Return each word itself if it is wanted, or else its closest such ancestor within a few steps."""
        found = self.places
        for _ in range(_CLIMB):
            found = np.where(wanted[found], found, self.parents[found])
        return np.where(wanted[found], found, NONE)

    @cached_property
    def first_conjuncts(self) -> Ints:
        """For each word, the one that bears the relation of its whole coordination, or else itself."""
        return self.nearest_above(~self.related("conj"))

    @cached_property
    def equated(self) -> Ints:
        """For each word, the one that it is in apposition to or is predicated of, or NONE."""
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
        direct, above = self.child("nsubj", "csubj", "expl"), self.parents
        controller = self.child("obj", "iobj")[above]
        direct = np.where(
            (direct == NONE) & self.related("xcomp") & (controller < self.places), controller, direct
        )
        direct = np.where((direct == NONE) & self.related("acl"), above, direct)
        relative = self.having("tag", ("WP", "WDT"))[direct] & self.related("acl")
        subjects: Ints = np.where(relative, above, direct)[self.nearest_above(direct != NONE)]
        return subjects
