"""The lines of a brat .ann file, and which of its links are coreference: brat itself does not say."""

import re
from pathlib import Path
from typing import NamedTuple

from corefio.document import Span
from corefio.errors import InputError, Notice
from corefio.formats.links import is_bridging
from corefio.source import Source

_TEXT_BOUND = re.compile(r"(T\S+)\s+(\S+) +(\d{1,9} +\d{1,9}(?:; *\d{1,9} +\d{1,9})*+)(?:\s+(.*))?")
_SKIPPED = re.compile(r"[AMNE]\d|#")
_WORD_OF_NAME = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# These are searched in a relation's name as lower-case words, so that President_of is no "ident".
_IDENTITY = re.compile(
    r"[ck]o ?r?ref|anaph|anafor|cataph|anteced"
    r"|\b(?:ana|cata|ident(?:ity|ical)?|equiv\w*|alias(?:es)?|pron(?:oun|ominal)?|appos(?:iti\w+)?)\b"
    r"|\bpred(?:icative)?$|\bsame(?: ?(?:as|entity|referent|person))?$"
)
_NEGATED = re.compile(r"^(?:no |non|not)")
_VAGUE = re.compile(r"(?:link(?:s|ed)?|chain|rel(?:ation)?|ref(?:ers?|erence|erent)?)(?: ?to)?")
_NAMED, _GUESSED, _PASSED_OVER = "brat coreference", "brat guessed links", "brat other relations"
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
        self.notices: list[Notice] = []
        self._declared: list[_Link] = []
        for line, text in enumerate(source.text().split("\n"), 1):
            if text := text.strip():
                self._read(text, line)
        known = set(self.spans)
        if self._fold_entity_names() or any(
            _LITBANK_LABEL.fullmatch(span.label) for span in self.spans.values()
        ):
            self._declared = [link for link in self._declared if link.name.lower() not in _LITBANK_RELATIONS]
        names = self._coreference_names()
        self._check_whole_input()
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

    def _coreference_names(self) -> set[str]:
        """Those that say so or, failing those, equivalences and names that say only that they link."""
        names = {name for name in {link.name for link in self._declared} if not is_bridging(name)}
        sure = set(filter(_says_coreference, names))
        equivalences = {link.name for link in self._declared if link.is_equivalence}
        vague = {name for name in names if name in equivalences or _VAGUE.fullmatch(_as_words(name))}
        taken = sure or vague
        for name in sorted(names - sure):
            verdict = "taken" if name in taken else "not taken"
            self.notices.append(
                Notice(f"brat relations named {name!r} were {verdict} as coreference", self.source.name)
            )
        if sure or self.links:
            self.source.seen.add(_NAMED)
        elif names:
            self.source.seen.add(_GUESSED if vague else _PASSED_OVER)
        return taken

    def _check_whole_input(self) -> None:
        """Refuse an input whose names leave its links in doubt. One file of a folder may just have none."""
        seen = self.source.seen
        if not self.source.is_last:
            return
        if {_NAMED, _GUESSED} <= seen:
            cause = "some files name their coreference links, and others have only links with a vague name"
        elif _PASSED_OVER in seen and seen.isdisjoint({_NAMED, _GUESSED}):
            cause = "there are brat relations, but none has a name that says coreference"
        else:
            return
        where = self.source.name if self.source.alone else str(Path(self.source.name).parent)
        raise InputError(cause, "name those that are coreference 'Coreference', or remove the others", where)


def _says_coreference(name: str) -> bool:
    words = _as_words(name)
    return _IDENTITY.search(words) is not None and not _NEGATED.search(words)


def _as_words(name: str) -> str:
    return " ".join(_WORD_OF_NAME.findall(name.replace("é", "e"))).lower()
