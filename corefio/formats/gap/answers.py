"""Reading a system's answers to GAP, which say whether each pronoun refers to name A, and to name B.

    test-1  FALSE  TRUE
    test-2  TRUE   FALSE

Tabs, commas, semicolons or spaces separate the cells. A header is optional, and may reorder the columns.
"""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace

from corefio.document import Document, Origin
from corefio.files.source import Source
from corefio.formats.gap.documents import GapAnswers
from corefio.formats.gap.key import ANSWERS, predicted_columns
from corefio.problems import Notice, describe_place

_ROW = re.compile(r'^[^\t,;\n]+[\t,; ]+"?(?:true|false)"?[\t,; ]+"?(?:true|false)"?[\t,; ]*$', re.I | re.M)
_UNREADABLE = "an answer is neither TRUE nor FALSE, so it counts as a false negative"
_REPEATED = "an id is answered more than once, and the first answer counts"
_HEADER = ("id", "a", "b")
_LINES_TRIED = 20


def recognises(source: Source) -> bool:
    """Return whether one of the first lines is a row of answers, or a header for them."""
    lines = (line for line in source.head.split("\n", _LINES_TRIED)[:_LINES_TRIED] if len(line) < 200)
    return any(_ROW.match(line) or _header_columns(_cells(line)) for line in lines)


def read(source: Source) -> Iterator[Document]:
    """Yield a document for each id, which has answers but no text."""
    documents: dict[str, GapAnswers] = {}
    columns = [0, 1, 2]
    field = None
    for line, cells in _rows(source):
        if header := _header_columns(cells):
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


def _rows(source: Source) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and the cells of each row that is not blank."""
    for line, text in enumerate(source.text().split("\n"), 1):
        try:
            cells = _cells(text)
        except csv.Error as error:
            raise source.error(
                f"this row cannot be read ({error})", "check its quotation marks", line
            ) from error
        if any(cells):
            yield line, cells


def _cells(line: str) -> list[str]:
    """Split one line by itself, so that a stray quotation mark cannot swallow the rows after it."""
    separator = next((mark for mark in "\t,;" if mark in line), None)
    if separator is None:
        cells = line.split()
    else:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        if len(cells) == 1:  # a spreadsheet that took the row for one cell has quoted all of it
            cells = cells[0].split(separator)
    return [cell.strip().strip('"') for cell in cells]


def _header_columns(cells: list[str]) -> list[int] | None:
    """Return the columns of the id and of the answers for A and B, or None if this row is no header."""
    names = [re.sub(r"[-_ ]?coref$", "", cell.lower()) for cell in cells]
    if "id" in names and (predicted := predicted_columns(cells)):
        return [names.index("id"), *predicted]
    if all(name in names for name in _HEADER):
        return [names.index(name) for name in _HEADER]
    return None
