"""What systems say of themselves, where it has a shape that the reports know how to show.

A run stores whatever a system's `describe()` returned. A user's system may use the same keys as a built-in
one for something else, so a description is checked against its shape before it is read.
"""

from typing import TypedDict, TypeVar, cast

import msgspec

from corefio.english.pronouns import PronounType
from harness.runs.run import Run
from harness.systems.pairwise.description import PairwiseDescription
from harness.systems.pronouns.decisions import CandelDescription, PatternRecord, TypeDescription

T = TypeVar("T")


class _TypePatterns(TypedDict):
    patterns: list[PatternRecord]


class _Patterns(TypedDict):
    pronoun_types: dict[str, _TypePatterns]


def pairwise_systems(run: Run) -> dict[str, PairwiseDescription]:
    """Return the systems that classify pairs of mentions, each with its learner, decoder and tuning."""
    return _described_as(PairwiseDescription, run)


def patterns_learned(run: Run) -> dict[str, dict[str, list[PatternRecord]]]:
    """Return the best patterns of each system that learns them as CANDEL does, by type of pronoun."""
    return {
        name: {pronoun_type: learned["patterns"] for pronoun_type, learned in found["pronoun_types"].items()}
        for name, found in _described_as(_Patterns, run).items()
    }


def version_spaces(run: Run, system: str) -> dict[PronounType, TypeDescription]:
    """Return all that CANDEL says of its training for each type of pronoun. Other systems give nothing."""
    description = _described_as(CandelDescription, run).get(system)
    return description["pronoun_types"] if description else {}


def _described_as(shape: type[T], run: Run) -> dict[str, T]:
    """Return the descriptions that fit this TypedDict, by system."""
    fitting = {}
    for name, system in run.systems.items():
        try:
            msgspec.convert(system.description, shape)
        except msgspec.ValidationError:
            continue
        fitting[name] = cast(T, system.description)
    return fitting
