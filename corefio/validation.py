"""All the faults of a file, found in one pass."""

from collections import Counter
from dataclasses import dataclass, field

from corefio.document import Document
from corefio.files.copies import Repeats
from corefio.files.source import Role, stem_of
from corefio.problems import InputError, Notice, describe_place
from corefio.reading import PathLike, stream

_NAMED_BY_HEADER = ("conll2012", "conllu", "muc")
_REPEATED = "a mention is given more than once"


@dataclass
class Findings:
    faults: list[InputError] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    formats: list[str] = field(default_factory=list)
    counts: Counter[str] = field(
        default_factory=lambda: Counter(documents=0, words=0, entities=0, mentions=0)
    )


def validate(path: PathLike, format: str | None = None, role: Role = "response") -> Findings:
    findings, ids, repeats = Findings(), set[str](), Repeats()
    try:
        for document in stream(path, format, role, findings.faults):
            _inspect(document, findings)
            if document.id in ids and _is_named(document):
                findings.faults.append(
                    document.error("an earlier document has this id", "rename or remove one")
                )
            ids.add(document.id)
            try:
                if document.id in ("", stem_of(document.origin.file or "")):
                    repeats.check(document)
            except InputError as error:
                findings.faults.append(error)
    except InputError as error:  # one that no reader can step over
        findings.faults.append(error)
    if findings.counts["documents"] and not findings.counts["mentions"]:
        findings.notices.append(Notice("there are no mentions"))
    findings.faults.sort(key=lambda fault: (fault.file or "", fault.line or 0))
    return findings


def _inspect(document: Document, findings: Findings) -> None:
    mentions, origin = document.mentions, document.origin
    for column in (document.syntax.trees, document.syntax.named_entities):
        len(column)  # reads it, which finds its faults
    findings.counts.update(
        documents=1, words=len(document.words), entities=len(document.entities), mentions=len(mentions)
    )
    if origin.format and origin.format not in findings.formats:
        findings.formats.append(origin.format)
    findings.notices.extend(document.notices)
    place = describe_place(origin.file, origin.line, document.id)
    repeats = Counter((mention.span, mention.nodes) for mention in mentions if not mention.ace)
    findings.notices.extend(
        Notice(_REPEATED, f"{place}: {document.quote(*span)[:40]!r}")
        for (span, _), count in repeats.items()
        if count > 1
    )


def _is_named(document: Document) -> bool:
    """Whether its id must be unique: one from a file name need not be, and a system may give a genre."""
    stem = stem_of(document.origin.file or "")
    return document.origin.format in _NAMED_BY_HEADER and document.id not in ("", stem)
