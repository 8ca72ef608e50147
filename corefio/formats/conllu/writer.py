"""Writing CoNLL-U with CorefUD's coreference.

    # newdoc id = emma
    # global.Entity = eid-etype-head-other
    # sent_id = emma-1
    # text = Emma left
    1  Emma  Emma   PROPN  NNP  _  2  nsubj  _  Entity=(e1-person-1)
    2  left  leave  VERB   VBD  _  0  root   _  _

An empty node, which stands for a word that is not in the text, gets a row with an ID such as `2.1`. Its
position is a fraction between the indexes of the words around it.
"""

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
    """Yield the text of the documents, a few lines at a time."""
    entities = EntityWriter()
    for document in documents:
        yield f"# newdoc id = {document.id}\n# global.Entity = {DECLARATION}\n"
        if document.genre:
            yield f"# meta::genre = {cell(document.genre)}\n"
        yield from _Rows(document, entities).sentences(document.id.replace(" ", "_"))


def written_id(document: Document) -> str:
    """Return the id that follows `# newdoc`, which can be any."""
    return document.id


class _Rows:
    """The columns of one document, ready to be written."""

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
        """Yield each sentence's comments and rows. One that has no id is numbered after `prefix`."""
        document, paragraphs = self.document, set(self.document.paragraph_starts)
        for number, words in enumerate(filter(None, document.sentences)):
            if len(paragraphs) > 1 and words.start in paragraphs:
                yield "# newpar\n"
            name = _item(document.sentence_ids, number) or f"{prefix}-{number + 1}"
            yield f"# sent_id = {name}\n"
            for label, column in (("speaker", document.speakers), ("addressee", document.addressees)):
                if value := _item(column, number):
                    yield f"# {label} = {value}\n"
            text = "".join(self.cells[word][0] + (" " if self.spaces[word] else "") for word in words)
            yield f"# text = {text.rstrip()}\n"
            yield from self._rows(words)
            yield "\n"

    def _rows(self, words: range) -> Iterator[str]:
        # An empty node is in the sentence of the word nearest to it.
        first = bisect_left(self.positions, words.start - 0.5)
        stop = bisect_left(self.positions, words.stop - 0.5)
        word_id = empty_id = 0
        for position in self.positions[first:stop]:
            misc = [f"Entity={self.values[position]}"] if position in self.values else []
            if zero := self.zeros.get(position):
                empty_id += 1
                row = f"{word_id}.{empty_id}\t{cell(zero.word)}\t_\t_\t_\t_\t_\t_\t{zero.dependencies}"
            else:
                word = words.start + word_id
                word_id, empty_id = word_id + 1, 0
                head = max(self.parents[word] - words.start + 1, 0) if self.parents else 0
                row = "\t".join([str(word_id), *self.cells[word], str(head), self.relations[word], "_"])
                if not self.spaces[word]:
                    misc.append("SpaceAfter=No")
            yield f"{row}\t{'|'.join(misc) or '_'}\n"


def _item(column: Sequence[str], sentence: int) -> str:
    return cell(column[sentence], "") if column else ""
