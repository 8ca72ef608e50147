"""The projected classifiers of Table 1: which one judges the pairs of which anaphor."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from harness.scorers.arrays import Bools, Ints
from harness.systems.learning.mention_table import MISSING, MentionTable
from harness.systems.linguistics.attributes import Attributes


def classifier_name(anaphor: Attributes) -> str:
    if anaphor.level != "PRO":
        return f"{'name' if anaphor.level == 'NAM' else 'nominal'} {anaphor.entity_type or 'untyped'}"
    if anaphor.person != 3:
        return "pronoun first" if anaphor.person == 1 else "pronoun second"
    if anaphor.number == "plural":
        return "pronoun they"
    return "pronoun third" if anaphor.gender in ("masculine", "feminine") else "pronoun it"


@dataclass(frozen=True)
class Projection:
    """An anaphor with no classifier of its own, as of a type unseen in training, uses its level's largest."""

    names: list[str]
    """From the most examples to the fewest."""

    @classmethod
    def learn(cls, examples: Iterable[tuple[MentionTable, Ints, Bools]]) -> "Projection":
        """From each document's anaphors and labels. A classifier of its own takes examples of both labels."""
        totals: Counter[str] = Counter()
        positives: Counter[str] = Counter()
        for table, anaphors, labels in examples:
            names = np.array([classifier_name(row) for row in table.attributes], dtype=object)
            totals.update(names[anaphors])
            positives.update(names[anaphors[labels]])
        largest: dict[str, str] = {}
        return cls(
            [
                name
                for name, total in totals.most_common()
                if largest.setdefault(level_of(name), name) == name or 0 < positives[name] < total
            ]
        )

    def route(self, table: MentionTable) -> Ints:
        """Each mention's classifier, as an index into `names`; MISSING if its whole level was never seen."""
        own = {name: index for index, name in enumerate(self.names)}
        largest = {level_of(name): index for name, index in reversed(own.items())}
        names = map(classifier_name, table.attributes)
        return np.array(
            [own.get(name, largest.get(level_of(name), MISSING)) for name in names], dtype=np.int64
        )


def level_of(classifier: str) -> str:
    return classifier.partition(" ")[0]
