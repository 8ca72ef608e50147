"""Runs of format 1, as version 0.1.0 wrote them, brought to today's format in memory.

They kept some facts only inside their signature's line and their warnings. Nothing else reads such prose.
"""

import re
from typing import Any

from msgspec import Struct, convert

_UNANSWERED = "a key document has no response, and counts as unanswered"
_SIGNS_OF_AN_ANSWER = {"pronouns": (3, 4), "gap": (3,)}
"""The columns of counts that stay 0 for an unanswered document. For other metrics that is the fourth."""


class _System(Struct):
    warnings: list[str] = []
    counts: dict[str, list[list[float]]] = {}


class _Settings(Struct):
    protocol: dict[str, Any]


class _Run(Struct):
    """The parts that the migration reads."""

    signature: str
    settings: _Settings
    documents: list[str]
    systems: dict[str, _System]


def migrated(content: dict[str, Any]) -> dict[str, Any]:
    """The JSON of a run of format 1, with what format 2 adds. Damage raises msgspec's ValidationError."""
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
    fields = dict(re.findall(r"([^|:]+):([^|]*)", run.signature))
    return {
        "heads": fields["heads"].split("+") if "heads" in fields else [],
        "minimal_spans": fields.get("match", "").endswith("+min"),
        "ace": "ace" in fields or "ace-style" in fields,
        "types": fields.get("ace-style", "").partition(",types=")[2] or None,
        "pronouns": any("pronouns" in system.counts for system in run.systems.values()),
    }


def _unanswered(system: _System, documents: list[str]) -> list[str]:
    """Only their number was kept, so these are the first so many documents whose counts show no answer."""
    pattern = re.compile(re.escape(_UNANSWERED) + r" \((\d+)\)")
    number = sum(int(found[1]) for found in map(pattern.fullmatch, system.warnings) if found)
    silent = dict.fromkeys(documents if number else ())
    for name, rows in system.counts.items():
        if name.startswith(("ace", "gap_")) or "/" in name:
            continue
        for document, row in zip(documents, rows, strict=False):
            if any(any(row[column : column + 1]) for column in _SIGNS_OF_AN_ANSWER.get(name, (3,))):
                silent.pop(document, None)
    return list(silent)[:number]
