"""Reading CoNLL-U with CorefUD's coreference.

    # newdoc id = emma
    # global.Entity = eid-etype-head-other
    # sent_id = emma-1
    1  Emma  Emma   PROPN  NNP  _  2  nsubj  _  Entity=(e1-person-1)
    2  left  leave  VERB   VBD  _  0  root   _  SpaceAfter=No

A row has ten columns, and the last holds the mentions. A row with an ID such as `3-4` is a multiword token:
the spelling of two words together. One with an ID such as `3.1` is an empty node, which stands for a word
that is not in the text, such as a dropped pronoun. Words and empty nodes together are nodes.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from corefio.document import Document, EmptyNode, Origin, Syntax, genre_of, position_after
from corefio.files.blocks import utf8_blocks
from corefio.files.source import Source
from corefio.formats.common.cells import HASH, CellGrid, Ints
from corefio.formats.conllu.entity_reader import STANZA_ATTRIBUTE, BracketLayout, EntityReader
from corefio.lazy import Lazy
from corefio.syntax.dependencies import IN_A_CYCLE, depths

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
NEWDOC = r"#[ \t]*newdoc\b"

_FIRST_ROW = re.compile(
    r"(?:\s*#.*\n)*+\s*[01][-.\d]*(?:(?:\t[^\t\n]*){9}|(?: +\S+){9})[ \t]*$", re.MULTILINE
)
_COMMENT = re.compile(
    r"#\s*(newdoc|newpar|sent_id|speaker|addressee|meta::genre|global\.Entity)\b(?:\s+id)?\s*=?\s*(.*)"
)
_TOO_NARROW = "give it 10, separated by tabs, with _ in any that is empty"
_TOO_WIDE = (
    "CoNLL-U has 10, separated by tabs; if a further column holds the coreference, keep it, "
    "and name the format: conll-ua, or conll2012 for a last column with items such as (7)"
)
_MULTIWORD = re.compile(r"(\d{1,9})-(\d{1,9})")
_EMPTY_NODE = re.compile(r"\d{1,9}\.\d{1,9}")


def recognises(source: Source) -> bool:
    """Return whether the file has CoNLL-U's comments near its start, or begins with a row of ten columns."""
    declared = re.search(rf"^(?:{NEWDOC}|#\s*global\.Entity|#\s*sent_id)", source.head, re.MULTILINE)
    return bool(declared or _FIRST_ROW.match(source.head))


def read(source: Source) -> Iterator[Document]:
    """Yield the file's documents, reading a block of whole documents at a time."""
    layout = None
    is_stanza = False
    for first_line, text in utf8_blocks(source, NEWDOC):
        block = _Block(source, CellGrid(text), first_line)
        # Stanza keeps its input's MISC, so in a response any Entity= beside its chains is the gold.
        if STANZA_ATTRIBUTE.encode() in text and (source.role == "response" or b"Entity=" not in text):
            is_stanza = True
        for header in block.headers():
            layout = header.layout or layout  # a declaration holds for the rest of the file
            yield block.document(header, layout, is_stanza)


@dataclass
class _Header:
    """What the comments say of one document. Sentences count through the block."""

    line: int
    id: str
    first_sentence: int
    stop_sentence: int = 0
    genre: str | None = None
    layout: BracketLayout | None = None
    by_sentence: dict[str, dict[int, str]] = field(default_factory=dict)

    @property
    def sentences(self) -> range:
        return range(self.first_sentence, self.stop_sentence)

    def column(self, name: str) -> tuple[str, ...]:
        """Return a comment's value, such as the speaker, for each sentence, or () if none has it."""
        values = self.by_sentence.get(name)
        if not values:
            return ()
        return tuple(values.get(sentence, "") for sentence in self.sentences)


