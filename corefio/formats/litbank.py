"""Reading LitBank's tab-separated .ann files.

    MENTION  T1  0  0  0  1  Emma Woodhouse  PER  PROP
    MENTION  T2  1  0  1  0  She             PER  PRON
    COREF    T1  Emma-0
    COREF    T2  Emma-0

A MENTION line gives an id, the sentence and token of the start and of the end, the text, the entity type and
the kind of mention. A COREF line puts a mention in an entity. COP and APPOS lines are not coreference. The
text is in the .txt beside the file, with a sentence on each line and spaces between its tokens.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, chain

from corefio.document import Document, Level, Mention, Origin
from corefio.files.source import Source
from corefio.formats.common.companions import check_quote, companion, is_offset

LEVELS: dict[str, Level] = {"PROP": "NAM", "NOM": "NOM", "PRON": "PRO"}
_NOT_COREFERENCE = ("COP", "APPOS")
_MENTION_FIX = "write MENTION, id, start sentence and token, end sentence and token, text, type and kind"


def recognises(source: Source) -> bool:
    """Return whether the file starts with one of LitBank's annotations."""
    return re.match(r"\s*(?:MENTION|COREF|COP|APPOS)[\t ]+T?\w*\d+[\t ]", source.head) is not None


def read(source: Source) -> Iterator[Document]:
    """Yield the one document of an .ann file and its .txt file."""
    lines = companion(source, ".txt").text().replace("\t", " ").split("\n")
    sentences = [list(filter(None, line.split(" "))) for line in lines]
    words = tuple(chain.from_iterable(sentences))
    bounds = [0, *accumulate(map(len, sentences))]  # the first word of each line, and then the end
    mentions, names = _annotations(source, words, bounds)
    entities: dict[tuple[str, str], list[Mention]] = {}
    for label, mention in mentions.items():
        entity = ("named", names[label]) if label in names else ("singleton", label)
        entities.setdefault(entity, []).append(mention)
    yield Document(
        id=source.stem,
        words=words,
        sentence_starts=tuple(sorted({start for start in bounds if start < len(words)})) or (0,),
        entities=tuple(map(tuple, entities.values())),
        origin=Origin(source.name),
    )


def _annotations(
    source: Source, words: tuple[str, ...], bounds: list[int]
) -> tuple[dict[str, Mention], dict[str, str]]:
    """Return the mentions, and the names of their entities, both by mention id."""
    mentions: dict[str, Mention] = {}
    named: list[tuple[int, str, str]] = []
    for line, text in enumerate(source.text().split("\n"), 1):
        match text.split():
            case ["MENTION", label, *cells]:
                if label in mentions:
                    source.fault(f"the id {label[:40]} is used twice", "give each mention its own", line)
                mentions[label] = _mention(source, cells, words, bounds, line) or Mention(0, 0)
            case ["COREF", label, *name] if name:
                named.append((line, label, " ".join(name)))
            case [kind, *_] if kind not in _NOT_COREFERENCE:
                fix = "write a whole MENTION, COREF, COP or APPOS line"
                source.fault(f"{text[:40]!r} is not an annotation", fix, line)
    names: dict[str, str] = {}
    for line, label, entity in named:
        if label not in mentions:
            source.fault(f"no mention has the id {label[:40]}", "add its MENTION line", line)
        elif names.setdefault(label, entity) != entity:
            source.fault(f"mention {label[:40]} is already in another entity", "keep one COREF line", line)
    return mentions, names


def _mention(
    source: Source, cells: list[str], words: tuple[str, ...], bounds: list[int], line: int
) -> Mention | None:
    if len(cells) < 7 or not all(map(is_offset, cells[:4])):
        source.fault("this MENTION line is incomplete", _MENTION_FIX, line)
        return None
    start_sentence, start_token, end_sentence, end_token = map(int, cells[:4])
    *quoted, entity_type, kind = cells[4:]
    start, end = _word(bounds, start_sentence, start_token), _word(bounds, end_sentence, end_token)
    if start is None or end is None or end < start:
        cause = "this mention lies outside the text's sentences, or ends before it starts"
        source.fault(cause, "count the .txt's lines, and the tokens of each, from 0", line)
        return None
    check_quote(source, " ".join(quoted), " ".join(words[start : end + 1]), line)
    return Mention(start, end, entity_type, level=LEVELS.get(kind))


def _word(bounds: list[int], sentence: int, token: int) -> int | None:
    """Return a token's index in the document, or None if the sentence has no such token."""
    exists = sentence + 1 < len(bounds) and bounds[sentence] + token < bounds[sentence + 1]
    return bounds[sentence] + token if exists else None
