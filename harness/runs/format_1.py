"""The migration of runs of format 1, which version 0.1.0 wrote. It happens in memory, on reading.

Those runs kept some facts only in the text of their signature and their warnings, so this module has to
parse that text. The names and column numbers here are format 1's, and must not follow later changes.
"""

import re
from typing import Any

from msgspec import Struct, convert

_UNANSWERED = "a key document has no response, and counts as unanswered"
_SIGNS_OF_AN_ANSWER = {"pronouns": (3, 4), "gap": (3,)}
"""The columns of these metrics' counts that stay 0 for an unanswered document."""
_RESPONSE_TOTAL = 3
"""The column that stays 0 for the other metrics, which is the denominator of precision."""


class _System(Struct):
    warnings: list[str] = []
    counts: dict[str, list[list[float]]] = {}


class _Settings(Struct):
    protocol: dict[str, Any]


class _Run(Struct):
    """The fields of a run that the migration reads."""

    signature: str
    settings: _Settings
    documents: list[str]
    systems: dict[str, _System]


def migrated(content: dict[str, Any]) -> dict[str, Any]:
    """Return a run's JSON with the fields that format 2 adds. Damage raises msgspec's ValidationError."""
    run = convert(content, _Run)
    protocol = run.settings.protocol | {"head_rule": "nearest-root"}
    systems = {
        name: content["systems"][name] | {"unanswered": _unanswered(system, run.documents)}
        for name, system in run.systems.items()
    }
    return content | {
        "format": 2,
        "basis": _basis(run),
        "settings": content["settings"] | {"protocol": protocol},
        "systems": systems,
    }


def _basis(run: _Run) -> dict[str, Any]:
    """Return what the input supplied to the scoring, from a signature such as "match:head|heads:file"."""
    fields = dict(re.findall(r"([^|:]+):([^|]*)", run.signature))
    return {
        "heads": fields["heads"].split("+") if "heads" in fields else [],
        "minimal_spans": fields.get("match", "").endswith("+min"),
        "ace": "ace" in fields or "ace-style" in fields,
        "types": fields.get("ace-style", "").partition(",types=")[2] or None,
        "pronouns": any("pronouns" in system.counts for system in run.systems.values()),
    }


def _unanswered(system: _System, documents: list[str]) -> list[str]:
    """Return the first documents whose counts show no answer. Format 1 kept only how many there were."""
    pattern = re.compile(re.escape(_UNANSWERED) + r" \((\d+)\)")
    number = sum(int(found[1]) for found in map(pattern.fullmatch, system.warnings) if found)
    if number == 0:
        return []
    answered = set()
    for name, rows in system.counts.items():
        if name.startswith(("ace", "gap_")) or "/" in name:
            continue
        columns = _SIGNS_OF_AN_ANSWER.get(name, (_RESPONSE_TOTAL,))
        for document, row in zip(documents, rows, strict=False):
            if any(row[column] for column in columns if column < len(row)):
                answered.add(document)
    return [document for document in documents if document not in answered][:number]
