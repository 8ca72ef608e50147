"""What the user is told about their input: errors stop the work, notices do not."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from corefio.inert import printable

PLACES_SHOWN = 5
SHOWN = 40
"""A message quotes at most this many characters of a word or a mention."""

OptionValue = str | bool | None


class InputError(Exception):
    """A problem with the input that the user can repair.

    Each argument is also an attribute. The command line prints the error with no traceback.

    Args:
        cause: What is wrong.
        fix: What the user can do about it.
        file: The file that has the problem, if there is one.
        line: The line to edit, counted from 1 as in an editor.
        document: The id of the document that has the problem.

    Example:
        >>> print(InputError("a mention never closes", "add its closing bracket", "key.conll", 12))
        key.conll:12: a mention never closes
          Fix: add its closing bracket
    """

    def __init__(
        self,
        cause: str,
        fix: str,
        file: str | None = None,
        line: int | None = None,
        document: str | None = None,
    ) -> None:
        super().__init__(cause, fix, file, line, document)  # This lets it cross to another process.
        self.cause, self.fix, self.file, self.line, self.document = cause, fix, file, line, document

    def __str__(self) -> str:
        place = describe_place(self.file, self.line, self.document)
        problem = f"{place}: {self.cause}" if place else self.cause
        return f"{printable(problem)}\n  Fix: {printable(self.fix)}"


class Notice(NamedTuple):
    """One occurrence of something that deserves a warning. Equal messages are reported together.

    Attributes:
        message: A fixed sentence. It is stored in runs that users commit, so it never quotes the input.
        place: Where it occurred, if that is known. This may name files and quote words.

    Example:
        >>> notice = Notice("a mention is given more than once", "key.conll:12")
        >>> print(f"{notice.place}: {notice.message}")
        key.conll:12: a mention is given more than once
    """

    message: str
    place: str = ""


def as_keyword(name: str, value: OptionValue) -> str:
    """Return an option as a function takes it."""
    return f'{name}="{value}"' if isinstance(value, str) else f"{name}={value or ''}"


def as_flag(name: str, value: OptionValue) -> str:
    """Return an option as a command takes it."""
    flag = "--" + name.replace("_", "-")
    return f"{flag} {value}" if isinstance(value, str) else flag


_naming: ContextVar[Callable[[str, OptionValue], str]] = ContextVar("naming", default=as_keyword)


def option(name: str, value: OptionValue = None) -> str:
    """Return an option as its user would give it, which is as a keyword argument unless `naming_options`.

    >>> option("singletons", "drop"), option("repair", True), option("key")
    ('singletons="drop"', 'repair=True', 'key=')
    >>> with naming_options(as_flag):
    ...     option("singletons", "drop"), option("repair", True), option("key")
    ('--singletons drop', '--repair', '--key')
    """
    return _naming.get()(name, value)


@contextmanager
def naming_options(naming: Callable[[str, OptionValue], str]) -> Iterator[None]:
    """Make the messages that this thread writes within the block name their options in this way."""
    before = _naming.set(naming)
    try:
        yield
    finally:
        _naming.reset(before)


def describe_place(file: str | None, line: int | None = None, document: str | None = None) -> str:
    """Return a place as messages give it, such as "key.conll:12, document story"."""
    parts = []
    if file:
        parts.append(f"{file}:{line}" if line else file)
    if document:
        parts.append(f"document {document}")
    return printable(", ".join(parts))


def summarize(notices: Iterable[Notice]) -> list[str]:
    """Return one warning for each message, with the number of its places and the first few of them."""
    places: dict[str, list[str]] = {}
    for message, place in notices:
        found = places.setdefault(message, [])
        if place:
            found.append(place)
    return [message + _listing(found) for message, found in places.items()]


def summarize_without_places(notices: Iterable[Notice]) -> list[str]:
    """Return one warning for each message, with only the number of its places, so it quotes no input."""
    counts = Counter[str]()
    for message, place in notices:
        counts[message] += 1 if place else 0
    return [f"{message} ({count})" if count else message for message, count in counts.items()]


def _listing(places: list[str]) -> str:
    if not places:
        return ""
    shown = "; ".join(places[:PLACES_SHOWN])
    if len(places) > PLACES_SHOWN:
        shown += f"; and {len(places) - PLACES_SHOWN} more"
    return f" ({len(places)}: {shown})"
