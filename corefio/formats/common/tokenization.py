"""Words and sentences for the formats that give raw text and character offsets.

The rules are simple, and follow the Penn Treebank's. Mentions take precedence over them: a word is cut where
a mention starts or ends inside it, and no sentence starts inside a mention.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import Any

import numpy as np

from corefio.document import Document, Span
from corefio.formats.common.cells import Ints
from corefio.lazy import Lazy

_WORD = re.compile(
    r"""(
      (?:(?:Mrs?|Ms|Dr|St|Prof|Jr|Sr)\.|(?:[A-Z]\.){2,})           # Mr. and U.S.
    | \d++(?:[.,:]\d++)++                                          # 3.14 and 10:30
    | \w+(?=n['’]t\b) | n['’]t\b | \w++                            # do, n't and plain words
    | ['’](?:s|re|ve|ll|d|m)\b                                     # clitics
    | -[LR][RSC]B- | (?<!\S)/[.?](?!\S) | `` | '' | --++ | \.\.++  # the treebank's punctuation
    | \S
    )""",
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"""[.!?]["'”’)\]]{0,3}\s++(?=["'“‘(\[`]{0,3}[^\Wa-z])""")
_PARAGRAPH_END = re.compile(r"\n[^\S\n]*+\n")


class SplitText:
    """A text split so that each of `spans` is whole words. Spans count characters, with exclusive ends."""

    def __init__(self, text: str, spans: Iterable[Span]) -> None:
        self._text = text
        self._spans = np.array(list(spans), np.int64).reshape(-1, 2)
        edges = np.cumsum(list(map(len, _WORD.split(text))))  # gaps and words alternate
        starts, ends = edges[:-1:2], edges[1::2]
        span_edges = np.unique(self._spans)
        is_inside_word = np.searchsorted(starts, span_edges) > np.searchsorted(ends, span_edges, "right")
        cuts = span_edges[is_inside_word]
        self._starts: list[int] = np.sort(np.append(starts, cuts)).tolist()
        self._ends: list[int] = np.sort(np.append(ends, cuts)).tolist()
        self.words = tuple(text[start:end] for start, end in zip(self._starts, self._ends, strict=True))

    def span(self, start: int, end: int) -> Span | None:
        """Return the first and last word of these characters, or None if they are all white space."""
        first, last = bisect_right(self._ends, start), bisect_left(self._starts, end) - 1
        return (first, last) if first <= last and start < end else None

    def fields(self) -> dict[str, Any]:
        """Return the fields of a `Document` that describe the text."""
        starts, ends = np.array(self._starts, np.int64), np.array(self._ends, np.int64)
        paragraphs = self._words_after(_PARAGRAPH_END, starts)
        sentences = self._words_after(_SENTENCE_END, starts)
        sentences = [word for word in sentences if not _is_abbreviation(self.words[word - 1])]
        return {
            "words": self.words,
            "sentence_starts": tuple(sorted({0, *paragraphs, *sentences})),
            "paragraph_starts": tuple(sorted({0, *paragraphs})),
            "space_after": Lazy(lambda: (np.append(starts[1:], -1)[: len(ends)] != ends).tolist()),
        }

    def document(self, **fields: Any) -> Document:
        """Return a document that has this text, and these other fields."""
        return Document(**(self.fields() | fields))

    def _words_after(self, pattern: re.Pattern[str], starts: Ints) -> list[int]:
        """Return the words that follow a match of the pattern, unless the break is inside a span."""
        words = np.searchsorted(starts, [found.end() for found in pattern.finditer(self._text)])
        words = words[(words > 0) & (words < len(starts))]
        opened = np.searchsorted(np.sort(self._spans[:, 0]), starts[words])
        closed = np.searchsorted(np.sort(self._spans[:, 1]), starts[words], "right")
        return list(words[opened <= closed].tolist())


def _is_abbreviation(word: str) -> bool:
    return word[0].isalpha() and word.endswith(".")
