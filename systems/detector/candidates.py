"""Candidate mentions, and the spans that a dependency tree allows them.

Nearly any word may head a mention. The mention's span is that word with the subtrees of some of its children.
Words are counted through the document.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from corefio import Mention, Text
from corefio.document import Span
from corefio.syntax.dependencies import children_of, depths

_NEVER_HEADS = frozenset(["aux", "aux:pass", "case", "cc", "cop", "det", "mark", "punct"])
_CLOSERS = {"(": ")", "[": "]", "“": "”", "‘": "’", "``": "''", "-LRB-": "-RRB-", '"': '"'}


class Candidate(NamedTuple):
    """A possible mention, known by its head word."""

    head: int
    coordinated: bool
    """This tells "Ann and Bob", which takes the head's conjuncts, from "Ann", which has the same head."""


class Forest:
    """A text's dependency trees, with the `first` and `last` word of each word's subtree.

    Punctuation is no word's child here, so it is never the edge of a subtree.
    """

    def __init__(self, text: Text) -> None:
        self.text = text
        self.parents, self.relations = list(text.syntax.parents), list(text.syntax.relations)
        self.children = [
            [child for child in children if self.relations[child] != "punct"]
            for children in children_of(self.parents)
        ]
        self.first, self.last = list(range(len(self.parents))), list(range(len(self.parents)))
        deepest_first = (-depths(self.parents)).argsort(kind="stable").tolist()
        for word in deepest_first:
            for child in self.children[word]:
                self.first[word] = min(self.first[word], self.first[child])
                self.last[word] = max(self.last[word], self.last[child])

    @cached_property
    def candidates(self) -> list[Candidate]:
        """There is a candidate for each word that is not a function word, or two if it has conjuncts."""
        has_conjuncts = {self.parents[word] for word, name in enumerate(self.relations) if name == "conj"}
        candidates = []
        for word, relation in enumerate(self.relations):
            if relation in _NEVER_HEADS:
                continue
            if word in has_conjuncts:
                candidates.append(Candidate(word, coordinated=True))
            candidates.append(Candidate(word, coordinated=False))
        return candidates

    def candidate_of(self, mention: Mention) -> Candidate:
        """Return the candidate that stands for a mention."""
        head = self.text.syntax.head_of(*mention.span)
        later = (child for child in self.children[head] if head < child <= mention.end)
        return Candidate(head, any(self.relations[child] == "conj" for child in later))

    def by_candidate(self, mentions: Iterable[Mention]) -> dict[Candidate, Mention]:
        """Return the mentions by their candidates. Where several have one candidate, the longest wins."""
        ordered = sorted((mention for mention in mentions if not mention.zero), key=lambda m: m.end - m.start)
        return {self.candidate_of(mention): mention for mention in ordered}

    def best_span(self, head: int, margins: Sequence[float]) -> Span:
        """Return the span of the head with the best run of children on each side.

        `margins` has a score for each child, which is positive if the child seems to belong to the mention.
        """
        scored = list(zip(self.children[head], margins, strict=True))
        left = _best_run([item for item in reversed(scored) if item[0] < head])
        right = _best_run([item for item in scored if item[0] > head])
        start = min([head, *(self.first[child] for child in left)])
        end = max([head, *(self.last[child] for child in right)])
        return self._balanced(start, end)

    def _balanced(self, start: int, end: int) -> Span:
        """Widen a span to a bracket or quotation mark just outside it, whose partner lies inside."""
        words, inside = self.text.words, self.text.words[start : end + 1]
        sentence = self.text.sentences[self.text.sentence_of(start)]
        for opener, closer in _CLOSERS.items():
            unclosed = inside.count(opener) - inside.count(closer)
            odd = opener == closer and inside.count(opener) % 2
            if (unclosed > 0 or odd) and end + 1 in sentence and words[end + 1] == closer:
                end += 1
            elif (unclosed < 0 or odd) and start - 1 in sentence and words[start - 1] == opener:
                start -= 1
        return start, end


def _best_run(outwards: list[tuple[int, float]]) -> list[int]:
    """Return the first few children, as many as make their margins add up to the most."""
    sums = list(accumulate((margin for _, margin in outwards), initial=0.0))
    return [child for child, _ in outwards[: sums.index(max(sums))]]
