"""The text of CRAC 2025's LLM track: a document a line, with brackets such as `word|[e1` and `word|e1]`."""

import re
from collections.abc import Iterator
from math import floor

from corefio.document import Document, EmptyNode, Entity, Mention, Origin
from corefio.source import Source

EMPTY_NODE = "##"

_ITEM = r"(?:\[[\w.]*\d\]?|[\w.]*\d\])"
_ITEMS = re.compile(rf"{_ITEM}(?:,{_ITEM})*")
_MARKED = re.compile(r"\S\|\[[\w.]*\d(?:[\],\s]|$)")
_MEANT_AS_ITEMS = re.compile(r"\[[\w.]*\d|\d\]")


def recognises(source: Source) -> bool:
    return _MARKED.search(source.head) is not None


def read(source: Source) -> Iterator[Document]:
    for first_line, block in source.blocks(""):
        for line, text in enumerate(block.split("\n"), first_line):
            if text.strip():
                yield _Line(source, line, text).document()


def reads_as_markup(word: str) -> bool:
    return word.startswith(EMPTY_NODE) or (
        "|" in word and bool(_MEANT_AS_ITEMS.search(word.rpartition("|")[2]))
    )


class _Line:
    """Nodes are the words and the empty nodes, counted together."""

    def __init__(self, source: Source, line: int, text: str) -> None:
        self.source, self.line = source, line
        self.forms = list(filter(None, text.replace("\t", " ").split(" ")))
        self.items: dict[int, list[str]] = {}
        for node in [node for node, form in enumerate(self.forms) if "|" in form]:
            self._split(node)
        self.words = [form for form in self.forms if not form.startswith(EMPTY_NODE)]
        self.zeros: dict[float, EmptyNode] = {}
        self.positions = self._positions() if len(self.words) < len(self.forms) else None

    def document(self) -> Document:
        return Document(
            id="",
            words=tuple(self.words),
            entities=self._entities(),
            empty_nodes=tuple(self.zeros.values()),
            origin=Origin(self.source.name, self.line),
        )

    def _split(self, node: int) -> None:
        form, _, suffix = self.forms[node].rpartition("|")
        if form and _ITEMS.fullmatch(suffix):
            self.forms[node], self.items[node] = form, suffix.split(",")
        elif _MEANT_AS_ITEMS.search(suffix):
            self._fault("has malformed brackets", "write the word, |, and items such as [e1,[e2],e3]", node)

    def _positions(self) -> list[float]:
        """The format has no sentences, so an empty node belongs to the word before it, if there is one."""
        if not self.words:
            raise self.source.error("this line has only empty nodes", "add the document's words", self.line)
        positions: list[float] = []
        words = run = 0
        for form in self.forms:
            if form.startswith(EMPTY_NODE):
                run += 1
                position = words - 1 + ((words == 0) + run / max(10, run + 1)) / 2
                word = form.removeprefix(EMPTY_NODE) or "_"
                self.zeros[position] = EmptyNode(position, 0, f"{words}.{run}", word)
                positions.append(position)
            else:
                positions.append(words)
                words, run = words + 1, 0
        return positions

    def _entities(self) -> tuple[Entity, ...]:
        entities: dict[str, list[Mention]] = {}
        opened: dict[str, list[int]] = {}
        for node, items in self.items.items():
            # Their order says nothing. Closings go first, as a one-word mention would be written [e1].
            for item in sorted(items, key=lambda item: item[0] == "[") if len(items) > 1 else items:
                name = item.strip("[]")
                mentions, stack = entities.setdefault(name, []), opened.setdefault(name, [])
                if item[0] == "[":
                    stack.append(node)
                if item[-1] == "]" and stack:
                    mentions.append(self._mention(stack.pop(), node))
                elif item[-1] == "]":
                    self._fault(
                        f"closes a mention of {name} that never opened",
                        f"add [{name} to its first word",
                        node,
                    )
        for node, name in sorted((node, name) for name, stack in opened.items() for node in stack):
            self._fault(f"opens a mention of {name} that never closes", f"add {name}] to its last word", node)
        return tuple(tuple(mentions) for mentions in entities.values() if mentions)

    def _mention(self, first: int, last: int) -> Mention:
        if self.positions is None:
            return Mention(first, last)
        positions = self.positions[first : last + 1]
        words = [int(position) for position in positions if position not in self.zeros]
        if not words:
            nearest = floor(positions[0] + 0.5)
            return Mention(nearest, nearest, nodes=tuple(positions), zero=self.zeros[positions[0]])
        return Mention(words[0], words[-1], nodes=tuple(positions) if len(words) < len(positions) else None)

    def _fault(self, cause: str, fix: str, node: int) -> None:
        self.source.fault(f"word {node + 1}, {self.forms[node][:40]!r}, {cause}", fix, self.line)
