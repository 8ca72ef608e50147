"""Writing CoNLL-U with CorefUD's `Entity=` coreference."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from corefio.document import Document
from corefio.formats.common.brackets import cell
from corefio.formats.common.losses import Content
from corefio.formats.conllu.entity_writer import DECLARATION, EntityWriter

HOLDS = frozenset(Content) - {
    Content.TREES,
    Content.NAMED_ENTITIES,
    Content.LEVELS,
    Content.MINIMAL,
    Content.OPTIONAL,
    Content.TANGLED,
    Content.CUT_WORDS,
    Content.INTERLEAVED,
    Content.ACROSS_SENTENCES,
}


def render(documents: Iterable[Document]) -> Iterator[str]:
    entities = EntityWriter()
    for document in documents:
        yield f"# newdoc id = {document.id}\n# global.Entity = {DECLARATION}\n"
        if document.genre:
            yield f"# meta::genre = {cell(document.genre)}\n"
        yield from _Rows(document, entities).sentences(document.id.replace(" ", "_"))


def written_id(document: Document) -> str:
    return document.id


class _Rows:
    def __init__(self, document: Document, entities: EntityWriter) -> None:
        self.document, syntax = document, document.syntax
        self.zeros = {node.position: node for node in document.empty_nodes}
        self.positions = sorted([*range(len(document.words)), *self.zeros])
        self.values = entities.values(document, self.zeros)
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
            position = self.positions[node]
            misc = [f"Entity={self.values[position]}"] if position in self.values else []
            if zero := self.zeros.get(position):
                minor += 1
                row = f"{major}.{minor}\t{cell(zero.word)}\t_\t_\t_\t_\t_\t_\t{zero.dependencies}"
            else:
                word, major, minor = words.start + major, major + 1, 0
                head = max(self.parents[word] - words.start + 1, 0) if self.parents else 0
                row = "\t".join([str(major), *self.cells[word], str(head), self.relations[word], "_"])
                misc += [] if self.spaces[word] else ["SpaceAfter=No"]
            yield f"{row}\t{'|'.join(misc) or '_'}\n"


def _item(column: Sequence[str], sentence: int) -> str:
    return cell(column[sentence], "") if column else ""
