"""The lines of a brat .ann file: its spans, and the links among them that are coreference."""

import re
from typing import NamedTuple

from corefio.document import Span
from corefio.files.source import Source
from corefio.formats.common.relations import coreference_names

_TEXT_BOUND = re.compile(r"(T\S+)\s+(\S+) +(\d{1,9} +\d{1,9}(?:; *\d{1,9} +\d{1,9})*+)(?:\s+(.*))?")
_SKIPPED = re.compile(r"[AMNE]\d|#")
_LITBANK_LABEL = re.compile(r"(?:PROP|NOM|PRON)_[A-Z]+")
_LITBANK_ENTITY = re.compile(r".*-\d+")
_LITBANK_RELATIONS = ("cop", "appos")


class TextBound(NamedTuple):
    line: int
    label: str
    pieces: tuple[Span, ...]
    text: str


class _Link(NamedTuple):
    line: int
    name: str
    ends: list[str]
    is_equivalence: bool


class Annotations:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.spans: dict[str, TextBound] = {}
        self.links: list[tuple[str, str]] = []
        self._declared: list[_Link] = []
        for line, text in enumerate(source.text().split("\n"), 1):
            if text := text.strip():
                self._read(text, line)
        known = set(self.spans)
        if self._fold_entity_names() or any(
            _LITBANK_LABEL.fullmatch(span.label) for span in self.spans.values()
        ):
            self._declared = [link for link in self._declared if link.name.lower() not in _LITBANK_RELATIONS]
        names, self.notices = coreference_names(
            source,
            "brat",
            (link.name for link in self._declared),
            unnamed={link.name for link in self._declared if link.is_equivalence},
            has_links=bool(self.links),
        )
        for link in self._declared:
            if link.name in names:
                self._add(link, known)

    def _read(self, text: str, line: int) -> None:
        if found := _TEXT_BOUND.fullmatch(text):
            if found[1] in self.spans:
                self.source.fault(f"the id {found[1][:40]} is used twice", "give each span its own", line)
            numbers = map(int, found[3].replace(";", " ").split())
            self.spans[found[1]] = TextBound(
                line, found[2], tuple(zip(numbers, numbers, strict=True)), found[4] or ""
            )
            return
        match text.split():
            case ["*", name, *ends] if ends:
                self._declared.append(_Link(line, name, ends, True))
            case [label, name, one, other, *_] if label.startswith("R"):
                self._declared.append(
                    _Link(line, name, [end.rpartition(":")[2] for end in (one, other)], False)
                )
            case _ if not _SKIPPED.match(text):
                fix = "write a span such as 'T1<tab>Person 0 5<tab>Alice', a relation or an equivalence"
                self.source.fault(f"{text[:40]!r} is not a brat annotation", fix, line)

    def _add(self, link: _Link, known: set[str]) -> None:
        for end in link.ends:
            if end not in known and not _SKIPPED.match(end):
                self.source.fault(f"no span has the id {end[:40]}", "add its line, or unlink it", link.line)
            self.links.append((link.ends[0], end))

    def _fold_entity_names(self) -> bool:
        """LitBank's way: a second line on a mention's span is labelled with its entity's name, as Emma-3."""
        named = {name: span for name, span in self.spans.items() if _LITBANK_ENTITY.fullmatch(span.label)}
        typed = {span.pieces: name for name, span in self.spans.items() if name not in named} if named else {}
        if not any(span.pieces in typed for span in named.values()):
            return False
        for name, span in named.items():
            self.links.append((name, f" {span.label}"))  # no id has a space
            if span.pieces in typed:
                self.links.append((name, typed[span.pieces]))
                del self.spans[name]
            else:
                self.spans[name] = span._replace(label="Mention")
        return True
