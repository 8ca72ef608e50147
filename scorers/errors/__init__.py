"""Error analysis: the edits that turn a response into the key, and its missed and wrong links."""

from scorers.errors.analysis import Analysis, ErrorClass, Example, analyse, find_examples, find_links
from scorers.errors.edits import CLASSES
from scorers.errors.links import GROUPINGS, Grouping, Link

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
