"""The lines of a brat .ann file: its spans, and the links among them that are coreference.

    T1  Person 0 5  Alice             a span, which brat calls a text-bound annotation
    T2  Person 9 12;17 20  the cat    a span in two pieces
    R1  Coreference Arg1:T2 Arg2:T1   a relation between two spans
    *   Coreference T1 T2 T3          an equivalence among any number
    T3  Cluster2 24 27  she           a span whose label names its chain
    A1  Cluster T1 2                  an attribute that does so

Other attributes, normalisations, events and notes, whose ids start with A, M, N, E or #, are passed over.
"""

import re
from typing import NamedTuple

from corefio.document import Span
from corefio.files.source import Source
from corefio.formats.common.relations import coreference_names, names_chain
from corefio.problems import Notice

_TEXT_BOUND = re.compile(r"(T\S+)\s+(\S+) +(\d{1,9} +\d{1,9}(?:; *\d{1,9} +\d{1,9})*+)(?:\s+(.*))?")
_SKIPPED = re.compile(r"[AMNE]\d|#")
_ANNOTATION = re.compile(r"(?:[TRAMNE#]\d+|\*)\t|(?:[TR]\d+|\*) +\S+ +(?:\d|\S*T\d)")
_CHAIN_ATTRIBUTE = re.compile(r"(?:cluster|chain|coref[a-z]*)(?:[-_]?id)?|entity[-_]?id", re.IGNORECASE)
_BY_LABEL = "brat spans with the same numbered label were taken as one entity"
_LITBANK_LABEL = re.compile(r"(?:PROP|NOM|PRON)_[A-Z]+")
_LITBANK_ENTITY = re.compile(r".*-\d+")
_LITBANK_RELATIONS = ("cop", "appos")


class TextBound(NamedTuple):
    """A span's line in the file, its label, its pieces in characters, and its own copy of its text."""

    line: int
    label: str
    pieces: tuple[Span, ...]
    text: str


class _Link(NamedTuple):
    """A relation or an equivalence, with its name and the ids that it joins."""

    line: int
    name: str
    ends: list[str]
    is_equivalence: bool


class Annotations:
    """The spans of one file by id, the pairs of ids that corefer, and warnings about the relations."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.spans: dict[str, TextBound] = {}
        self.links: list[tuple[str, str]] = []
        self._declared: list[_Link] = []
        for line, text in enumerate(source.text().split("\n"), 1):
            if (text := text.strip()) and not self._continue_quote(text):
                self._read(text, line)
        known = set(self.spans)
        names_entities = self._fold_entity_names()
        is_litbank = names_entities or any(_LITBANK_LABEL.fullmatch(s.label) for s in self.spans.values())
        labels_chains = self._fold_chain_labels()
        if is_litbank:
            self._declared = [link for link in self._declared if link.name.lower() not in _LITBANK_RELATIONS]
        names, self.notices = coreference_names(
            source,
            "brat",
            (link.name for link in self._declared),
            unnamed={link.name for link in self._declared if link.is_equivalence},
            has_links=bool(self.links),
        )
        if labels_chains:
            self.notices.append(Notice(_BY_LABEL, source.name))
        for link in self._declared:
            if link.name in names:
                self._add(link, known)

    def _continue_quote(self, text: str) -> bool:
        """Add the line to the last span's text if that runs over a line break, and return whether it does."""
        if not self.spans or _ANNOTATION.match(text):
            return False
        name, span = next(reversed(self.spans.items()))
        length = sum(end - start for start, end in span.pieces)
        if not span.text or len(span.text) + len(text) > length:
            return False
        self.spans[name] = span._replace(text=f"{span.text}\n{text}")
        return True

    def _read(self, text: str, line: int) -> None:
        if found := _TEXT_BOUND.fullmatch(text):
            span_id, label, offsets, quoted = found.groups("")
            if span_id in self.spans:
                self.source.fault(f"the id {span_id[:40]} is used twice", "give each span its own", line)
            numbers = list(map(int, offsets.replace(";", " ").split()))
            pieces = tuple(zip(numbers[::2], numbers[1::2], strict=True))
            self.spans[span_id] = TextBound(line, label, pieces, quoted)
            return
        match text.split():
            case ["*", name, *ends] if ends:
                self._declared.append(_Link(line, name, ends, is_equivalence=True))
            case [label, name, one, other, *_] if label.startswith("R"):
                ends = [argument.rpartition(":")[2] for argument in (one, other)]
                self._declared.append(_Link(line, name, ends, is_equivalence=False))
            case [label, name, span_id, chain] if label.startswith("A") and _CHAIN_ATTRIBUTE.fullmatch(name):
                self._put_in_chain(span_id, f"{name} {chain}")
            case _ if not _SKIPPED.match(text):
                fix = "write a span such as 'T1<tab>Person 0 5<tab>Alice', a relation or an equivalence"
                self.source.fault(f"{text[:40]!r} is not a brat annotation", fix, line)

    def _add(self, link: _Link, known: set[str]) -> None:
        for end in link.ends:
            if end not in known and not _SKIPPED.match(end):
                self.source.fault(
                    f"no span has the id {end[:40]}", "add its line, or correct the id", link.line
                )
            self.links.append((link.ends[0], end))

    def _put_in_chain(self, span_id: str, chain: str) -> None:
        """Link a span to a chain's name. The space keeps that name apart from every id."""
        self.links.append((span_id, f" {chain}"))

    def _fold_chain_labels(self) -> bool:
        """Turn labels such as Cluster3 into links, and return whether there were any."""
        has_relations = bool(self._declared or self.links)
        labelled = {name: span for name, span in self.spans.items() if names_chain(span.label, has_relations)}
        for name, span in labelled.items():
            self._put_in_chain(name, span.label)
            self.spans[name] = span._replace(label="Mention")
        return bool(labelled)

    def _fold_entity_names(self) -> bool:
        """Turn LitBank's entity names into links, and return whether there were any.

        LitBank puts a second span on each mention, labelled with its entity's name, such as Emma-3.
        """
        named = {name: span for name, span in self.spans.items() if _LITBANK_ENTITY.fullmatch(span.label)}
        typed = {span.pieces: name for name, span in self.spans.items() if name not in named} if named else {}
        if not any(span.pieces in typed for span in named.values()):
            return False
        for name, span in named.items():
            self._put_in_chain(name, span.label)
            if span.pieces in typed:
                self.links.append((name, typed[span.pieces]))
                del self.spans[name]
            else:
                self.spans[name] = span._replace(label="Mention")
        return True
