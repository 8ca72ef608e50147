"""The built-in systems, by import path, so that listing them imports neither nltk nor scikit-learn."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple


class Entry(NamedTuple):
    path: str
    summary: str
    presets: Mapping[str, Any] = MappingProxyType({})
    """Keyword arguments for the constructor; a user's settings go on top."""
    family: str | None = None
    """Systems of one family share work through `TrainingSet.shared`, so they are fitted in one process."""
    needs_syntax: bool = True
    """Whether it needs part-of-speech tags and dependency trees."""
    quick: bool = True
    """Whether it runs by default on a corpus of GUM's size. All run by default on a small one."""


SYSTEMS: dict[str, Entry] = {
    # Pronoun resolvers
    # Floors
    "singletons": Entry("systems.floors:Singletons", "Floor: links nothing.", needs_syntax=False),
    "head-match": Entry("systems.floors:HeadMatch", "Floor: links mentions with the same head word."),
    # Pairwise classifiers and decoders
}
