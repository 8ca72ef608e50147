"""A system's answers to GAP: a row for each id, with TRUE or FALSE for A and for B."""

import re
from collections.abc import Iterator
from dataclasses import replace

from corefio.document import Document, Origin
from corefio.errors import Notice, describe_place
from corefio.formats.gap import ANSWERS, GapAnswers
from corefio.source import Source

_ROW = re.compile(r'^[^\t,;\n]+[\t,; ]+"?(?:true|false)"?[\t,; ]+"?(?:true|false)"?[\t,; ]*$', re.I | re.M)
_UNREADABLE = "an answer is neither TRUE nor FALSE, so it counts as a false negative"
_REPEATED = "an id is answered more than once, and the first answer counts"
_LINES_TRIED = 20


def recognises(source: Source) -> bool:
    return any(len(line) < 200 and _ROW.match(line) for line in source.head.split("\n", _LINES_TRIED))


def read(source: Source) -> Iterator[Document]:
    documents: dict[str, GapAnswers] = {}
    for line, text in enumerate(source.text().split("\n"), 1):
        separator = next((mark for mark in "\t,;" if mark in text), None)
        name, *cells = (cell.strip().strip('"') for cell in [*text.split(separator), "", "", ""])
        answers = tuple(ANSWERS.get(cell.lower()) for cell in cells[:2])
        is_header = not documents and answers == (None, None) and "coref" in text.lower()
        if is_header or name.lower() == "id" or not any((name, *cells)):
            continue
        place = describe_place(source.name, line, name)
        if not name:
            source.fault("this row has no id", "start it with the ID of a row of the key", line)
        elif first := documents.get(name):
            documents[name] = replace(first, notices=(*first.notices[:1], Notice(_REPEATED, place)))
        else:
            notices = (Notice(_UNREADABLE, place),) if None in answers else ()
            origin = Origin(source.name, line)
            documents[name] = GapAnswers(id=name, answers=answers, origin=origin, notices=notices)
    yield from documents.values()
