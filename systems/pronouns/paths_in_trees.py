"""The parse path between a pronoun and a candidate."""

from itertools import pairwise

from harness.systems.linguistics.attributes import Attributes
from harness.systems.linguistics.trees import SentenceTree
from harness.systems.pronouns.decisions import route
from harness.systems.pronouns.paths import DOWN, START, UP, Path, step


def parse_path(tree: SentenceTree, pronoun: Attributes, candidate: Attributes) -> Path:
    """As in the paper's Table 1: the ends are P or N, and `h` marks the head child of its parent."""
    positions = route(tree.position_of(pronoun), tree.position_of(candidate))
    signs = [UP if len(there) < len(here) else DOWN for here, there in pairwise(positions)]
    labels = [("h" if tree.is_head(position) else "") + tree.nodes[position].label for position in positions]
    labels[-1] = "P" if candidate.level == "PRO" else "N"
    return Path((step(START, "P"), *map(step, signs, labels[1:])))
