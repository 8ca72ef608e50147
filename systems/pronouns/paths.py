"""Extended parse paths (Nicolae and Nicolae, 2008): their notation, and when one matches another.

A path leads through a parse tree from a pronoun to a candidate antecedent, as in `#PRP$ +NP +PP|VP _? _*
-^(S|SBAR)`. Each node has a sign: `#` starts the path, `+` climbs, `-` descends and `_` does either. Then
come its tags: `|` joins alternatives, `^` negates them, `?` is any tag and `*` is any number of nodes. A path
that is used as a pattern is called a hypothesis.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

START, UP, DOWN, ANY_SIGN = "#", "+", "-", "_"

_TAG = r"[A-Za-z0-9$]+"
_TAGS = rf"{_TAG}(?:\s*\|\s*{_TAG})*"
_NODE = re.compile(rf"([#+_-])\s*(?:\?|(\^?)\s*(?:({_TAGS})|\(\s*({_TAGS})\s*\)))\s*")
_NODE_TEXT = re.compile(r".[^#+_-]*", re.DOTALL)
_STAR = re.compile(r"([#+_-]?)\s*\*\s*")


class Node(NamedTuple):
    """One step of a path, which has a sign and a set of tags. `?` is held as the negation of no tags."""

    sign: str
    tags: frozenset[str] = frozenset()
    negated: bool = True

    def covers(self, other: "Node") -> bool:
        """Return whether this node allows every sign and tag that the other does."""
        if self.sign != other.sign and self.sign != ANY_SIGN:
            return False
        if self.negated:
            return self.tags <= other.tags if other.negated else self.tags.isdisjoint(other.tags)
        return not other.negated and other.tags <= self.tags

    def union(self, other: "Node") -> "Node":
        """Return this node with the other's tags as well."""
        if self.negated:
            return self._replace(tags=self.tags & other.tags if other.negated else self.tags - other.tags)
        if other.negated:
            return Node(self.sign, other.tags - self.tags)
        return self._replace(tags=self.tags | other.tags)

    def without(self, other: "Node") -> "Node":
        """Return this node less the other's tags, which may leave none."""
        return self._complement().union(other)._complement()

    def _complement(self) -> "Node":
        return self._replace(negated=not self.negated)

    def __str__(self) -> str:
        tags = "|".join(sorted(self.tags))
        if not self.negated:
            return self.sign + tags
        if not tags:
            return f"{self.sign}?"
        return f"{self.sign}^{tags}" if len(self.tags) == 1 else f"{self.sign}^({tags})"


@cache
def step(sign: str, tag: str) -> Node:
    """Return a node with exactly one tag, as in a path through a real tree."""
    return Node(sign, frozenset([tag]), negated=False)


class ParsePath(NamedTuple):
    """A sequence of nodes with at most one `*` among them, since learning never makes a second."""

    prefix: tuple[Node, ...]
    star: str | None = None
    """This is the sign of the `*` between prefix and suffix. A path without one is all prefix."""
    suffix: tuple[Node, ...] = ()

    @property
    def nodes(self) -> tuple[Node, ...]:
        """The nodes other than the star."""
        return self.prefix + self.suffix

    @property
    def shape(self) -> str:
        """The signs of the nodes, which the paper calls the path's tree structure."""
        return "".join([node.sign for node in self.nodes])

    def with_nodes(self, nodes: Iterable[Node]) -> "ParsePath":
        """Return a path with the star in the same place, and other nodes around it."""
        new = tuple(nodes)
        return ParsePath(new[: len(self.prefix)], self.star, new[len(self.prefix) :])

    def with_node(self, index: int, node: Node) -> "ParsePath":
        """Return the path with one node replaced."""
        nodes = self.nodes
        return self.with_nodes((*nodes[:index], node, *nodes[index + 1 :]))

    def padded(self, length: int) -> tuple[Node, ...]:
        """Return the nodes, with the star expanded into as many `?` as it takes to reach the length."""
        missing = length - len(self.nodes)
        return self.prefix + ((Node(self.star),) * missing if self.star else ()) + self.suffix

    def __str__(self) -> str:
        star = [f"{self.star}*"] if self.star else []
        return " ".join([*map(str, self.prefix), *star, *map(str, self.suffix)])


ANYTHING = ParsePath((Node(START),), ANY_SIGN)
"""This is the paper's `*` hypothesis, which matches every path."""


def parse(text: str) -> ParsePath:
    """Return the path that a text spells, or raise ValueError if it spells none.

    Spaces, the brackets round a set of tags and the sign of a star are optional.
    """
    before, *starred = _STAR.split(text.strip())
    if len(starred) > 2:
        raise ValueError(f"{text!r}: a path has at most one '*'")
    try:
        path = ParsePath(_nodes(before))
        if starred:
            sign, after = starred
            path = ParsePath(path.prefix, sign or ANY_SIGN, _nodes(after))
    except ValueError as error:
        raise ValueError(f"{text!r}: {error}") from None
    if not path.prefix and path.star in (START, ANY_SIGN):
        path = ANYTHING._replace(suffix=path.suffix)
    if not path.prefix or path.shape.rfind(START) != 0 or path.star == START:
        raise ValueError(f"{text!r}: the first node, and no other, has the sign '#'")
    if not has_one_inflection(path):
        raise ValueError(f"{text!r}: a path never climbs after it has descended")
    return path


def _nodes(text: str) -> tuple[Node, ...]:
    return tuple(map(_node, _NODE_TEXT.findall(text)))


@cache
def _node(text: str) -> Node:
    """Return the node that a text spells. A model's many patterns are made of few distinct nodes."""
    found = _NODE.fullmatch(text)
    if not found:
        raise ValueError(f"expected a sign and then tags, '?' or '*' at {text!r}")
    sign, negation, bare, bracketed = found.groups()
    tags = frozenset(re.findall(_TAG, bare or bracketed or ""))
    return Node(sign, tags, negated=bool(negation) or not tags)


def has_one_inflection(path: ParsePath) -> bool:
    """Return whether the path never climbs again once it has descended."""
    _, _, descent = "".join([node.sign for node in path.padded(len(path.nodes) + 1)]).partition(DOWN)
    return UP not in descent


def matches(general: ParsePath, specific: ParsePath) -> bool:
    """Return whether `general` matches every path that `specific` does.

    For a path from a tree this is the paper's matching. For two hypotheses it means "is at least as general".
    """
    shortest = len(specific.nodes)
    if not admits_length(len(general.nodes), bool(general.star), shortest):
        return False
    if specific.star and not general.star:
        return False
    # Once the stars of both overlap, a longer expansion only repeats a comparison already made.
    overlap = max(len(general.prefix), len(specific.prefix)) + max(len(general.suffix), len(specific.suffix))
    longest = overlap + 1 if specific.star else shortest
    return all(
        all(map(Node.covers, general.padded(length), _with_implied_signs(specific.padded(length))))
        for length in range(shortest, longest + 1)
    )


def admits_length(size: int, starred: bool, length: int) -> bool:
    """Return whether a hypothesis with `size` nodes besides its star can match a path of that length."""
    return length >= size if starred else length == size


def _with_implied_signs(nodes: Sequence[Node]) -> list[Node]:
    """Settle each `_` that must climb, as a later node does, or descend, as an earlier one does."""
    shape = "".join([node.sign for node in nodes])
    last_up, first_down = shape.rfind(UP), (shape + DOWN).find(DOWN)
    return [
        node._replace(sign=UP if index < last_up else DOWN if index > first_down else ANY_SIGN)
        if node.sign == ANY_SIGN
        else node
        for index, node in enumerate(nodes)
    ]
