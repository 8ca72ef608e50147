"""Error analysis: the edits that turn a response into the key, and its missed and wrong links."""

from harness.scorers.analysis.analysis import (
    Analysis,
    ErrorClass,
    Example,
    analyse,
    find_examples,
    find_links,
)
from harness.scorers.analysis.edits import CLASSES
from harness.scorers.analysis.links import GROUPINGS, Grouping, Link

__all__ = [
    "CLASSES",
    "GROUPINGS",
    "Analysis",
    "ErrorClass",
    "Example",
    "Grouping",
    "Link",
    "analyse",
    "find_examples",
    "find_links",
]
