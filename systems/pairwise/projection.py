"""Which classifier judges the pairs of which anaphor (Table 1 of Zelenko et al., 2004).

The paper projects its classifier onto kinds of anaphor, so that each kind has its own. A classifier's name is
a level (name, nominal or pronoun) and then an entity type or a class of pronouns, as in "name person" or
"pronoun it". Saved models hold these names.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from harness.scorers.arrays import Bools, Ints
from harness.systems.learning.mention_table import MISSING, MentionTable, encode
from harness.systems.linguistics.attributes import Attributes


def classifier_name(anaphor: Attributes) -> str:
    """Return the name of the classifier for this kind of anaphor."""
    if anaphor.level != "PRO":
        return f"{'name' if anaphor.level == 'NAM' else 'nominal'} {anaphor.entity_type or 'untyped'}"
    if anaphor.person != 3:
        return "pronoun first" if anaphor.person == 1 else "pronoun second"
    if anaphor.number == "plural":
        return "pronoun they"
    return "pronoun third" if anaphor.gender in ("masculine", "feminine") else "pronoun it"


@dataclass(frozen=True)
class Projection:
    """The classifiers that exist. An anaphor whose kind has none uses the largest of its level."""

    names: list[str]
    """They are ordered from the most examples to the fewest."""

    @classmethod
    def learn(cls, examples: Iterable[tuple[MentionTable, Ints, Bools]]) -> "Projection":
        """Choose the classifiers, given each document's mentions and its examples' anaphors and labels.

        A kind gets a classifier if it is the largest of its level, or has examples of both labels.
        """
        totals: Counter[str] = Counter()
        positives: Counter[str] = Counter()
        for table, anaphors, labels in examples:
            names = np.array([classifier_name(row) for row in table.attributes], dtype=object)
            totals.update(names[anaphors])
            positives.update(names[anaphors[labels]])
        chosen, levels_seen = [], set()
        for name, total in totals.most_common():
            if level_of(name) not in levels_seen or 0 < positives[name] < total:
                chosen.append(name)
            levels_seen.add(level_of(name))
        return cls(chosen)

    def route(self, table: MentionTable) -> Ints:
        """Return each mention's classifier as an index into `names`, or MISSING if its level has none."""
        indices = {name: index for index, name in enumerate(self.names)}
        largest = {level_of(name): index for name, index in reversed(indices.items())}
        kinds, names = encode(map(classifier_name, table.attributes))
        routes = [indices.get(name, largest.get(level_of(name), MISSING)) for name in names]
        return np.array(routes, dtype=np.int64)[kinds]


def level_of(classifier: str) -> str:
    """Return "name", "nominal" or "pronoun", given a classifier's name."""
    return classifier.partition(" ")[0]
