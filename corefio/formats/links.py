"""Entities from links between mentions."""

import re
from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

Name = TypeVar("Name", bound=Hashable)
Item = TypeVar("Item")

_BRIDGING = re.compile(r"bridg|split|subset|member|part(?![ai])|whole|associat", re.IGNORECASE)


def close_links(
    mentions: Mapping[Name, Item], links: Iterable[tuple[Name, Name]]
) -> tuple[tuple[Item, ...], ...]:
    """The connected groups, in the mapping's order. A link may pass through a name that is no mention's."""
    parents: dict[Name, Name] = {}

    def root(name: Name) -> Name:
        while (parent := parents.get(name, name)) != name:
            parents[name] = name = parents.get(parent, parent)
        return name

    for one, other in links:
        parents[root(one)] = root(other)
    groups: dict[Name, list[Item]] = {}
    for name, mention in mentions.items():
        groups.setdefault(root(name), []).append(mention)
    return tuple(map(tuple, groups.values()))


@lru_cache
def is_bridging(label: str) -> bool:
    """Whether a relation's name says that its ends are related but not the same."""
    return _BRIDGING.search(label) is not None
