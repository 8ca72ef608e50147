"""Reading the SGML of MUC-6 and MUC-7, which marks mentions in the running text.

    <DOC>
    <DOCNO> story </DOCNO>
    <COREF ID="1" MIN="chairman">The new chairman</COREF> said <COREF ID="2" REF="1">he</COREF> would stay.
    </DOC>

REF links a mention to another. MIN gives the least that a response must cover of it, with alternatives
separated by `|`. STATUS="OPT" makes it optional. The files are not XML, so the tags are only scanned.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape

from corefio.document import Document, Mention, Origin, Span
from corefio.files.source import MAX_NESTING, Source
from corefio.formats.common.tokenization import SplitText
from corefio.links import close_links
from corefio.problems import Notice, describe_place

_TAG = re.compile(
    r"""<(?:(?P<name>DOCNO|DOCID)>(?P<id>[^<]*+)</(?P=name)\s*+  # a document's id, with its tags
    |(?P<closes>/?)(?P<tag>[A-Z][\w.-]*+)(?P<attributes>(?:=\s*+"[^"<]*+"|[^<>])*+)
    |[!?][^<>]*+)>  # a comment or a declaration""",
    re.IGNORECASE | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""(?<!\w)(\w++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++))""")
_CHARACTER = re.compile(r"&(?:amp|lt|gt|quot|apos|AMP);")
_OWN_ID = (
    "give each mention its own ID and link them by REF or, if an ID names a chain, name the format ontonotes"
)
_BROKEN_TAG = re.compile(r"</?COREF\b", re.IGNORECASE)


def recognises(source: Source) -> bool:
    """Return whether the file has a COREF tag near its start, or is SGML with a DOC tag."""
    if re.search(r"<COREF\s[^<>]*\bID\s*=", source.head, re.IGNORECASE):
        return True
    return (
        source.head.lstrip().startswith("<")
        and re.search(r"<DOC[\s>]", source.head, re.IGNORECASE) is not None
    )


def read(source: Source) -> Iterator[Document]:
    """Yield a document for each DOC element, or one for the whole of a file that has none."""
    text = source.text()
    draft, line, done = _Draft(source, 1), 1, 0
    in_document = has_doc_tags = False
    for tag in _TAG.finditer(text):
        draft.add_text(text[done : tag.start()], line)
        line += text.count("\n", done, tag.start())
        if (tag["tag"] or "").upper() != "DOC":
            draft.add_tag(tag, line)
        else:
            if in_document != bool(tag["closes"]):
                source.fault("<DOC> and </DOC> do not alternate here", "put each document between them", line)
            if in_document:
                yield draft.document()
            else:
                draft.check_unmarked()
            in_document, has_doc_tags = not tag["closes"], True
            draft = _Draft(source, line, _attributes(tag["attributes"]).get("DOCNO", ""))
        line += tag[0].count("\n")
        done = tag.end()
    draft.add_text(text[done:], line)
    if in_document:
        source.fault("this document never ends, so the file may be cut short", "add its </DOC>", draft.line)
    if in_document or not has_doc_tags:
        yield draft.document()
    else:
        draft.check_unmarked()


def _attributes(text: str) -> dict[str, str]:
    return {name.upper(): "".join(value).strip() for name, *value in _ATTRIBUTE.findall(text)}


def _plain(text: str) -> str:
    """Return the text with escapes such as `&amp;` undone."""
    return _CHARACTER.sub(lambda found: unescape(found[0]), text) if "&" in text else text


@dataclass(slots=True)
class _Coref:
    """A COREF element, with the characters that it covers. The end is -1 until it closes."""

    line: int
    attributes: dict[str, str]
    start: int
    end: int = -1


class _Draft:
    """One document, while its tags are being read. Offsets count the characters outside tags."""

    def __init__(self, source: Source, line: int, name: str = "") -> None:
        self.source, self.line, self.name = source, line, name
        self.pieces: list[str] = []
        self.length = 0
        self.corefs: list[_Coref] = []
        self.open: list[_Coref] = []
        self.notices: list[Notice] = []

    def add_text(self, text: str, line: int) -> None:
        if "<" in text and (broken := _BROKEN_TAG.search(text)):
            self._fault(
                "this COREF tag is not complete", "end it with >", line + text.count("\n", 0, broken.start())
            )
        self.pieces.append(_plain(text))
        self.length += len(self.pieces[-1])

    def add_tag(self, tag: re.Match[str], line: int) -> None:
        """Take in a tag. One that is not COREF separates words or, outside a mention, paragraphs."""
        if tag["id"] is not None:
            self.name = self.name or tag["id"].strip()
        elif (tag["tag"] or "").upper() != "COREF":
            self.add_text(" " if self.open or tag["tag"] is None else "\n\n", line)
        elif not tag["closes"]:
            if len(self.open) == MAX_NESTING:
                cause = f"COREF tags are nested deeper than the limit of {MAX_NESTING}"
                raise self.source.error(cause, "close each with </COREF>", line, self.name)
            self.open.append(_Coref(line, _attributes(tag["attributes"]), self.length))
            self.corefs.append(self.open[-1])
        elif self.open:
            self.open.pop().end = self.length
        else:
            self._fault("a mention closes here but never opened", "add its <COREF> tag", line)

    def check_unmarked(self) -> None:
        """Report a mention in what turned out to be the text between two documents."""
        if self.corefs:
            self._fault("this mention is outside any document", "put it inside a <DOC>", self.corefs[0].line)

    def document(self) -> Document:
        for coref in self.open:
            self._fault("a mention opens here and never closes", "add its </COREF>", coref.line)
        text, corefs = "".join(self.pieces), self._by_id()
        minimal = {name: self._minimal(text, coref) for name, coref in corefs.items()}
        spans = [(coref.start, coref.end) for coref in corefs.values()]
        split = SplitText(text, [*spans, *(span for found in minimal.values() for span in found)])
        mentions = {}
        for name, coref in corefs.items():
            if span := split.span(coref.start, coref.end):
                status = coref.attributes.get("STATUS") or coref.attributes.get("STAT", "")
                least = tuple(words for characters in minimal[name] if (words := split.span(*characters)))
                mentions[name] = Mention(*span, minimal=least, optional=status.upper() == "OPT")
            elif coref.end >= 0:
                self._fault("this mention covers no text", "put its words between the tags", coref.line)
        return split.document(
            id=self.name or self.source.stem,
            entities=close_links(mentions, list(self._links(corefs))),
            origin=Origin(self.source.name, self.line),
            notices=tuple(self.notices),
        )

    def _by_id(self) -> dict[str, _Coref]:
        corefs: dict[str, _Coref] = {}
        for coref in self.corefs:
            name = coref.attributes.get("ID", "")
            if not name or corefs.setdefault(name, coref) is not coref:
                cause = f"the ID {name[:40]!r} is used twice" if name else "this mention has no ID"
                self._fault(cause, _OWN_ID, coref.line)
        return corefs

    def _links(self, corefs: dict[str, _Coref]) -> Iterator[tuple[str, str]]:
        for name, coref in corefs.items():
            if (target := coref.attributes.get("REF")) in corefs:
                yield name, target
            elif target:
                self._notice("a REF names no mention of its document, so it links nothing", coref)

    def _minimal(self, text: str, coref: _Coref) -> list[Span]:
        """Return the characters at which the strings of MIN stand in the mention."""
        choices = [choice for choice in _plain(coref.attributes.get("MIN", "")).split("|") if choice.strip()]
        mention = text[coref.start : max(coref.end, coref.start)]
        spans = [span for choice in choices for span in _find(choice, mention)]
        if choices and not spans:
            self._notice("a MIN is not found in its mention, so the whole mention is needed", coref)
        return [(coref.start + start, coref.start + end) for start, end in spans]

    def _notice(self, message: str, coref: _Coref) -> None:
        self.notices.append(Notice(message, describe_place(self.source.name, coref.line)))

    def _fault(self, cause: str, fix: str, line: int) -> None:
        self.source.fault(cause, fix, line, self.name)


def _find(wanted: str, text: str) -> list[Span]:
    """Return every place of a string in a text, ignoring white space, and as whole words if it can be."""
    places = [place for place, character in enumerate(text) if not character.isspace()]
    wanted, unspaced = "".join(wanted.split()), "".join(text.split())
    spans, whole_words = [], []
    at = unspaced.find(wanted)
    while at >= 0:
        start, end = places[at], places[at + len(wanted) - 1] + 1
        spans.append((start, end))
        before, after = text[start - 1 : start], text[end : end + 1]
        if not before.isalnum() and not after.isalnum():
            whole_words.append((start, end))
        at = unspaced.find(wanted, at + 1)
    return whole_words or spans
