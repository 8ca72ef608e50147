"""The columns that OntoNotes has between a word and its coreference.

    word   tag   parse bit    lemma  frameset  sense  speaker  named entity
    Emma   NNP   (TOP(S(NP*)  -      -         -      Jane     (PERSON)
    left   VBD   (VP*)))      leave  01        1      Jane     *

A parse bit is the part of the sentence's tree that belongs to one word, with a star where the word goes.
Scoring needs none of these columns, so none is read until it is asked for.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from corefio.document import Syntax
from corefio.files.source import MAX_NESTING, Source
from corefio.formats.common.cells import CellGrid, Ints
from corefio.lazy import Lazy
from corefio.syntax.treebank.tags import BRACKET_ESCAPES

TAG, PARSE_BIT, LEMMA, SPEAKER, NAMED_ENTITY = 4, 5, 6, 9, 10

_BLANKS = ("-", "_", "*")
_PARSE_BIT = re.compile(r"((?:\([^()*\s]+)*+)\*(\)*)")
_NAME_BIT = re.compile(r"((?:\([^()*\s]+)*+)\*?(\)*)")
_IN_A_LEAF = str.maketrans({bracket: BRACKET_ESCAPES[bracket] for bracket in "()"})


@dataclass(frozen=True)
class Columns:
    """The columns of one document. The table starts at `first_line` of the source."""

    table: CellGrid
    rows: Ints
    words: tuple[str, ...]
    sentence_starts: tuple[int, ...]
    source: Source
    first_line: int

    def syntax(self) -> Syntax:
        """Return the tags, lemmas, trees and named entities."""
        return Syntax(
            xpos=Lazy(lambda: self._cells(TAG)),
            lemmas=Lazy(self._lemmas),
            trees=Lazy(self._trees),
            named_entities=Lazy(self._named_entities),
        )

    def speakers(self) -> Sequence[str]:
        """Return the speaker of each sentence."""
        return Lazy(self._speakers)

    def _cells(self, column: int) -> list[str]:
        """Return a cell for each word, or none if a row lacks the column or all its cells are blank."""
        coreference_columns = self.table.widths[self.rows] - 1
        if not len(self.rows) or column >= coreference_columns.min():
            return []
        if self.table.holds(self.rows, column, *_BLANKS).all():
            return []
        return self.table.cells(self.rows, column)

    def _speakers(self) -> list[str]:
        cells = self._cells(SPEAKER)
        if not cells:
            return []
        return ["" if cells[word] in _BLANKS else cells[word] for word in self.sentence_starts]

    def _lemmas(self) -> list[str]:
        """Return the lemmas. OntoNotes gives only some, so the word stands in for the rest."""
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
        """Return the sentence's tree in the treebank's brackets, or "" if its parse bits are malformed."""
        if len(sentence) == bits[sentence.start : sentence.stop].count("*"):
            return f"(TOP {' '.join(self._leaf(word, tags) for word in sentence)})"  # it was not parsed
        pieces, depth = [], 0
        for word in sentence:
            if not (found := _PARSE_BIT.fullmatch(bits[word])):
                return self._no_tree(f"{bits[word][:40]!r} is not a parse bit", word)
            openings, closings = found.groups()
            depth += openings.count("(")
            if depth > MAX_NESTING:
                return self._no_tree(f"the tree is nested deeper than the limit of {MAX_NESTING}", word)
            depth -= len(closings)
            tree_ends, sentence_ends = depth == 0, word == sentence[-1]
            if depth < 0 or tree_ends != sentence_ends:
                return self._no_tree("the parse bits do not close where the sentence ends", word)
            pieces.append(f"{openings.replace('(', ' (')} {self._leaf(word, tags)}{closings}")
        return "".join(pieces).lstrip()

    def _leaf(self, word: int, tags: list[str]) -> str:
        return f"({_in_a_leaf(tags[word])} {_in_a_leaf(self.words[word])})"

    def _no_tree(self, cause: str, word: int) -> str:
        self._fault(cause, "write one tree for each sentence, in bits such as (TOP(S(NP* and *))", word)
        return ""

    def _named_entities(self) -> Iterator[tuple[int, int, str]]:
        """Yield the first word, the last word and the label of each named entity."""
        cells = self._cells(NAMED_ENTITY)
        if not any(cell.startswith("(") for cell in cells):
            return
        fix = "write (PERSON) on one word, or (PERSON* on the first and *) on the last"
        opened: list[tuple[int, str]] = []
        for word, cell in enumerate(cells):
            if cell in _BLANKS:
                continue
            found = _NAME_BIT.fullmatch(cell)
            if found:
                opened.extend((word, label) for label in found[1].split("(")[1:])
            if not found or len(found[2]) > len(opened):
                self._fault(f"{cell[:40]!r} neither opens nor closes a named entity", fix, word)
                continue
            for _ in found[2]:
                start, label = opened.pop()
                yield start, word, label
        for word, _ in opened:
            self._fault("a named entity opens here and never closes", fix, word)

    def _fault(self, cause: str, fix: str, word: int) -> None:
        self.source.fault(cause, fix, self.first_line + int(self.rows[word]))


def _in_a_leaf(text: str) -> str:
    """Return the text without the brackets and spaces that would break a tree."""
    return "_".join(text.translate(_IN_A_LEAF).split()) or "_"
