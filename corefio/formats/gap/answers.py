"""A system's answers to GAP: a row for each id, with TRUE or FALSE for A and for B."""

import re
from collections.abc import Iterator
from dataclasses import replace

from corefio.document import Document, Origin
from corefio.files.source import Source
from corefio.formats.gap.key import ANSWERS, GapAnswers, predicted_columns
from corefio.problems import Notice, describe_place

_ROW = re.compile(r'^[^\t,;\n]+[\t,; ]+"?(?:true|false)"?[\t,; ]+"?(?:true|false)"?[\t,; ]*$', re.I | re.M)
_UNREADABLE = "an answer is neither TRUE nor FALSE, so it counts as a false negative"
_REPEATED = "an id is answered more than once, and the first answer counts"
_HEADER = ("id", "a", "b")
_LINES_TRIED = 20


def recognises(source: Source) -> bool:
    lines = (line for line in source.head.split("\n", _LINES_TRIED)[:_LINES_TRIED] if len(line) < 200)
    return any(_ROW.match(line) or _columns(_cells(line)) for line in lines)


def _cells(line: str) -> list[str]:
    separator = next((mark for mark in "\t,;" if mark in line), None)
    return [cell.strip().strip('"') for cell in line.split(separator)]


def _columns(cells: list[str]) -> list[int] | None:
    """Where the id and the answers for A and B stand, if this row is a header."""
    names = [re.sub(r"[-_ ]?coref$", "", cell.lower()) for cell in cells]
    if "id" in names and (predicted := predicted_columns(cells)):
        return [names.index("id"), *predicted]
    return list(map(names.index, _HEADER)) if set(_HEADER) <= set(names) else None


def read(source: Source) -> Iterator[Document]:
    documents: dict[str, GapAnswers] = {}
    columns = [0, 1, 2]
    field = None
    for line, text in enumerate(source.text().split("\n"), 1):
        cells = _cells(text)
        if (header := _columns(cells)) or not any(cells):
            if header:
                columns, field = header, cells[header[1]].lower()
            continue
        name, *given = (cells[column] if column < len(cells) else "" for column in columns)
        answers = tuple(ANSWERS.get(cell.lower()) for cell in given)
        place = describe_place(source.name, line, name)
        if name.lower() == "id" and not documents and answers == (None, None):
            continue  # a header that has its own names for the answers
        if not name:
            source.fault("this row has no id", "start it with the ID of a row of the key", line)
        elif first := documents.get(name):
            documents[name] = replace(first, notices=(*first.notices[:1], Notice(_REPEATED, place)))
        else:
            notices = (Notice(_UNREADABLE, place),) if None in answers else ()
            origin = Origin(source.name, line, chains_field=field)
            documents[name] = GapAnswers(id=name, answers=answers, origin=origin, notices=notices)
    if documents and all(document.answers == (None, None) for document in documents.values()):
        raise source.error("no answer is TRUE or FALSE", "write an id, then TRUE or FALSE for A and for B")
    yield from documents.values()
