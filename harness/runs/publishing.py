"""What of a run may leave this machine: in a baseline, in `--json` and in the gate's reports.

A system's settings, description and tallies come from the user, so any text in them may be a secret or
a piece of the corpus. Nothing here looks for secrets in text. Instead, only these may go out:

- numbers, truth values and None;
- the system's `public_words`: its settings' declared choices, and the names that its code spells out;
- the description and tallies of a built-in system;
- the entity types that the key uses, but none that only a response gives.

Any other setting gives way to a short checksum, from which the gate can tell that it changed.
"""

from collections.abc import Collection, Iterator
from hashlib import sha256
from typing import Any

import msgspec
import numpy as np
from msgspec import structs

from harness.runs.credentials import is_credential, without_secrets
from harness.runs.run import Run, SystemRun
from harness.runs.stored_counts import StoredCounts
from harness.scorers.counts import split_name
from harness.scorers.metrics import METRICS

WITHHELD = "withheld"
"""A value that may not go out becomes {"withheld": its checksum, or None}."""
_CHECKSUMS = 2**16
"""There are enough to notice a change, and too few to single out the value."""


def published(run: Run) -> Run:
    """Return the run with only what may be committed or logged. Doing so twice changes nothing."""
    return structs.replace(run, systems={name: _published(system) for name, system in run.systems.items()})


def changed_settings(baseline: SystemRun, current: SystemRun) -> Iterator[tuple[str, str]]:
    """Yield the name of each setting that differs, with a description of the change that is safe to print."""
    words = {*baseline.public_words, *current.public_words}
    for name in baseline.settings:
        if name not in current.settings or is_credential(name):
            continue
        was, now = baseline.settings[name], current.settings[name]
        if _is_public(was, words) and _is_public(now, words):
            if was != now:
                yield name, f"{was} in the baseline, {now} now"
        elif _withheld(name, was) != _withheld(name, now):
            yield name, "changed since the baseline (the values are withheld)"


def _published(system: SystemRun) -> SystemRun:
    words = set(system.public_words)
    settings = {
        name: value if _is_public(value, words) and not is_credential(name) else _withheld(name, value)
        for name, value in system.settings.items()
    }
    system = structs.replace(
        system,
        settings=settings,
        counts=_with_key_types(system.counts),
        former_counts=_with_key_types(system.former_counts),
    )
    if system.built_in:
        return system
    return structs.replace(
        system,
        description=_public_part(system.description, words),
        tallies={name: total for name, total in system.tallies.items() if name in words},
    )


def _with_key_types(counts: StoredCounts) -> StoredCounts:
    """Return the counts without those of entity types that the key lacks, which may be any text."""
    public_parts = {""}
    for name, stored in counts.items():
        metric, part = split_name(name)
        if part in public_parts or metric not in METRICS:
            continue
        rows = list(stored.values()) if isinstance(stored, dict) else stored
        is_in_key = bool(rows) and METRICS[metric].key_total(np.array(rows, np.float64)).any()
        if is_in_key or METRICS[metric].parts == "pronoun-type":
            public_parts.add(part)
    return {name: rows for name, rows in counts.items() if split_name(name)[1] in public_parts}


def _is_public(value: Any, words: Collection[str]) -> bool:
    if isinstance(value, list | tuple):
        return all(_is_public(item, words) for item in value)
    if isinstance(value, str):
        return value in words
    return isinstance(value, int | float | None)


def _public_part(content: Any, words: Collection[str]) -> Any:
    """Return a description without the entries whose names are private, and with None for private text."""
    if isinstance(content, dict):
        names = [name for name in content if name in words and not is_credential(name)]
        return {name: _public_part(content[name], words) for name in names}
    if isinstance(content, list):
        return [_public_part(item, words) for item in content]
    return content if _is_public(content, words) else None


def _withheld(name: str, value: Any) -> dict[str, int | None]:
    """Return what stands for a private value. A credential does not even get a checksum."""
    if is_credential(name):
        return {WITHHELD: None}
    if isinstance(value, dict) and list(value) == [WITHHELD] and isinstance(value[WITHHELD], int):
        return value  # it was withheld before
    digest = sha256(msgspec.json.encode([name, without_secrets(value)], order="sorted")).digest()
    return {WITHHELD: int.from_bytes(digest) % _CHECKSUMS}
