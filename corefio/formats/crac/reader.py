"""Reading the plain text of CRAC 2025's track for language models, which has a document on each line.

    Emma|[e1 Woodhouse|e1] loved her|[e1],[e2 father|e2] .

After a word and a bar, `[e1` opens a mention of entity e1, `e1]` closes one, and `[e1]` does both. A token
that starts with `##` is an empty node, such as a dropped pronoun. Documents have no ids and no sentences.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from corefio.document import Document, Entity, Mention, Origin, genre_of
from corefio.files.blocks import blocks
from corefio.files.source import Source, stem_of
from corefio.formats.common.broken_marks import checked
from corefio.formats.crac.nodes import EMPTY_NODE, Nodes
from corefio.problems import InputError

_ITEM = r"(?:\[[\w.]*\d\]?|[\w.]*\d\])"
_ITEMS = re.compile(rf"{_ITEM}(?:,{_ITEM})*")
_MARKED = re.compile(r"\S\|\[[\w.]*\d(?:[\],\s]|$)")
_MEANT_AS_ITEMS = re.compile(r"\[[\w.]*\d|\d\]")
_ITEMS_IN_PROSE = re.compile(rf"\|(?>{_ITEMS.pattern})(?=[^\s|])(?!,[\[\w]|\w*\d)")
_PUNCTUATION_BEFORE_MARKED_WORD = re.compile(r'(?<!\S)["“‘«„(¿¡]++(?=\w[^\s|]*+\|)')


@dataclass(frozen=True, kw_only=True, eq=False)
class LineDocument(Document):
    """A line of a file. It is a document, unless the key shows that the whole file is one."""

    written: str


def recognises(source: Source) -> bool:
    """Return whether a mention is marked near the start or, failing that, the file is a lone .txt."""
    return (source.alone and source.ends_in(".txt")) or has_marks(source.head)


def read(source: Source) -> Iterator[Document]:
    """Yield a document for each line that is not blank."""
    for first_line, block in blocks(source, r"[^\n]"):
        for line, text in enumerate(block.split("\n"), first_line):
            if text.strip():
                yield checked(_Parser(text, Origin(source.name, line)).document(), source)


def has_marks(text: str) -> bool:
    """Return whether a mention opens somewhere in the text."""
    return "|[" in text and _MARKED.search(text) is not None


def is_prose(text: str) -> bool:
    """Return whether punctuation touches a mark, which shows that the text is not divided into tokens."""
    return _ITEMS_IN_PROSE.search(text) is not None


def answer_of(answer: str, id: str, origin: Origin) -> Document:
    """Return a model's answer as one document. It may have several lines, and prose such as `Emma|[e1]'s`."""
    tokenised = " ".join(answer.split())
    if is_prose(tokenised):
        tokenised = _ITEMS_IN_PROSE.sub(r"\g<0> ", tokenised)
        tokenised = _PUNCTUATION_BEFORE_MARKED_WORD.sub(r"\g<0> ", tokenised)
    return replace(_Parser(tokenised, origin).document(), id=id, genre=genre_of(id), written="")


def joined(lines: Sequence[LineDocument]) -> Document:
    """Return the lines of a file as one answer, which is named after the file."""
    origin = lines[0].origin
    answer = answer_of("\n".join(line.written for line in lines), stem_of(origin.file or ""), origin)
    return replace(answer, dataset=lines[0].dataset)


def reads_as_markup(word: str) -> bool:
    """Return whether a word would be taken for an empty node, or for a word with brackets."""
    _, bar, suffix = word.rpartition("|")
    return word.startswith(EMPTY_NODE) or bool(bar and _MEANT_AS_ITEMS.search(suffix))


class _Parser:
    """The parser of one document. Its nodes are the words and the empty nodes, counted together."""

    def __init__(self, text: str, origin: Origin) -> None:
        self.text, self.origin = text, origin._replace(format="crac")
        self.faults: list[InputError] = []
        self.forms = list(filter(None, text.replace("\t", " ").split(" ")))
        self.items: dict[int, list[str]] = {}
        for node in [node for node, form in enumerate(self.forms) if "|" in form]:
            self._split(node)
        self.nodes = Nodes(self.forms)
        if not self.nodes.words:
            cause = "this line has only empty nodes"
            raise InputError(cause, "add the document's words", origin.file, origin.line)

    def document(self) -> LineDocument:
        """Return the document. Marks that make no mention are listed as its `faults`."""
        entities = self._entities()
        return LineDocument(
            written=self.text,
            id="",
            words=self.nodes.words,
            entities=entities,
            empty_nodes=tuple(self.nodes.zeros.values()),
            origin=self.origin,
            faults=tuple(self.faults),
        )

    def _split(self, node: int) -> None:
        """Separate a token such as `her|[e1],[e2` into its word and its brackets."""
        form, _, suffix = self.forms[node].rpartition("|")
        if form and _ITEMS.fullmatch(suffix):
            self.forms[node], self.items[node] = form, suffix.split(",")
        elif _MEANT_AS_ITEMS.search(suffix):
            self._fault("has malformed brackets", "write the word, |, and items such as [e1,[e2],e3]", node)
            self.forms[node] = form or self.forms[node]

    def _entities(self) -> tuple[Entity, ...]:
        entities: dict[str, list[Mention]] = {}
        opened: dict[str, list[int]] = {}
        for node, items in self.items.items():
            # In the order written, as text2text-coref reads them: `[e1,e1]` is a mention of one word.
            for item in items:
                name = item.strip("[]")
                mentions, stack = entities.setdefault(name, []), opened.setdefault(name, [])
                opens, closes = item[0] == "[", item[-1] == "]"
                if opens:
                    stack.append(node)
                if closes and stack:
                    mentions.append(self.nodes.mention(stack.pop(), node))
                elif closes:
                    cause = f"closes a mention of {name} that never opened"
                    self._fault(cause, f"add [{name} to its first word", node)
        for node, name in sorted((node, name) for name, stack in opened.items() for node in stack):
            self._fault(f"opens a mention of {name} that never closes", f"add {name}] to its last word", node)
        return tuple(tuple(mentions) for mentions in entities.values() if mentions)

    def _fault(self, cause: str, fix: str, node: int) -> None:
        cause = f"word {node + 1}, {self.forms[node][:40]!r}, {cause}"
        self.faults.append(InputError(cause, fix, self.origin.file, self.origin.line))
