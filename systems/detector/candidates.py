"""Candidate mentions, and the spans that a dependency tree allows them."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from corefio import Mention, Text
from corefio.document import Span
from corefio.syntax.dependencies import depths

_NEVER_HEADS = frozenset(["aux", "aux:pass", "case", "cc", "cop", "det", "mark", "punct"])
_CLOSERS = {"(": ")", "[": "]", "“": "”", "‘": "’", "``": "''", "-LRB-": "-RRB-", '"': '"'}


class Candidate(NamedTuple):
    head: int
    coordinated: bool
    """Whether it takes the head's conjuncts: "Ann and Bob" has the same head as "Ann"."""


class Forest:
    """A text's dependency trees. Punctuation is no word's child, and never the edge of a subtree."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self.parents, self.relations = list(text.syntax.parents), list(text.syntax.relations)
        self.children: list[list[int]] = [[] for _ in self.parents]
        for word, parent in enumerate(self.parents):
            if parent >= 0 and self.relations[word] != "punct":
                self.children[parent].append(word)
        self.first, self.last = list(range(len(self.parents))), list(range(len(self.parents)))
        for word in (-depths(self.parents)).argsort(kind="stable").tolist():
            for child in self.children[word]:
                self.first[word] = min(self.first[word], self.first[child])
                self.last[word] = max(self.last[word], self.last[child])

    @cached_property
    def candidates(self) -> list[Candidate]:
        coordinated = {self.parents[word] for word, name in enumerate(self.relations) if name == "conj"}
        return [
            Candidate(word, whole)
            for word, relation in enumerate(self.relations)
            if relation not in _NEVER_HEADS
            for whole in ((True, False) if word in coordinated else (False,))
        ]

    def candidate_of(self, mention: Mention) -> Candidate:
        head = self.text.syntax.head_of(*mention.span)
        later = (child for child in self.children[head] if head < child <= mention.end)
        return Candidate(head, any(self.relations[child] == "conj" for child in later))

    def by_candidate(self, mentions: Iterable[Mention]) -> dict[Candidate, Mention]:
        """Of several mentions with one head, the longest."""
        ordered = sorted((mention for mention in mentions if not mention.zero), key=lambda m: m.end - m.start)
        return {self.candidate_of(mention): mention for mention in ordered}

    def best_span(self, head: int, margins: Sequence[float]) -> Span:
        """The head with the run of children on each side whose margins add up to the most."""
        scored = list(zip(self.children[head], margins, strict=True))
        left = _best_run([item for item in reversed(scored) if item[0] < head])
        right = _best_run([item for item in scored if item[0] > head])
        start = min([head, *(self.first[child] for child in left)])
        end = max([head, *(self.last[child] for child in right)])
        return self._balanced(start, end)

    def _balanced(self, start: int, end: int) -> Span:
        """With the other half of a pair of brackets or quotation marks, if that lies just outside."""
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
    sums = list(accumulate((margin for _, margin in outwards), initial=0.0))
    return [child for child, _ in outwards[: sums.index(max(sums))]]
