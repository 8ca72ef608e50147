"""Colours, most from the colour-blind-safe sets of Okabe and Ito and of Paul Tol.

No set that large is distinct to every eye, so charts also name each system on an axis, or give it a shape.
"""

from collections.abc import Iterable, Mapping
from itertools import cycle

Colours = Mapping[str, str]

BLUE, SKY, GREEN, ORANGE = "#0072B2", "#56B4E9", "#009E73", "#E69F00"
VERMILION, PINK, GREY = "#D55E00", "#CC79A7", "#8C8C8C"
INK = "currentColor"
"""The colour of the page's text, whatever its theme."""

_BUILT_IN = {
    "candel": VERMILION,
    "candel-ratio": "#EE8866",
    "hobbs": PINK,
    "nearest": GREY,
    "singletons": "#BBBBBB",
    "head-match": "#666666",
    "link-first": ORANGE,
    "link-first-vp": "#DDCC77",
    "link-best": GREEN,
    "link-best-vp": "#8FD9B6",
    "greedy": BLUE,
    "greedy-vp": SKY,
    "exact": "#999933",
    "ranker": "#AA4499",
    "encoder": "#5E4FA2",
}
# The first of these are the furthest from every built-in system's colour.
_SPARE = ("#7755EE", "#A0522D", "#EE3377", "#228833", "#33BBEE", "#CCBB44", "#882255", "#EE7733")
CHAINS = (BLUE, ORANGE, GREEN, PINK, "#999933", "#7766CC", "#EE8866", SKY, "#AA4499", "#DDCC77")
"""The chains of a document take these colours in turn."""


def system_colours(systems: Iterable[str]) -> dict[str, str]:
    """Return a colour for each system. A built-in one always has the same, and others take the spare ones."""
    spare = cycle(_SPARE)
    return {name: _BUILT_IN.get(name) or next(spare) for name in dict.fromkeys(systems)}
