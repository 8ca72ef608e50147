"""Reading OntoNotes' .coref files, so that they give the documents that CoNLL-2012 made of them.

    <DOC DOCNO="bn/cnn/00/cnn_0001@all@cnn@bn@en@on">
    <TEXT PARTNO="000">
    <COREF ID="8" TYPE="IDENT">Emma</COREF> said 0 <COREF ID="8" TYPE="IDENT">she</COREF> was told *-1 .
    </TEXT>
    </DOC>

The tags are MUC's, but ID names the chain. Each TEXT is a document, and each line is a sentence of tokens.
Among the tokens are the treebank's traces, such as `0` and `*-1`, which stand for nothing in the text.
CoNLL-2012 has neither those nor the links of apposition, whose TYPE is APPOS.
"""

import re
from collections.abc import Iterator
from html import unescape
from itertools import accumulate, compress

from corefio.document import Document, Entity, Mention, Origin, genre_of
from corefio.files.source import Source
from corefio.formats.common.companions import optional_companion
from corefio.problems import Notice

_PART = re.compile(r"<TEXT\s+PARTNO\s*=", re.IGNORECASE)
_PIECE = re.compile(r"<(?P<tag>/?[A-Za-z]++)(?P<attributes>[^<>]*+)>|<[?!][^<>]*+>|(?P<token>[^\s<]++|<)|\n")
_ATTRIBUTE = re.compile(r"""(?<!\w)(\w++)\s*+=\s*+["']([^"']*+)""")
_TRACE = re.compile(r"\*(?:[A-Za-z?]+\*)?-\d+|\*[A-Za-z?]+\*")
_TRACE_OR_WORD = ("0", "*")
_LEAF = re.compile(r"\(([^()\s]+)\s+[^()\s]+\)")
_ESCAPES = {"-AMP-": "&", "-LAB-": "<", "-RAB-": ">"}
_ESCAPE = re.compile(r"-(?:AMP|LAB|RAB)-|&(?:amp|lt|gt|quot|apos);")
_GUESSED = "with no .parse file that fits the .coref file, each 0 and * was taken for a trace and left out"


def recognises(source: Source) -> bool:
    """Return whether the file is SGML with a numbered part."""
    return source.head.lstrip().startswith("<") and _PART.search(source.head) is not None


def read(source: Source) -> Iterator[Document]:
    """Yield a document for each part."""
    parts = [part for part in _parts(source) if part.tokens]
    is_word, notices = _words_among(source, [token for part in parts for token in part.tokens])
    start = 0
    for part in parts:
        yield part.document(is_word[start : start + len(part.tokens)], notices if start == 0 else ())
        start += len(part.tokens)


def _parts(source: Source) -> Iterator["_Part"]:
    name, line, in_document = source.stem, 1, False
    part = _Part(source, name, line)
    for piece in _PIECE.finditer(source.text()):
        tag = (piece["tag"] or "").upper()
        attributes = {key.upper(): value for key, value in _ATTRIBUTE.findall(piece["attributes"] or "")}
        if piece["token"]:
            part.tokens.append(piece["token"])
        elif piece[0] == "\n":
            part.sentence_starts.add(len(part.tokens))
        elif tag == "COREF":
            part.open(attributes, line)
        elif tag == "/COREF":
            part.close(line)
        elif tag == "/DOC":
            in_document = False
        elif tag == "DOC" or (tag == "TEXT" and "PARTNO" in attributes):
            yield part
            if tag == "DOC":
                name, in_document = attributes.get("DOCNO", source.stem).partition("@")[0], True
            part = _Part(source, f"({name}); part {attributes.get('PARTNO', '000')}", line)
        line += piece[0].count("\n")
    if in_document:
        fix = "check that no text is missing, and add its </DOC>"
        source.fault("this document never ends, so the file may be cut short", fix, part.line)
    yield part


def _words_among(source: Source, tokens: list[str]) -> tuple[list[bool], tuple[Notice, ...]]:
    """Return whether each token is a word and not a trace, with a warning if that had to be guessed."""
    if trees := optional_companion(source, ".parse"):
        tags = _LEAF.findall(trees.text())
        if len(tags) == len(tokens):
            return [tag != "-NONE-" for tag in tags], ()
    if not any(map(_TRACE.fullmatch, tokens)):  # Systems that write this format put in no traces.
        return [True] * len(tokens), ()
    is_word = [token not in _TRACE_OR_WORD and not _TRACE.fullmatch(token) for token in tokens]
    is_guessed = any(token in _TRACE_OR_WORD for token in tokens)
    return is_word, (Notice(_GUESSED, source.name),) if is_guessed else ()


class _Part:
    """One TEXT element, while it is being read. Its positions count tokens, which include traces."""

    def __init__(self, source: Source, name: str, line: int) -> None:
        self.source, self.name, self.line = source, name, line
        self.tokens: list[str] = []
        self.sentence_starts = {0}
        self._chains: dict[str, list[range]] = {}
        self._open: list[tuple[dict[str, str], int, int]] = []
        """The attributes, first token and line of each mention that has not closed."""

    def open(self, attributes: dict[str, str], line: int) -> None:
        if not attributes.get("ID"):
            self.source.fault("this mention has no ID", 'give it that of its chain, as in ID="7"', line)
        self._open.append((attributes, len(self.tokens), line))

    def close(self, line: int) -> None:
        if not self._open:
            self.source.fault("a mention closes here but never opened", "add its <COREF> tag", line)
            return
        attributes, start, _ = self._open.pop()
        if attributes.get("TYPE") != "APPOS":
            self._chains.setdefault(attributes.get("ID", ""), []).append(range(start, len(self.tokens)))

    def document(self, is_word: list[bool], notices: tuple[Notice, ...]) -> Document:
        for _, _, line in self._open:
            self.source.fault("a mention opens here and never closes", "add its </COREF>", line)
        words_before = [0, *accumulate(map(int, is_word))]
        starts = {words_before[token] for token in self.sentence_starts} - {words_before[-1]}
        return Document(
            id=self.name,
            words=tuple(map(_plain, compress(self.tokens, is_word))),
            sentence_starts=tuple(sorted({0, *starts})),
            genre=genre_of(self.name),
            entities=tuple(self._entities(words_before)),
            origin=Origin(self.source.name, self.line),
            notices=notices,
        )

    def _entities(self, words_before: list[int]) -> Iterator[Entity]:
        """Yield the chains without their traces, and none that only its traces made a chain."""
        for chain in self._chains.values():
            spans = [(words_before[tokens.start], words_before[tokens.stop] - 1) for tokens in chain]
            mentions = tuple(Mention(start, end) for start, end in spans if start <= end)
            if len(mentions) > 1 or len(mentions) == len(chain):
                yield mentions


def _plain(token: str) -> str:
    return _ESCAPE.sub(lambda found: _ESCAPES.get(found[0]) or unescape(found[0]), token)
