"""Minimal generalization and minimal specialization of a hypothesis, given a path without a star."""

from collections.abc import Iterator
from typing import Literal

from harness.systems.pronouns.paths import ANY_SIGN, DOWN, UP, Node, ParsePath, has_one_inflection, matches

Rule = Literal["example", "complete"]
"""How to specialize. The paper's worked example and its prose differ.

example: `_?` facing `+x` becomes `+^x` and `-x`. This loses the paths that differ in both sign and tag.
complete: it becomes `_^x` and `-?`, as in the prose, and a star may also shrink to nothing. No path is lost.
"""

_OPPOSITE = {UP: DOWN, DOWN: UP}


def generalize(hypothesis: ParsePath, path: ParsePath) -> ParsePath | None:
    """The union, node by node. None unless both have as many nodes, in the same tree structure."""
    if len(hypothesis.nodes) != len(path.nodes):
        return None
    pairs = list(zip(hypothesis.nodes, path.nodes, strict=True))
    if any(node.sign not in (other.sign, ANY_SIGN) for node, other in pairs):
        return None
    return hypothesis.with_nodes(node.union(other) for node, other in pairs)


def specialize(hypothesis: ParsePath, path: ParsePath, rule: Rule = "example") -> list[ParsePath]:
    """The minimal specializations that do not match the path; the hypothesis itself if it does not."""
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


def _narrow_node(node: Node, other: Node, rule: Rule) -> Iterator[Node]:
    """The paper's case (i): (a) other tags, and (b) the other sign, if the sign was open."""
    rest = node.without(other)
    opposite = _OPPOSITE.get(other.sign) if node.sign == ANY_SIGN else None
    if rest.tags or rest.negated:
        yield rest._replace(sign=other.sign) if rule == "example" else rest
    if opposite:
        yield (other if rule == "example" else node)._replace(sign=opposite)


def _narrow_star(
    hypothesis: ParsePath, blank: Node, covered: tuple[Node, ...], rule: Rule
) -> Iterator[ParsePath]:
    """The paper's case (ii): (1a) shorter, (1b) longer, and (2) different in one node."""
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