class _Block:
    """A run of whole documents, indexed together so that many short ones cost no more than a long one.

    Words, nodes and sentences count through the block. A row is a line of the block.

    Attributes:
        word_rows: The row of each word. `ids`, `forms` and `parents` also have an item for each.
        bounds: The first word of each sentence, and then the number of words.
        node_rows: The row of each word and empty node.
        marked: The nodes whose MISC is long enough to hold a mention.
        miscs: The MISC of each of those.
    """

    def __init__(self, source: Source, table: CellGrid, first_line: int) -> None:
        self.source, self.table, self.first_line = source, table, first_line
        rows = np.flatnonzero(~table.blank & (table.first_bytes != HASH))
        for row in rows[table.widths[rows] != MISC + 1]:
            fix = _TOO_WIDE if table.widths[row] > MISC + 1 else _TOO_NARROW
            self._fault(f"this row has {table.widths[row]} columns", fix, row)
        rows = rows[table.widths[rows] == MISC + 1]
        ids = table.numbers(rows, ID)
        self.word_rows, self.ids = rows[ids > 0], ids[ids > 0]
        starts = self.ids == 1
        starts[:1] = True
        self.bounds = np.append(np.flatnonzero(starts), len(starts))
        self.empty_rows, self.multiword_rows = self._other_rows(rows[ids <= 0])
        self._check_ids()
        self.parents = self._parents()
        self.forms = table.words(self.word_rows, FORM)
        self._columns: dict[int, tuple[str, ...]] = {}
        self.node_rows = np.sort(np.concatenate([self.word_rows, self.empty_rows]))
        self.marked = np.flatnonzero(table.lengths(self.node_rows, MISC) > len("Entity="))
        self.miscs = table.cells(self.node_rows[self.marked], MISC)

    def _other_rows(self, rows: Ints) -> tuple[Ints, Ints]:
        """Divide the rows that are not words into those of empty nodes and those of multiword tokens."""
        ids = self.table.cells(rows, ID)
        empty = np.array([_EMPTY_NODE.fullmatch(text) is not None for text in ids], bool)
        multiword = np.array([_MULTIWORD.fullmatch(text) is not None for text in ids], bool)
        for row in rows[~empty & ~multiword]:
            self._fault("the first column is not an ID", "write one such as 3, 3-4 or 3.1", row)
        return rows[empty], rows[multiword]

    def _check_ids(self) -> None:
        skips = (np.diff(self.ids, prepend=0) != 1) & (self.ids != 1)
        for row in self.word_rows[skips]:
            self._fault("this word's ID does not follow the last", "number each sentence's words from 1", row)

    def _parents(self) -> Ints:
        """Return the word that each word depends on, or -1 for none."""
        lengths = np.diff(self.bounds)
        heads = self.table.numbers(self.word_rows, HEAD)
        unreadable = (heads < 0) & ~self.table.holds(self.word_rows, HEAD, "_")
        bad = unreadable | (heads > np.repeat(lengths, lengths))
        for row in self.word_rows[bad]:
            self._fault("HEAD names no word of this sentence", "give a word's ID, 0 or _", row)
        parents = np.where((heads > 0) & ~bad, np.repeat(self.bounds[:-1], lengths) + heads - 1, -1)
        cyclic = np.flatnonzero(depths(parents) == IN_A_CYCLE)
        sentences = np.searchsorted(self.bounds, cyclic, "right")
        is_first_in_sentence = np.diff(sentences, prepend=-1) > 0
        for word in cyclic[is_first_in_sentence]:
            self._fault("the HEAD column has a cycle", "lead every word to the root", self.word_rows[word])
        parents[cyclic] = -1
        return parents

    def headers(self) -> list[_Header]:
        """Return what the comments say of each document, which also divides the block into documents."""
        lines = np.flatnonzero(self.table.first_bytes == HASH)
        sentences = np.searchsorted(self.word_rows[self.bounds[:-1]], lines).tolist()
        headers = [_Header(0, "", 0)]
        for line, sentence, text in zip(lines.tolist(), sentences, self.table.lines(lines), strict=True):
            if not (found := _COMMENT.match(text)):
                continue
            name, value = found.groups()
            header = headers[-1]
            if name == "newdoc" and header.first_sentence == sentence and not header.id:
                header.line, header.id = line, value
            elif name == "newdoc":
                headers.append(_Header(line, value, sentence))
            elif name == "global.Entity":
                header.layout = BracketLayout.of(value)
            elif name == "meta::genre":
                header.genre = value
            else:
                header.by_sentence.setdefault(name, {})[sentence] = value
        for header, following in pairwise(headers):
            header.stop_sentence = following.first_sentence
        headers[-1].stop_sentence = len(self.bounds) - 1
        if len(headers) == 1 and self.first_line == 1:
            headers[0].id = headers[0].id or self.source.stem
        return headers

    def document(self, header: _Header, layout: BracketLayout | None, is_stanza: bool) -> Document:
        """Return the document that a header describes. `layout` gives the fields of its brackets."""
        bounds = self.bounds[header.first_sentence : header.stop_sentence + 1]
        start, stop = int(bounds[0]), int(bounds[-1])
        rows = self.word_rows[start:stop]
        starts = (0, *(bounds[1:-1] - start).tolist())
        empty_nodes = self._empty_nodes(start, stop)
        positions = [node.position for node in empty_nodes.values()]
        lines = np.sort(np.append(rows, list(empty_nodes))) if empty_nodes else rows
        reader = EntityReader(
            self.source,
            layout,
            positions=sorted([*range(len(rows)), *positions]),
            lines=lines + self.first_line,
            sentences=self._sentences(rows, lines, bounds - start, empty_nodes),
            empty_nodes=tuple(empty_nodes.values()),
        )
        first_node = int(np.searchsorted(self.node_rows, lines[0])) if len(lines) else 0
        first, last = np.searchsorted(self.marked, (first_node, first_node + len(lines)))
        read_entities = reader.read_stanza if is_stanza else reader.read
        paragraphs = header.by_sentence.get("newpar", {}).keys() & header.sentences
        return Document(
            id=header.id,
            words=self.forms[start:stop],
            sentence_starts=starts,
            paragraph_starts=tuple(sorted({0, *(starts[at - header.first_sentence] for at in paragraphs)})),
            space_after=Lazy(lambda: self._space_after(rows)),
            speakers=header.column("speaker"),
            addressees=header.column("addressee"),
            genre=header.genre or genre_of(header.id),
            syntax=self._syntax(start, stop),
            entities=read_entities((self.marked[first:last] - first_node).tolist(), self.miscs[first:last]),
            empty_nodes=tuple(empty_nodes.values()),
            sentence_ids=header.column("sent_id"),
            origin=Origin(self.source.name, self.first_line + header.line),
        )

    @staticmethod
    def _sentences(rows: Ints, lines: Ints, bounds: Ints, empty_nodes: dict[int, EmptyNode]) -> list[int]:
        """Return the sentence of each node, given the lines of the words and of all nodes."""
        sentences = np.searchsorted(rows[bounds[1:-1]], lines, "right")
        sentences[np.searchsorted(lines, list(empty_nodes))] = [
            node.sentence for node in empty_nodes.values()
        ]
        return list(sentences.tolist())

    def _empty_nodes(self, start: int, stop: int) -> dict[int, EmptyNode]:
        """Return the empty nodes among these words, by row."""
        if not len(self.empty_rows) or start == stop:
            return {}
        after = self.word_rows[start - 1] if start else -1
        before = self.word_rows[stop] if stop < len(self.word_rows) else len(self.table.widths)
        rows = self.empty_rows[slice(*np.searchsorted(self.empty_rows, (after, before)))]
        first_sentence = np.searchsorted(self.bounds, start)
        nodes = {}
        for row, line in zip(rows.tolist(), self.table.lines(rows), strict=True):
            cells = line.split("\t")
            major, minor = cells[ID].split(".")
            previous = int(np.searchsorted(self.word_rows, row)) - 1
            # Node 0.1 belongs to the word after it, and the others to the word before.
            starts_sentence = int(major) == 0
            word = previous + starts_sentence
            if start <= word < stop:
                sentence = np.searchsorted(self.bounds, word, "right") - 1 - first_sentence
                position = position_after(previous - start, int(minor), starts_sentence=starts_sentence)
                nodes[row] = EmptyNode(position, int(sentence), cells[ID], cells[FORM], cells[DEPS])
        return nodes

    def _syntax(self, start: int, stop: int) -> Syntax:
        def cells(index: int) -> tuple[str, ...]:
            if index not in self._columns:
                self._columns[index] = self.table.words(self.word_rows, index)
            values = self._columns[index][start:stop]
            return values if values.count("_") < len(values) else ()

        def column(index: int) -> Sequence[str]:
            return Lazy(lambda: cells(index))

        def local_parents() -> list[int]:
            parents = self.parents[start:stop]
            parsed = parents.max(initial=-1) >= 0 or cells(DEPREL)
            return list(np.maximum(parents - start, -1).tolist()) if parsed else []

        return Syntax(
            lemmas=column(LEMMA),
            upos=column(UPOS),
            xpos=column(XPOS),
            features=column(FEATS),
            parents=Lazy(local_parents),
            relations=column(DEPREL),
            enhanced=column(DEPS),
        )

    def _space_after(self, rows: Ints) -> list[bool]:
        """Return whether a space follows each word.

        Within a multiword token none does if its words spell it, as in "don't". Joining the others would
        make a word that does not exist, such as "deel" from the "de" and "el" of "del".
        """
        spaces = ["SpaceAfter=No" not in misc for misc in self.table.cells(rows, MISC)]
        span = np.searchsorted(self.multiword_rows, (rows[0] - 1, rows[-1])) if len(rows) else (0, 0)
        tokens = self.multiword_rows[slice(*span)]
        forms = self.table.cells(rows, FORM) if len(tokens) else []
        for word, line in zip(np.searchsorted(rows, tokens).tolist(), self.table.lines(tokens), strict=True):
            cells = line.split("\t")
            first, last = map(int, cells[ID].split("-"))
            last_word = word + last - first
            is_spelled = "".join(forms[word : last_word + 1]).casefold() == cells[FORM].casefold()
            for place in range(word, min(last_word + 1, len(rows))):
                spaces[place] = "SpaceAfter=No" not in cells[MISC] if place == last_word else not is_spelled
        return spaces

    def _fault(self, cause: str, fix: str, line: int) -> None:
        self.source.fault(cause, fix, self.first_line + int(line))
