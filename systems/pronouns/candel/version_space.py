"""The version space: the hypotheses between CANDEL's most specific (S) and most general (G).

A hypothesis is a parse path with wildcards. `spell_out` lists them as the paper does. There are too many on a
real corpus, so by default a small set of useful ones, the interior, stands in for them.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import product

from harness.systems.pronouns.candel.examples import TrainingPaths
from harness.systems.pronouns.paths import ANY_SIGN, Node, ParsePath, matches, step


def spell_out(
    specific: Sequence[ParsePath], general: Sequence[ParsePath], examples: TrainingPaths
) -> Iterator[ParsePath]:
    """Yield S and its generalizations, the least general first, as long as they stay under G.

    There are more than can ever be listed for a real corpus, so take only as many as you need.
    """
    tags_at: dict[int, set[str]] = defaultdict(set)
    for path in examples.paths:
        for index, node in enumerate(path.nodes):
            tags_at[index] |= node.tags
    seen: set[ParsePath] = set()
    # The queue holds each hypothesis's generalizations unexpanded, so that memory follows what is taken.
    queue = deque([iter(specific)])
    while queue:
        for hypothesis in queue.popleft():
            if hypothesis not in seen and any(matches(bound, hypothesis) for bound in general):
                seen.add(hypothesis)
                yield hypothesis
                queue.append(_one_tag_wider(hypothesis, tags_at))


def _one_tag_wider(hypothesis: ParsePath, tags_at: dict[int, set[str]]) -> Iterator[ParsePath]:
    """Yield the hypothesis with one node given one more tag, which some training path has there."""
    for index, node in enumerate(hypothesis.nodes):
        for tag in sorted(tags_at[index] - node.tags):
            yield hypothesis.with_node(index, node.union(step(node.sign, tag)))


def interior(examples: TrainingPaths, *, max_anchored: int, min_support: int) -> Iterator[ParsePath]:
    """Yield each positive path, and its forms with one wildcard that match `min_support` positives."""
    paths = [example.path for example in examples.positives]
    yield from paths
    for pattern in dict.fromkeys(form for path in paths for form in _wildcard_forms(path, max_anchored)):
        positives, _ = examples.count(examples.matched_by(pattern))
        if positives >= min_support:
            yield pattern


def _wildcard_forms(path: ParsePath, max_anchored: int) -> Iterator[ParsePath]:
    """Yield the path with one tag made `?`, and with a star between a few nodes at each end."""
    nodes = path.nodes
    for index in range(1, len(nodes)):
        yield path.with_node(index, Node(nodes[index].sign))
    for leading, trailing in product(range(min(max_anchored, len(nodes)) + 1), repeat=2):
        if 0 < leading + trailing < len(nodes):
            yield ParsePath(nodes[: leading + 1], ANY_SIGN, nodes[len(nodes) - trailing :])
