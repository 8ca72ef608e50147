"""Reading the identity layer of CoNLL-UA, the format of Universal Anaphora, ARRAU and the CODI-CRAC tasks.

    # global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC IDENTITY BRIDGING DISCOURSE_DEIXIS
    # newdoc id = emma
    1  her     _ _ _ _ _ _ _ _  (EntityID=2|MarkableID=m1(EntityID=1|MarkableID=m2)  _  _
    2  father  _ _ _ _ _ _ _ _  )                                                    _  _

A markable is a mention, or an expression that does not refer, whose EntityID ends in `-Pseudo`. A closing
bracket has no id, and closes the markable that opened last. The chains are those that the Universal Anaphora
scorer reads when it is given `remove_split_antecedent`.
"""

import re
from collections.abc import Iterator

from corefio.document import Document, Mention, Origin, genre_of
from corefio.files.blocks import utf8_blocks
from corefio.files.source import Source
from corefio.formats.common.cells import tabbed
from corefio.formats.conllu.reader import NEWDOC
from corefio.problems import Notice, describe_place

_USUAL_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC IDENTITY BRIDGING DISCOURSE_DEIXIS"
_DECLARED = re.compile(r"#[ \t]*global\.columns[ \t]*=(.*\bIDENTITY\b.*)")
_FIRST_MARKABLE = re.compile(r"\((?<=[ \t]\()(?:EntityID|MarkableID)=")
_NEWDOC = re.compile(rf"{NEWDOC}(?:\s+id)?\s*=?\s*(.*)")
_BRACKET = re.compile(r"\)|\([^()]*")
_UNREAD_COLUMNS = {"BRIDGING": "bridging references", "DISCOURSE_DEIXIS": "discourse deixis"}
_LAST_PIECE = "a CoNLL-UA markable is in several pieces, and only the last counts, as in the official scorer"


def recognises(source: Source) -> bool:
    """Return whether the file declares a column IDENTITY, or has a cell that opens a markable."""
    return bool(_DECLARED.search(source.head) or _FIRST_MARKABLE.search(source.head))


def read(source: Source) -> Iterator[Document]:
    """Yield the file's documents."""
    declared = _DECLARED.search(source.head)
    columns = {
        name: place for place, name in enumerate((declared[1] if declared else _USUAL_COLUMNS).split())
    }
    draft = _Draft(source, columns, source.stem, 1)
    for first_line, block in utf8_blocks(source, NEWDOC):
        for line, row in enumerate(tabbed(block).decode().split("\n"), first_line):
            if not row:
                draft.sentence_starts.add(len(draft.words))
            elif not row.startswith("#"):
                draft.add_row(row.split("\t"), line)
            elif newdoc := _NEWDOC.match(row):
                if draft.words:
                    yield draft.document()
                draft = _Draft(source, columns, newdoc[1], line)
    if draft.words:
        yield draft.document()


class _Draft:
    """One document, while its rows are being read. `columns` gives the place of each column by its name."""

    def __init__(self, source: Source, columns: dict[str, int], name: str, line: int) -> None:
        self.source, self.columns, self.name, self.line = source, columns, name, line
        self.words: list[str] = []
        self.sentence_starts = {0}
        self.markables: dict[str, tuple[str, Mention | None]] = {}
        """The entity of each markable and, once it has closed, its mention."""
        self.open: list[tuple[str, int, int]] = []
        """The id, first word and line of each markable that has not closed."""
        self.warnings: set[str] = set()

    def add_row(self, cells: list[str], line: int) -> None:
        identity = self.columns["IDENTITY"]
        if len(cells) <= identity:
            fix = f"give it every column up to IDENTITY, which is number {identity + 1}, with _ if empty"
            self.source.fault(f"this row has {len(cells)} columns", fix, line)
            return
        if "-" in cells[0] and cells[identity] == "_":
            return  # A multiword token only repeats the words that follow it.
        self.words.append(cells[self.columns.get("FORM", 1)])
        for column, layer in _UNREAD_COLUMNS.items():
            if (place := self.columns.get(column, len(cells))) < len(cells) and cells[place] != "_":
                self._leave_out(layer)
        if cells[identity] != "_":
            self._add_brackets(cells[identity], line)

    def _add_brackets(self, cell: str, line: int) -> None:
        word = len(self.words) - 1
        if _BRACKET.sub("", cell):
            fix = "write _, or brackets such as (EntityID=1|MarkableID=m1 and )"
            self.source.fault(f"{cell[:40]!r} is not a cell of the IDENTITY column", fix, line)
        for bracket in _BRACKET.findall(cell):
            if bracket != ")":
                self.open.append((self._start_markable(bracket, line), word, line))
            elif self.open:
                name, first, _ = self.open.pop()
                entity, _ = self.markables[name]
                self.markables[name] = entity, Mention(first, word)
            else:
                fix = "add '(EntityID=...|MarkableID=...' to its first word"
                self.source.fault("a markable closes here but never opened", fix, line)

    def _start_markable(self, bracket: str, line: int) -> str:
        """Note the markable that an opening bracket describes, and return its id."""
        fields = dict(field.partition("=")[::2] for field in bracket.removeprefix("(").split("|"))
        name, entity = fields.get("MarkableID", ""), fields.get("EntityID", "")
        if not name or not entity:
            self.source.fault("this markable lacks an id", "give it both EntityID and MarkableID", line)
        elif name in self.markables:
            self.warnings.add(_LAST_PIECE)
        if "ElementOf" in fields:
            self._leave_out("split antecedents")
        self.markables[name] = entity, None
        return name

    def document(self) -> Document:
        for _, _, line in self.open:
            self.source.fault("a markable opens here and never closes", "add ')' to its last word", line)
        entities: dict[str, list[Mention]] = {}
        for entity, mention in self.markables.values():
            if entity.endswith("-Pseudo"):
                self._leave_out("non-referring expressions")
            elif mention:
                entities.setdefault(entity, []).append(mention)
        place = describe_place(self.source.name, self.line, self.name)
        return Document(
            id=self.name,
            words=tuple(self.words),
            sentence_starts=tuple(sorted(self.sentence_starts - {len(self.words)})),
            genre=genre_of(self.name),
            entities=tuple(map(tuple, entities.values())),
            origin=Origin(self.source.name, self.line),
            notices=tuple(Notice(message, place) for message in sorted(self.warnings)),
        )

    def _leave_out(self, layer: str) -> None:
        self.warnings.add(f"only CoNLL-UA's identity layer is read, which leaves out its {layer}")
