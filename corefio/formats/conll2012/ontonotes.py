"""The columns that OntoNotes has between a word and its coreference. None is read until it is asked for."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from corefio.document import Syntax
from corefio.files.source import MAX_NESTING
from corefio.formats.common.cells import CellGrid, Ints
from corefio.lazy import Lazy

TAG, PARSE_BIT, LEMMA, SPEAKER, NAMED_ENTITY = 4, 5, 6, 9, 10

_BLANKS = ("-", "_", "*")
_PARSE_BIT = re.compile(r"((?:\([^()*\s]+)*+)\*(\)*)")
_NAME_BIT = re.compile(r"((?:\([^()*\s]+)*+)\*?(\)*)")
_IN_A_LEAF = str.maketrans({"(": "-LRB-", ")": "-RRB-"})


@dataclass(frozen=True)
class Columns:
    """Those of one document."""

    table: CellGrid
    rows: Ints
    words: tuple[str, ...]
    sentence_starts: tuple[int, ...]
    fault: Callable[[str, str, int], None]

    def syntax(self) -> Syntax:
        return Syntax(
            xpos=Lazy(lambda: self._cells(TAG)),
            lemmas=Lazy(self._lemmas),
            trees=Lazy(self._trees),
            named_entities=Lazy(self._named_entities),
        )

    def speakers(self) -> Sequence[str]:
        return Lazy(self._speakers)

    def _cells(self, column: int) -> list[str]:
        """Empty if a row lacks the column, or all are blank."""
        if not len(self.rows) or self.table.widths[self.rows].min() <= column + 1:
            return []
        return (
            [] if self.table.holds(self.rows, column, *_BLANKS).all() else self.table.cells(self.rows, column)
        )

    def _speakers(self) -> list[str]:
        cells = self._cells(SPEAKER)
        return (
            ["" if cells[word] in _BLANKS else cells[word] for word in self.sentence_starts] if cells else []
        )

    def _lemmas(self) -> list[str]:
        """OntoNotes gives only some, such as those of predicates. The word stands in for the rest."""
        cells = self._cells(LEMMA)
        return [word if cell in _BLANKS else cell for word, cell in zip(self.words, cells, strict=False)]

    def _trees(self) -> list[str]:
        bits = self._cells(PARSE_BIT)
        if not any(bit.startswith("(") for bit in bits):  # another dialect's column
            return []
        tags = self._cells(TAG) or ["XX"] * len(bits)
        sentences = map(range, self.sentence_starts, (*self.sentence_starts[1:], len(bits)))
        trees = [self._tree(sentence, bits, tags) for sentence in sentences]
        return trees if all(trees) else []

    def _tree(self, sentence: range, bits: list[str], tags: list[str]) -> str:
        if len(sentence) == bits[sentence.start : sentence.stop].count("*"):
            return f"(TOP {' '.join(self._leaf(word, tags) for word in sentence)})"  # it was not parsed
        pieces, depth = [], 0
        for word in sentence:
            if not (found := _PARSE_BIT.fullmatch(bits[word])):
                return self._no_tree(f"{bits[word][:40]!r} is not a parse bit", word)
            if (depth := depth + found[1].count("(")) > MAX_NESTING:
                return self._no_tree(f"the tree is nested deeper than the limit of {MAX_NESTING}", word)
            depth -= len(found[2])
            if depth < 0 or (depth == 0) != (word == sentence[-1]):
                return self._no_tree("the parse bits do not close where the sentence ends", word)
            pieces.append(f"{found[1].replace('(', ' (')} {self._leaf(word, tags)}{found[2]}")
        return "".join(pieces).lstrip()

    def _leaf(self, word: int, tags: list[str]) -> str:
        tag, form = (
            "_".join(text.translate(_IN_A_LEAF).split()) or "_" for text in (tags[word], self.words[word])
        )
        return f"({tag} {form})"

    def _no_tree(self, cause: str, word: int) -> str:
        self.fault(
            cause, "write one tree for each sentence, in bits such as (TOP(S(NP* and *))", self.rows[word]
        )
        return ""

    def _named_entities(self) -> Iterator[tuple[int, int, str]]:
        cells = self._cells(NAMED_ENTITY)
        if not any(cell.startswith("(") for cell in cells):
            return
        fix = "write (PERSON) on one word, or (PERSON* on the first and *) on the last"
        opened: list[tuple[int, str]] = []
        for word, cell in enumerate(cells):
            if cell in _BLANKS:
                continue
            found = _NAME_BIT.fullmatch(cell)
            opened += [(word, label) for label in found[1].split("(")[1:]] if found else []
            if not found or len(found[2]) > len(opened):
                self.fault(f"{cell[:40]!r} neither opens nor closes a named entity", fix, self.rows[word])
                continue
            for _ in found[2]:
                start, label = opened.pop()
                yield start, word, label
        for word, _ in opened:
            self.fault("a named entity opens here and never closes", fix, self.rows[word])
