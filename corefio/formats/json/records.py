"""The objects of a JSON file, each with the line on which it starts.

A file may have an object on each line, one array of them, or objects that run over many lines. After a broken
object, reading goes on at the next line that starts one, so that every fault can be reported.
"""

import gc
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import msgspec

from corefio.document import Origin
from corefio.files.blocks import blocks
from corefio.files.source import MAX_NESTING, Source
from corefio.problems import InputError, Notice, describe_place

T = TypeVar("T")

_VALUE = re.compile(r"[^\s\ufeff]")  # files joined with `cat` keep their byte order marks
# Stanza prints a document as a list of sentences, each a list of words, with no object around it.
_BARE_SENTENCES = re.compile(r'\[\s*\[\s*\{\s*"(?:id|text)"')
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_TOO_DEEP = f"the JSON is nested more than {MAX_NESTING} levels deep", "remove the nested values"
_DECODER = json.JSONDecoder()  # unlike msgspec's, it takes the NaN that Python writes for a model's scores


@dataclass
class Record:
    """One JSON object, which stands for a document. Its id is set once known, for the sake of messages.

    `notices` gathers the warnings that its document will carry.
    """

    source: Source
    line: int
    fields: dict[str, Any]
    id: str = ""
    notices: list[Notice] = field(default_factory=list)

    def with_fields(self, fields: dict[str, Any], id: str | None = None) -> "Record":
        """Return a record from the same place that has these fields instead, and this id if one is given."""
        return replace(self, fields=fields, id=id or self.id, notices=list(self.notices))

    def get(self, name: str, kind: type[T]) -> T:
        """Return a field's value as this type, or raise `InputError` if it is missing or malformed."""
        if name not in self.fields:
            raise self.error(f"the field {name!r} is missing", "add it, or name the file's true format")
        try:
            return msgspec.convert(self.fields[name], kind, strict=False)  # takes 3.0 and "3" for 3
        except msgspec.ValidationError as error:
            raise self.error(f"the field {name!r} is malformed: {error}", "correct that value") from error

    def origin(self, format: str, chains_field: str) -> Origin:
        """Return the origin of a document that was read from this record."""
        return Origin(self.source.name, self.line, format, chains_field)

    def error(self, cause: str, fix: str) -> InputError:
        """Return an error that points to this record."""
        return self.source.error(cause, fix, self.line, self.id or None)

    def notice(self, message: str, detail: str = "") -> None:
        """Add a warning about this record."""
        place = describe_place(self.source.name, self.line, self.id)
        self.notices.append(Notice(message, f"{place}: {detail[:40]!r}" if detail else place))

    def fault(self, cause: str, fix: str) -> None:
        """Report a fault in this record, after which reading can go on."""
        self.source.fault(cause, fix, self.line, self.id or None)


def records(source: Source) -> Iterator[Record]:
    """Yield the file's objects. Unless they are in an array, only a block of them is in memory at once."""
    is_array = source.head.lstrip().startswith("[")
    for first_line, text in [(1, source.text())] if is_array else blocks(source, r'\{"'):
        line, counted = first_line, 0
        for start, value in _values(source, text, first_line):
            line += text.count("\n", counted, start)
            counted = start
            if isinstance(value, dict):
                yield Record(source, line, value)
            elif _BARE_SENTENCES.match(text, start):
                yield Record(source, line, {"sentences": value})
            else:
                source.fault("this JSON value is not an object", "write an object for each document", line)


def _values(source: Source, text: str, first_line: int) -> Iterator[tuple[int, Any]]:
    """Yield each value with its offset. An outer array is read item by item, so that each has its line."""
    place, in_array = 0, False

    def fault(cause: str, fix: str, offset: int) -> None:
        source.fault(cause, fix, first_line + text.count("\n", 0, offset))

    while found := _VALUE.search(text, place):
        place = found.start()
        if found[0] in (",]" if in_array else "[") and not _BARE_SENTENCES.match(text, place):
            place, in_array = place + 1, found[0] != "]"
            continue
        try:
            value, end = _DECODER.raw_decode(text, place)
            _check(text[place:end], value)
        except RecursionError:
            raise source.error(*_TOO_DEEP, first_line + text.count("\n", 0, place)) from None
        except ValueError as error:
            following = text.find('\n{"', place) + 1 or len(text)
            offset = min(getattr(error, "pos", place), place + len(text[place:following].rstrip()))
            reason = getattr(error, "msg", "it holds a character or number that cannot be read")
            column = offset - text.rfind("\n", 0, offset)
            cause = f"the JSON is broken at column {column} ({reason})"
            fault(cause, "check that the program finished writing, with json.dumps", offset)
            place, in_array = following, in_array and following < len(text)
        else:
            yield place, value
            place = end
    if in_array:
        fault("the JSON array never ends, so the file may be cut short", "end it with ]", len(text.rstrip()))


def _check(text: str, value: Any) -> None:
    """Raise what the decoder would, if it refused deep nesting and halves of surrogate pairs."""
    if _is_too_deep(value):
        raise RecursionError
    if _SURROGATE.search(text):
        # Half a surrogate pair is a ValueError here, rather than in some later step.
        msgspec.json.encode(value)


def _is_too_deep(value: Any) -> bool:
    """Return whether lists and objects are nested more than MAX_NESTING deep."""
    level = [value]
    for _ in range(MAX_NESTING):
        level = gc.get_referents(*level)  # These are the items of all the lists and objects on this level.
        if not level:
            break
    return any(isinstance(item, list | dict) for item in level)
