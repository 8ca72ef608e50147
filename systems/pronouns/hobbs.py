"""Hobbs's (1978) naive algorithm, which finds a pronoun's antecedent by searching the parse tree.

The search climbs from the pronoun through the NP and S nodes above it, each in turn called X, and looks left
of its path, breadth first. Here each candidate that agrees with the pronoun is given the place at which that
search would meet it. Steps are numbered as in the paper. Step 8, which looks to the right of the pronoun, is
left out, since an answer must be an earlier mention.
"""

from collections.abc import Sequence
from typing import NamedTuple

from harness.systems.linguistics.attributes import Attributes
from harness.systems.linguistics.trees import SentenceTree, SentenceTrees, TreeSource
from harness.systems.pronouns.anaphors import Anaphor
from harness.systems.pronouns.decisions import common_depth
from harness.systems.pronouns.paths import ParsePath
from harness.systems.pronouns.tree_resolver import Rating, TreeResolver

_NP_OR_S = frozenset(["NP", "S", "SINV", "SQ"])


class _Proposal(NamedTuple):
    """Where the search meets a candidate. Proposals sort in the order of the search."""

    climbs: int
    depth: int
    position: tuple[int, ...]
    step: int


class Hobbs(TreeResolver):
    """The resolver that takes the first agreeing candidate that the search proposes."""

    def __init__(self, *, trees: TreeSource = "given", fallback: bool = True) -> None:
        super().__init__(trees=trees, fallback=fallback)

    def rate(self, anaphor: Anaphor, paths: Sequence[ParsePath], tree: SentenceTree) -> list[Rating]:
        """Score each candidate by minus the number of candidates that the search proposes before it."""
        pronoun = tree.position_of(anaphor.pronoun)
        stops = [depth for depth in reversed(range(len(pronoun))) if _is_stop(tree, pronoun[:depth])]
        proposals = [_propose(anaphor, stops, tree, candidate) for candidate in anaphor.agreeing]
        order = sorted(filter(None, proposals))
        return [
            Rating(-order.index(proposal), f"proposed in step {proposal.step}")
            if proposal
            else Rating(None, "passed over by the search")
            for proposal in proposals
        ]

    def fall_back(self, anaphor: Anaphor, trees: SentenceTrees) -> Attributes:
        """Search the latest earlier sentence that has candidates, breadth first from the left (step 4)."""
        tree = trees[anaphor.earlier[0].sentence]

        def breadth_first(candidate: Attributes) -> tuple[int, tuple[int, ...]]:
            position = tree.position_of(candidate)
            return len(position), position

        return min(anaphor.earlier, key=breadth_first)


def _is_stop(tree: SentenceTree, position: tuple[int, ...]) -> bool:
    """Return whether the node can be an X. The root can, so that a fragment is searched too."""
    return not position or tree.nodes[position].label in _NP_OR_S


def _is_adjunct(tree: SentenceTree, position: tuple[int, ...]) -> bool:
    """Return whether the node is a PP that would lie outside the N-bar, which treebanks do not mark.

    "A driver in his truck" may own it, but "a driver of his truck" does not.
    """
    node = tree.nodes[position]
    return node.label == "PP" and tree.text.words[node.start].lower() != "of"


def _propose(
    anaphor: Anaphor, stops: list[int], tree: SentenceTree, candidate: Attributes
) -> _Proposal | None:
    """Return where the search meets a candidate, if it does. `stops` are the depths of the X nodes."""
    pronoun, position = tree.position_of(anaphor.pronoun), tree.position_of(candidate)
    fork = common_depth(pronoun, position)
    climbs, x = next(((climbs, x) for climbs, x in enumerate(stops) if x <= fork), (0, 0))
    if fork == len(position):
        # Step 6 proposes X itself, if it is an NP and the path did not come through its N-bar.
        proposed = tree.nodes[position].label == "NP" and _is_adjunct(tree, pronoun[: fork + 1])
        return _Proposal(climbs, len(position), position, 6) if proposed else None
    if climbs:
        return _Proposal(climbs, len(position), position, 7)
    # Step 3 wants an NP or S between the candidate and the first X: "him" is not the subject of its own
    # clause. A reflexive is exactly that, and Hobbs did not treat them.
    shielded = any(_is_stop(tree, position[:depth]) for depth in range(x + 1, len(position)))
    return _Proposal(0, len(position), position, 3) if shielded or anaphor.type != "personal" else None
