"""Short forms of long names, for axes, legends and select boxes, which would cut them all off alike."""

from collections.abc import Iterable
from itertools import takewhile

from harness.runs.system_names import distinct

WIDTH = 28


def short_names(names: Iterable[str], width: int = WIDTH) -> dict[str, str]:
    """Return a different label of about `width` characters for each name.

    A long name loses its middle. If that is where it differs from another, that part is shown instead.
    """
    alike: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        alike.setdefault(_without_middle(name, width), []).append(name)
    labels = {}
    for label, group in alike.items():
        if len(group) == 1:
            labels[group[0]] = label
            continue
        shared = list(takewhile(lambda letters: len(set(letters)) == 1, zip(*group, strict=False)))
        start = max(len(shared) - width // 4, 0)
        labels.update({name: "…" + _without_middle(name[start:], width - 1) for name in group})
    return dict(zip(labels, distinct(labels.values()), strict=True))


def _without_middle(name: str, width: int) -> str:
    if len(name) <= width:
        return name
    head = width * 2 // 5
    return f"{name[:head]}…{name[head + 1 - width :]}"
