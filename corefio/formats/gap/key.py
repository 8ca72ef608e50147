"""Reading GAP's key, a table in which each row has a text, a pronoun and two names that it may refer to.

    ID      Text                    Pronoun  Pronoun-offset  A    A-offset  A-coref  B    B-offset  B-coref
    test-1  Ann met Sue. She left.  She      13              Ann  0         TRUE     Sue  8         FALSE

Offsets count characters. A response may be the same table, with its answers in place of the gold ones or in
added columns such as A-pred and B-pred.
"""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from corefio.document import Document, Entity, Mention, Origin, Span
from corefio.files.source import Source
from corefio.formats.common.companions import is_offset
from corefio.formats.common.tokenization import SplitText
from corefio.formats.gap.documents import GapExample
from corefio.problems import InputError

GENDERS = dict.fromkeys(("he", "him", "his"), "masculine") | dict.fromkeys(("she", "her", "hers"), "feminine")
ANSWERS = {"true": True, "false": False}

_HEADER = re.compile(r'\s*+(?=.*\bText\b)(?=.*\bPronoun\b)[\w" -]*+([\t,;])[\w"\t,; -]*$', re.I | re.M)
_COLUMNS = ("ID", "Text", "Pronoun", "Pronoun-offset", "A", "A-offset", "A-coref", "B", "B-offset", "B-coref")
_ZERO_FRACTION = re.compile(r"[.,]0+$")  # A spreadsheet may write 12 as 12.0.
_GOLD_COLUMNS = ("a-coref", "b-coref")
_SYSTEM = r"(?:pred(?:icted|iction)?|sys(?:tem)?|model|output)"
_PREDICTED = re.compile(rf"([ab])(?:[-_ ]coref)?[-_ ]{_SYSTEM}|{_SYSTEM}[-_ ]([ab])(?:[-_ ]coref)?", re.I)


def recognises(source: Source) -> bool:
    """Return whether the file starts with a header that has the columns Text and Pronoun."""
    return _HEADER.match(source.head) is not None


def read(source: Source) -> Iterator[Document]:
    """Yield a `GapExample` for each row."""
    header = _HEADER.match(source.head)
    rows = csv.reader(io.StringIO(source.text()), delimiter=header[1] if header else "\t")
    try:
        filled = (row for row in rows if "".join(row).strip())
        names = [name.strip().lower() for name in next(filled, [])]
        if missing := [name for name in _COLUMNS if name.lower() not in names]:
            raise source.error(
                f"the column {missing[0]} is missing", "keep GAP's header and all its columns", 1
            )
        predicted = predicted_columns(names) if source.role == "response" else None
        answer_names = [names[column] for column in predicted] if predicted else _GOLD_COLUMNS
        for row in filled:
            cells = dict(zip(names, row, strict=False))
            origin = Origin(source.name, rows.line_num, chains_field=answer_names[0])
            try:
                if source.role == "response" and not predicted:
                    _check_no_other_answers(cells)
                yield _example(cells, answer_names, origin)
            except InputError as error:
                source.fault(error.cause, error.fix, rows.line_num)
    except csv.Error as error:
        cause = f"this row cannot be read ({error})"
        raise source.error(cause, "check its quotation marks", rows.line_num) from error


def predicted_columns(names: Sequence[str]) -> list[int] | None:
    """Return the columns of a system's answers for A and B, if a header has names such as A-pred."""
    found = {
        (match[1] or match[2]).lower(): column
        for column, name in enumerate(names)
        if (match := _PREDICTED.fullmatch(name))
    }
    return [found["a"], found["b"]] if len(found) == 2 else None


def _check_no_other_answers(row: dict[str, str]) -> None:
    """Refuse a response with further columns of TRUE and FALSE, since A-coref may then be the gold."""
    others = [name for name in row if name not in _GOLD_COLUMNS and row[name].strip().lower() in ANSWERS]
    if len(others) > 1 and not any("gold" in name for name in others):
        raise InputError(
            f"either 'A-coref' or {others[0][:40]!r} could hold the prediction",
            "name the columns to score A-pred and B-pred",
        )


def _example(row: dict[str, str], answer_names: Sequence[str], origin: Origin) -> GapExample:
    if missing := [name for name in _COLUMNS if not row.get(name.lower(), "").strip()]:
        raise InputError(f"this row has no {missing[0]}", "fill each of the header's columns")
    answers = tuple(ANSWERS.get(row.get(name, "").strip().lower()) for name in answer_names)
    if None in answers:
        columns = " or ".join(name.capitalize() for name in answer_names)
        raise InputError(f"{columns} is neither TRUE nor FALSE", "write one of those")
    if (gender := GENDERS.get(row["pronoun"].strip().lower())) is None:
        raise InputError(f"GAP has no pronoun {row['pronoun'][:40]!r}", f"use one of {', '.join(GENDERS)}")
    characters = [_characters(row, name) for name in ("pronoun", "a", "b")]
    text = SplitText(row["text"], characters)
    pronoun, *names = filter(None, (text.span(*span) for span in characters))
    return GapExample(
        id=row["id"].strip(),
        entities=answered_entities(pronoun, names, answers),
        answers=answers,
        pronoun=pronoun,
        names=tuple(names),
        gender=gender,
        origin=origin,
        **text.fields(),
    )


def answered_entities(
    pronoun: Span, names: Sequence[Span], answers: Sequence[bool | None]
) -> tuple[Entity, ...]:
    """Return an entity of the pronoun with the names that are TRUE, and a singleton for each other name."""
    named = [(Mention(*name, level="NAM"), answer) for name, answer in zip(names, answers, strict=True)]
    chain = (*(name for name, answer in named if answer), Mention(*pronoun, level="PRO"))
    return chain, *((name,) for name, answer in named if not answer)


def _characters(row: dict[str, str], name: str) -> Span:
    """Return the characters of the pronoun or of a name, with an exclusive end."""
    quoted, offset = row[name].strip(), row[f"{name}-offset"].strip()
    offset = _ZERO_FRACTION.sub("", offset)
    if not (is_offset(offset) and row["text"].startswith(quoted, int(offset))):
        cause = f"the text does not have {quoted[:40]!r} at offset {offset[:20]}"
        raise InputError(cause, "count characters from 0, in the text as it was published")
    return int(offset), int(offset) + len(quoted)
