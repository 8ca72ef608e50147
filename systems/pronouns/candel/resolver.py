"""CANDEL (Nicolae and Nicolae, 2008) as a system.

It collects the parse paths from each training pronoun to the mentions before it, and learns patterns over
them for each type of pronoun. The patterns are the most specific hypotheses (S), the most general (G) and
some between. A new pronoun takes the candidate whose path they score highest.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple, get_args

from corefio import InputError
from corefio.english.pronouns import PronounType
from harness.systems.base import TrainingDocument, TrainingSet
from harness.systems.linguistics.trees import SentenceTree, TreeSource, trees_of
from harness.systems.pronouns.anaphors import Anaphor, anaphors
from harness.systems.pronouns.candel.examples import TrainingPaths
from harness.systems.pronouns.candel.learner import Bounds, CandidateElimination
from harness.systems.pronouns.candel.operations import Rule
from harness.systems.pronouns.candel.patterns import Patterns
from harness.systems.pronouns.candel.version_space import interior, spell_out
from harness.systems.pronouns.decisions import CandelDescription, Score, TypeDescription
from harness.systems.pronouns.paths import ParsePath
from harness.systems.pronouns.tree_resolver import Rating, TreeResolver, parse_path

MAX_TRAINING_PATH = 30
"""A path of more nodes is too rare to learn from, and its patterns cost the square of its length."""


class Instance(NamedTuple):
    """A training pair of a pronoun and an earlier mention, with the path from one to the other."""

    type: PronounType
    path: ParsePath
    agreeing: bool
    coreferent: bool


class Candel(TreeResolver):
    """The resolver that rates candidates by learned patterns. docs/candel.md explains its settings."""

    def __init__(
        self,
        *,
        score: Score = "sum",
        pairs: Literal["agreeing", "all"] = "agreeing",
        min_score: float | None = None,
        fallback: bool = True,
        trees: TreeSource = "given",
        specialization: Rule = "example",
        max_widened: int | None = 1,
        max_negatives: int | None = 300,
        max_general: int | None = 100,
        min_support: int = 2,
        version_space: Literal["interior", "queue", "boundaries"] = "interior",
        max_anchored: int = 3,
        max_versions: int = 10_000,
    ) -> None:
        super().__init__(trees=trees, fallback=fallback, min_score=min_score)
        self._score, self._pairs, self._rule = score, pairs, specialization
        self._version_space = version_space
        self._max_anchored, self._max_versions = max_anchored, max_versions
        self._bounds = Bounds(
            max_widened=max_widened,
            max_negatives=max_negatives,
            max_general=max_general,
            min_support=min_support,
        )
        self._patterns: dict[PronounType, Patterns] = {}
        counts = vars(self._bounds) | {"max_anchored": max_anchored, "max_versions": max_versions}
        for name, value in counts.items():
            if value is not None and value < 0:
                raise InputError(f"CANDEL's setting {name} is {value}", "give a count of 0 or more")

    def fit(self, documents: TrainingSet) -> None:
        """Learn the patterns of each type of pronoun."""
        instances = documents.shared(
            (Instance, self._trees),
            lambda: [item for document in documents for item in training_instances(document, self._trees)],
        )
        used = [item for item in instances if item.agreeing or self._pairs == "all"]
        self._patterns = {
            kind: self._learn(
                TrainingPaths((item.path, item.coreferent) for item in used if item.type == kind)
            )
            for kind in get_args(PronounType)
        }

    def _learn(self, examples: TrainingPaths) -> Patterns:
        learner = CandidateElimination(examples, self._bounds, self._rule).learn()
        specific = [member.path for member in learner.specific]
        general = [member.path for member in learner.general]
        between: Iterable[ParsePath] = ()
        if self._version_space == "interior":
            between = interior(
                examples, max_anchored=self._max_anchored, min_support=self._bounds.min_support
            )
        elif self._version_space == "queue":
            between = islice(spell_out(specific, general, examples), self._max_versions)
        return Patterns.counted({"S": specific, "G": general, "interior": between}, examples, self._score)

    def rate(self, anaphor: Anaphor, paths: Sequence[ParsePath], tree: SentenceTree) -> list[Rating]:
        """Rate each candidate's path by the patterns of the pronoun's type."""
        return list(map(self._patterns[anaphor.type].rate, paths))

    def describe(self) -> dict[str, object]:
        """Return the best patterns of each type of pronoun, for reports."""
        described = {kind: patterns.describe() for kind, patterns in self._patterns.items()}
        return dict(CandelDescription(pronoun_types=described))

    def state(self) -> dict[PronounType, TypeDescription]:
        """Return all the learned patterns, as JSON-like data."""
        return {kind: patterns.state() for kind, patterns in self._patterns.items()}

    def restore(self, state: dict[PronounType, TypeDescription]) -> None:
        """Take up a saved state in place of training."""
        self._patterns = {kind: Patterns.restored(saved, self._score) for kind, saved in state.items()}


def training_instances(document: TrainingDocument, source: TreeSource) -> Iterator[Instance]:
    """Yield an instance for each pronoun and each mention before it in its sentence."""
    trees = trees_of(document.view)[source]
    for pronoun, kind, agreeing, disagreeing, _ in anaphors(document.view):
        entities = set(document.entities_of(pronoun.mention, ignore_gaps=True))
        for index, candidate in enumerate(agreeing + disagreeing):
            path = parse_path(trees[pronoun.sentence], pronoun, candidate)
            if len(path.nodes) <= MAX_TRAINING_PATH:
                shared = entities.intersection(document.entities_of(candidate.mention, ignore_gaps=True))
                yield Instance(kind, path, agreeing=index < len(agreeing), coreferent=bool(shared))
