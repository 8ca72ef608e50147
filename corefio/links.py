"""Turning links between pairs of mentions into entities, by taking their transitive closure."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

Name = TypeVar("Name", bound=Hashable)
Item = TypeVar("Item")


def close_links(
    mentions: Mapping[Name, Item], links: Iterable[tuple[Name, Name]]
) -> tuple[tuple[Item, ...], ...]:
    """Return the groups of mentions that the links connect, in the order of `mentions`.

    The links join the mentions' names, and may pass through a name that belongs to no mention.

    >>> close_links({1: "Ann", 2: "Bob", 3: "she"}, [(3, 1)])
    (('Ann', 'she'), ('Bob',))
    """
    # Each group is a tree of names, and is known by its root.
    parents: dict[Name, Name] = {}

    def root(name: Name) -> Name:
        while (parent := parents.get(name, name)) != name:
            grandparent = parents.get(parent, parent)
            parents[name] = grandparent  # Halving the path keeps later searches short.
            name = grandparent
        return name

    for one, other in links:
        parents[root(one)] = root(other)
    groups: dict[Name, list[Item]] = {}
    for name, mention in mentions.items():
        groups.setdefault(root(name), []).append(mention)
    return tuple(map(tuple, groups.values()))
