"""Checking a file or folder without scoring it, so that all its faults are found in one pass."""

from collections import Counter
from dataclasses import dataclass, field

from corefio.document import Document
from corefio.files.copies import Repeats
from corefio.files.source import Role, stem_of
from corefio.formats import format_of
from corefio.problems import SHOWN, InputError, Notice, describe_place
from corefio.reading import PathLike, stream

_REPEATED = "a mention is given more than once"


@dataclass
class Findings:
    """What a check found. A fault would stop scoring, and a notice would only cause a warning."""

    faults: list[InputError] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    formats: list[str] = field(default_factory=list)
    counts: Counter[str] = field(
        default_factory=lambda: Counter(documents=0, words=0, entities=0, mentions=0)
    )


def validate(
    given: PathLike | list[Document], format: str | None = None, role: Role = "response"
) -> Findings:
    """Return the faults, notices, formats and size of everything at a path, or of documents already read."""
    findings = Findings()
    earlier_ids: set[str] = set()
    repeats = Repeats()
    try:
        documents = given if isinstance(given, list) else stream(given, format, role, findings.faults)
        for document in documents:
            _inspect(document, findings)
            try:
                _check_not_repeated(document, earlier_ids, repeats)
            except InputError as error:
                findings.faults.append(error)
            earlier_ids.add(document.id)
    except InputError as error:  # No reader can step over this one.
        findings.faults.append(error)
    if findings.counts["documents"] and not findings.counts["mentions"]:
        findings.notices.append(Notice("there are no mentions"))
    findings.faults.sort(key=lambda fault: (fault.file or "", fault.line or 0))
    return findings


def _inspect(document: Document, findings: Findings) -> None:
    """Add one document's size, format and notices to the findings."""
    mentions, origin = document.mentions, document.origin
    for column in (document.syntax.trees, document.syntax.named_entities):
        len(column)  # A column is parsed when it is first read, and that finds its faults.
    findings.counts.update(
        documents=1, words=len(document.words), entities=len(document.entities), mentions=len(mentions)
    )
    if origin.format and origin.format not in findings.formats:
        findings.formats.append(origin.format)
    findings.notices.extend(document.notices)
    place = describe_place(origin.file, origin.line, document.id)
    occurrences = Counter((mention.span, mention.nodes) for mention in mentions if not mention.ace)
    for (span, _), count in occurrences.items():
        if count > 1:
            quoted = document.quote(*span)[:SHOWN]
            findings.notices.append(Notice(_REPEATED, f"{place}: {quoted!r}"))


def _check_not_repeated(document: Document, earlier_ids: set[str], repeats: Repeats) -> None:
    """Raise an InputError if the document repeats an earlier one.

    Not every id must be unique. One may come from the file's name, and a system may give a genre as the id.
    """
    if document.id in ("", stem_of(document.origin.file or "")):
        repeats.check(document)
    elif document.id in earlier_ids and format_of(document).has_unique_ids:
        raise document.error("an earlier document has this id", "rename one, or remove it if it is a copy")
