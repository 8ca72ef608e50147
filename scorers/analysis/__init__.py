"""Error analysis: the edits that turn a response into the key, its link errors, and how those changed."""

from harness.scorers.analysis.analysis import (
    Analysis,
    ErrorClass,
    Example,
    analyse,
    find_examples,
    find_links,
)
from harness.scorers.analysis.changes import AnaphorAnswer, ChangedLink, Diff, changed_links
from harness.scorers.analysis.edits import CLASSES
from harness.scorers.analysis.links import LINK_ERRORS, Link, LinkError
from harness.scorers.analysis.slices import Grouping

__all__ = [
    "CLASSES",
    "LINK_ERRORS",
    "Analysis",
    "AnaphorAnswer",
    "ChangedLink",
    "Diff",
    "ErrorClass",
    "Example",
    "Grouping",
    "Link",
    "LinkError",
    "analyse",
    "changed_links",
    "find_examples",
    "find_links",
]
