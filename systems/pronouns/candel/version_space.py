"""The hypotheses between S and G: spelled out as in the paper, or stood in for by the interior."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import product

from harness.systems.pronouns.candel.examples import TrainingPaths
from harness.systems.pronouns.paths import ANY_SIGN, Node, ParsePath, matches, step


def spell_out(
    specific: Sequence[ParsePath], general: Sequence[ParsePath], examples: TrainingPaths
) -> Iterator[ParsePath]:
    """The paper's queue: S and its generalizations, the least general first, while they stay under G.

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
    """The minimal generalizations: one node gains a tag that some training path has in that place."""
    for index, node in enumerate(hypothesis.nodes):
        for tag in sorted(tags_at[index] - node.tags):
            yield hypothesis.with_node(index, node.union(step(node.sign, tag)))


def interior(examples: TrainingPaths, *, max_anchored: int, min_support: int) -> Iterator[ParsePath]:
    """Each positive path, and its forms with one wildcard that match enough positives."""
    paths = [example.path for example in examples.positives]
    yield from paths
    for pattern in dict.fromkeys(form for path in paths for form in _wildcard_forms(path, max_anchored)):
        if examples.count(examples.matched_by(pattern))[0] >= min_support:
            yield pattern


def _wildcard_forms(path: ParsePath, max_anchored: int) -> Iterator[ParsePath]:
    """The path with one tag made `?`, and with a star between a few leading and a few trailing nodes."""
    nodes = path.nodes
    for index in range(1, len(nodes)):
        yield path.with_node(index, Node(nodes[index].sign))
    for leading, trailing in product(range(min(max_anchored, len(nodes)) + 1), repeat=2):
        if 0 < leading + trailing < len(nodes):
            yield ParsePath(nodes[: leading + 1], ANY_SIGN, nodes[len(nodes) - trailing :])
