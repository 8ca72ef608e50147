"""CoNLL-U with CorefUD's `Entity=` coreference."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from corefio.document import Document, EmptyNode, Origin, Syntax, genre_of
from corefio.files.source import Source
from corefio.formats.common.cells import HASH, CellGrid, Ints
from corefio.formats.conllu.entity_reader import EntityReader, Layout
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
_MULTIWORD = re.compile(r"(\d{1,9})-(\d{1,9})")
_EMPTY_NODE = re.compile(r"\d{1,9}\.\d{1,9}")


def recognises(source: Source) -> bool:
    declared = re.search(rf"^(?:{NEWDOC}|#\s*global\.Entity|#\s*sent_id)", source.head, re.MULTILINE)
    return bool(declared or _FIRST_ROW.match(source.head))


def read(source: Source) -> Iterator[Document]:
    layout = None
    for first_line, text in source.blocks(NEWDOC):
        block = _Block(source, CellGrid(text), first_line)
        for header in block.headers():
            layout = header.layout or layout  # a declaration holds for the rest of the file
            yield block.document(header, layout)


@dataclass
class _Header:
    """What the comments say of one document. Sentences count through the block."""

    line: int
    id: str
    first_sentence: int
    stop_sentence: int = 0
    genre: str | None = None
    layout: Layout | None = None
    by_sentence: dict[str, dict[int, str]] = field(default_factory=dict)

    def column(self, name: str) -> tuple[str, ...]:
        values = self.by_sentence.get(name)
        return (
            tuple(values.get(at, "") for at in range(self.first_sentence, self.stop_sentence))
            if values
            else ()
        )


class _Block:
    """Whole documents, indexed together so that many short ones cost no more than a long one."""

    def __init__(self, source: Source, table: CellGrid, first_line: int) -> None:
        self.source, self.table, self.first_line = source, table, first_line
        rows = np.flatnonzero(~table.blank & (table.first_bytes != HASH))
        for row in rows[table.widths[rows] != MISC + 1]:
            fix = "give it 10, separated by tabs, with _ in any that is empty"
            self._fault(f"this row has {table.widths[row]} columns", fix, row)
        rows = rows[table.widths[rows] == MISC + 1]
        ids = table.numbers(rows, ID)
        self.word_rows, self.ids = rows[ids > 0], ids[ids > 0]
        starts = self.ids == 1
        starts[:1] = True
        self.bounds = np.append(np.flatnonzero(starts), len(starts))
        """The first word of each sentence, and the number of words."""
        self.empty_rows, self.multiword_rows = self._other_rows(rows[ids <= 0])
        self._check_ids()
        self.parents = self._parents()
        self.forms = table.cells(self.word_rows, FORM)
        self._columns: dict[int, list[str]] = {}
        nodes = np.sort(np.concatenate([self.word_rows, self.empty_rows]))
        self.node_rows = nodes
        self.marked = np.flatnonzero(table.lengths(nodes, MISC) > len("Entity="))
        self.miscs = table.cells(nodes[self.marked], MISC)

    def _other_rows(self, rows: Ints) -> tuple[Ints, Ints]:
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
        """Counted through the block."""
        lengths = np.diff(self.bounds)
        heads = self.table.numbers(self.word_rows, HEAD)
        bad = (heads > np.repeat(lengths, lengths)) | (heads < 0) & ~self.table.holds(
            self.word_rows, HEAD, "_"
        )
        for row in self.word_rows[bad]:
            self._fault("HEAD names no word of this sentence", "give a word's ID, 0 or _", row)
        parents = np.where((heads > 0) & ~bad, np.repeat(self.bounds[:-1], lengths) + heads - 1, -1)
        cyclic = np.flatnonzero(depths(parents) == IN_A_CYCLE)
        for word in cyclic[np.diff(np.searchsorted(self.bounds, cyclic, "right"), prepend=-1) > 0]:
            self._fault("the HEAD column has a cycle", "lead every word to the root", self.word_rows[word])
        parents[cyclic] = -1
        return parents

    def headers(self) -> list[_Header]:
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
                header.layout = Layout.of(value)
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

    def document(self, header: _Header, layout: Layout | None) -> Document:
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
            positions=sorted([*range(len(rows)), *positions]) if positions else range(len(rows)),
            lines=lines + self.first_line,
            sentences=self._sentences(rows, lines, bounds - start, empty_nodes),
            empty_nodes=tuple(empty_nodes.values()),
        )
        first_node = int(np.searchsorted(self.node_rows, lines[0])) if len(lines) else 0
        first, last = np.searchsorted(self.marked, (first_node, first_node + len(lines)))
        paragraphs = header.by_sentence.get("newpar", {}).keys() & range(
            header.first_sentence, header.stop_sentence
        )
        return Document(
            id=header.id,
            words=tuple(self.forms[start:stop]),
            sentence_starts=starts,
            paragraph_starts=tuple(sorted({0, *(starts[at - header.first_sentence] for at in paragraphs)})),
            space_after=Lazy(lambda: self._space_after(rows)),
            speakers=header.column("speaker"),
            addressees=header.column("addressee"),
            genre=header.genre or genre_of(header.id),
            syntax=self._syntax(start, stop),
            entities=reader.read((self.marked[first:last] - first_node).tolist(), self.miscs[first:last]),
            empty_nodes=tuple(empty_nodes.values()),
            sentence_ids=header.column("sent_id"),
            origin=Origin(self.source.name, self.first_line + header.line),
        )

    @staticmethod
    def _sentences(rows: Ints, lines: Ints, bounds: Ints, empty_nodes: dict[int, EmptyNode]) -> list[int]:
        """The sentence of each node, given the lines of the words and of all nodes."""
        sentences = np.searchsorted(rows[bounds[1:-1]], lines, "right")
        sentences[np.searchsorted(lines, list(empty_nodes))] = [
            node.sentence for node in empty_nodes.values()
        ]
        return list(sentences.tolist())

    def _empty_nodes(self, start: int, stop: int) -> dict[int, EmptyNode]:
        """By line. Node 0.1 belongs to the word after it, and the others to the word before."""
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
            leads = int(major) == 0
            if start <= previous + leads < stop:
                sentence = np.searchsorted(self.bounds, previous + leads, "right") - 1 - first_sentence
                fraction = int(minor) / max(10, int(minor) + 1)  # 5.10 comes after 5.9
                position = previous - start + (leads + fraction) / 2
                nodes[row] = EmptyNode(position, int(sentence), cells[ID], cells[FORM], cells[DEPS])
        return nodes

    def _syntax(self, start: int, stop: int) -> Syntax:
        def cells(index: int) -> list[str]:
            if index not in self._columns:
                self._columns[index] = self.table.cells(self.word_rows, index)
            own = self._columns[index][start:stop]
            return own if any(cell != "_" for cell in own) else []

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
        spaces = ["SpaceAfter=No" not in misc for misc in self.table.cells(rows, MISC)]
        span = np.searchsorted(self.multiword_rows, (rows[0] - 1, rows[-1])) if len(rows) else (0, 0)
        tokens = self.multiword_rows[slice(*span)]
        for word, line in zip(np.searchsorted(rows, tokens).tolist(), self.table.lines(tokens), strict=True):
            cells = line.split("\t")
            first, last = map(int, cells[ID].split("-"))
            for place in range(word, min(word + last - first + 1, len(rows))):
                spaces[place] = place == word + last - first and "SpaceAfter=No" not in cells[MISC]
        return spaces

    def _fault(self, cause: str, fix: str, line: int) -> None:
        self.source.fault(cause, fix, self.first_line + int(line))
