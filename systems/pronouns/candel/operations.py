"""The two operations by which CANDEL learns (Nicolae and Nicolae, 2008).

A hypothesis is a parse path with wildcards. Given a path from a tree, `generalize` widens a hypothesis just
enough to match it, and `specialize` narrows one just enough not to. In the notation, `+` climbs, `-` descends
and `_` does either, while `?` is any tag, `^x` any tag but x, and `*` any number of nodes.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from harness.systems.pronouns.paths import ANY_SIGN, DOWN, UP, Node, ParsePath, has_one_inflection, matches

Rule = Literal["example", "complete"]
"""How to specialize. The paper's worked example and its prose differ.

example: `_?` facing `+x` becomes `+^x` and `-x`. This loses the paths that differ in both sign and tag.
complete: it becomes `_^x` and `-?`, as in the prose, and a star may also shrink to nothing. No path is lost.
"""

_OPPOSITE = {UP: DOWN, DOWN: UP}


def generalize(hypothesis: ParsePath, path: ParsePath) -> ParsePath | None:
    """Return the union, node by node, or None unless both have as many nodes and their signs agree."""
    if len(hypothesis.nodes) != len(path.nodes):
        return None
    pairs = list(zip(hypothesis.nodes, path.nodes, strict=True))
    if any(node.sign not in (other.sign, ANY_SIGN) for node, other in pairs):
        return None
    return hypothesis.with_nodes(node.union(other) for node, other in pairs)


def specialize(hypothesis: ParsePath, path: ParsePath, rule: Rule = "example") -> list[ParsePath]:
    """Return the minimal specializations that exclude the path, or the hypothesis if it does already."""
    if not matches(hypothesis, path):
        return [hypothesis]
    star_start, star_end = len(hypothesis.prefix), len(path.nodes) - len(hypothesis.suffix)
    facing = path.nodes[:star_start] + path.nodes[star_end:]
    results = [
        hypothesis.with_node(index, narrowed)
        for index, (node, other) in enumerate(zip(hypothesis.nodes, facing, strict=True))
        for narrowed in _narrow_node(node, other, rule)
    ]
    if hypothesis.star:
        results += _narrow_star(hypothesis, Node(hypothesis.star), path.nodes[star_start:star_end], rule)
    return list(filter(has_one_inflection, results))


@lru_cache(maxsize=10_000)
def _narrow_node(node: Node, other: Node, rule: Rule) -> tuple[Node, ...]:
    """Return the node with other tags, and with the other sign if its own was open (case i)."""
    rest = node.without(other)
    opposite = _OPPOSITE.get(other.sign) if node.sign == ANY_SIGN else None
    narrowed = []
    if rest.tags or rest.negated:
        narrowed.append(rest._replace(sign=other.sign) if rule == "example" else rest)
    if opposite:
        narrowed.append((other if rule == "example" else node)._replace(sign=opposite))
    return tuple(narrowed)


def _narrow_star(
    hypothesis: ParsePath, blank: Node, covered: tuple[Node, ...], rule: Rule
) -> Iterator[ParsePath]:
    """Yield the star made shorter, longer, or different in one node (cases ii.1a, ii.1b and ii.2)."""
    prefix, star, suffix = hypothesis
    for length in range(1 if rule == "example" else 0, len(covered)):
        yield ParsePath(prefix + (blank,) * length + suffix)
    yield ParsePath(prefix + (blank,) * (len(covered) + 1), star, suffix)
    for skipped, other in enumerate(covered):
        for node in _narrow_node(blank, other, rule):
            yield ParsePath((*prefix, *(blank,) * skipped, node), star, suffix)
    for skipped, other in enumerate(reversed(covered)):
        for node in _narrow_node(blank, other, rule):
            yield ParsePath(prefix, star, (node, *(blank,) * skipped, *suffix))
