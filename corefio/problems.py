"""What the user is told about their input: errors stop the work, notices do not."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from corefio.inert import printable

PLACES_SHOWN = 5


class InputError(Exception):
    """A problem that the user can repair. Lines count from 1, as in an editor."""

    def __init__(
        self,
        cause: str,
        fix: str,
        file: str | None = None,
        line: int | None = None,
        document: str | None = None,
    ) -> None:
        super().__init__(cause, fix, file, line, document)  # lets it cross a process pool
        self.cause, self.fix, self.file, self.line, self.document = cause, fix, file, line, document

    def __str__(self) -> str:
        place = describe_place(self.file, self.line, self.document)
        return printable(f"{place}{': ' if place else ''}{self.cause}") + f"\n  Fix: {printable(self.fix)}"


class Notice(NamedTuple):
    """One occurrence of something worth a warning. Equal messages are reported together."""

    message: str
    """A fixed sentence. It is stored in runs that users commit, so it never quotes the input."""
    place: str = ""
    """Where it occurred. This may name files and quote words."""


def describe_place(file: str | None, line: int | None = None, document: str | None = None) -> str:
    location = f"{file}:{line}" if file and line else file
    return printable(", ".join(part for part in (location, document and f"document {document}") if part))


def summarize(notices: Iterable[Notice]) -> list[str]:
    """One warning for each message, with its count and first places."""
    places: dict[str, list[str]] = {}
    for message, place in notices:
        places.setdefault(message, []).extend([place] if place else [])
    return [message + _listing(found) for message, found in places.items()]


def summarize_without_places(notices: Iterable[Notice]) -> list[str]:
    """One warning for each message, with only the number of its places, so that it quotes no input."""
    counts = Counter[str]()
    for message, place in notices:
        counts[message] += bool(place)
    return [f"{message} ({count})" if count else message for message, count in counts.items()]


def _listing(places: list[str]) -> str:
    more = f"; and {len(places) - PLACES_SHOWN} more" if len(places) > PLACES_SHOWN else ""
    return f" ({len(places)}: {'; '.join(places[:PLACES_SHOWN])}{more})" if places else ""
