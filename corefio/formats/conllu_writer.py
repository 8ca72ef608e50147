"""Writing CoNLL-U with CorefUD's `Entity=` coreference."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby

from corefio.contents import Content
from corefio.document import Document, Mention
from corefio.formats.brackets import Marked, brackets_by_node, cell

HOLDS = frozenset(Content) - {
    Content.TREES,
    Content.NAMED_ENTITIES,
    Content.LEVELS,
    Content.MINIMAL,
    Content.OPTIONAL,
    Content.CROSSING,
    Content.CUT_WORDS,
    Content.INTERLEAVED,
    Content.ACROSS_SENTENCES,
}

_RESERVED = re.compile(r"[-()|=\[\]\s]")


def render(documents: Iterable[Document]) -> Iterator[str]:
    numbers = count(1)  # an eid is unique in the file
    for place, document in enumerate(documents, 1):
        name = cell(document.id, "")
        yield f"# newdoc id = {name}\n" if name else "# newdoc\n"
        yield "# global.Entity = eid-etype-head-other\n"
        if document.genre:
            yield f"# meta::genre = {cell(document.genre)}\n"
        yield from _Rows(document, numbers).sentences(name.replace(" ", "_") or f"d{place}")


class _Rows:
    def __init__(self, document: Document, numbers: Iterator[int]) -> None:
        self.document, syntax = document, document.syntax
        self.zeros = {node.position: node for node in document.empty_nodes}
        self.positions = sorted([*range(len(document.words)), *self.zeros])
        self.nodes = {position: node for node, position in enumerate(self.positions)}
        self.brackets = brackets_by_node(
            piece
            for entity, number in zip(document.entities, numbers, strict=False)
            for mention in entity
            for piece in self._pieces(mention, f"e{number}")
        )
        blank = ["_"] * len(document.words)
        columns = document.words, syntax.lemmas, syntax.upos, syntax.xpos, syntax.features
        self.cells = list(zip(*(map(cell, column or blank) for column in columns), strict=True))
        self.parents, self.relations = tuple(syntax.parents), tuple(syntax.relations or blank)
        self.spaces = tuple(document.space_after) or (True,) * len(blank)

    def sentences(self, prefix: str) -> Iterator[str]:
        document, paragraphs = self.document, set(self.document.paragraph_starts)
        for number, words in enumerate(filter(None, document.sentences)):
            if len(paragraphs) > 1 and words.start in paragraphs:
                yield "# newpar\n"
            name = _item(document.sentence_ids, number) or f"{prefix}-{number + 1}"
            yield f"# sent_id = {name}\n"
            for label, column in (("speaker", document.speakers), ("addressee", document.addressees)):
                if value := _item(column, number):
                    yield f"# {label} = {value}\n"
            text = "".join(self.cells[word][0] + " " * self.spaces[word] for word in words)
            yield f"# text = {text.rstrip()}\n"
            yield from self._rows(words)
            yield "\n"

    def _rows(self, words: range) -> Iterator[str]:
        major = minor = 0
        for node in range(*(bisect_left(self.positions, word - 0.5) for word in (words.start, words.stop))):
            misc = [f"Entity={''.join(self.brackets[node])}"] if node in self.brackets else []
            if zero := self.zeros.get(self.positions[node]):
                minor += 1
                row = f"{major}.{minor}\t{cell(zero.word)}\t_\t_\t_\t_\t_\t_\t{zero.dependencies}"
            else:
                word, major, minor = words.start + major, major + 1, 0
                head = max(self.parents[word] - words.start + 1, 0) if self.parents else 0
                row = "\t".join([str(major), *self.cells[word], str(head), self.relations[word], "_"])
                misc += [] if self.spaces[word] else ["SpaceAfter=No"]
            yield f"{row}\t{'|'.join(misc) or '_'}\n"

    def _pieces(self, mention: Mention, name: str) -> Iterator[Marked]:
        positions = mention.positions
        head = mention.zero.position if mention.zero else mention.head
        place = "" if head is None else bisect_right(positions, head)
        fields = f"-{_RESERVED.sub('_', mention.type or '')}-{place}".rstrip("-")
        nodes = enumerate(self.nodes[position] for position in positions)
        runs = [[node for _, node in run] for _, run in groupby(nodes, lambda pair: pair[1] - pair[0])]
        for number, run in enumerate(runs, 1):
            label = f"{name}[{number}/{len(runs)}]" if len(runs) > 1 else name
            yield Marked(run[0], run[-1], f"({label}{fields}", f"{label})", f"({label}{fields})")


def _item(column: Sequence[str], sentence: int) -> str:
    return cell(column[sentence], "") if column else ""
