"""Closing links between mentions into entities."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

Name = TypeVar("Name", bound=Hashable)
Item = TypeVar("Item")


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
