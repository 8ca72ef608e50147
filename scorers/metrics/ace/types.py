"""Entity types for the ACE value, in a corpus that types its mentions or has no types at all.

An entity's type is the commonest among its mentions. A response's labels are first translated between ACE's
set (PER, ORG and so on) and GUM's (person, organization), if the key uses the other one. A response entity
with no label inherits the types of the key mentions that it is aligned with. If a key document has no types,
all its entities, on both sides, have the one type "entity".
"""

import numpy as np

from harness.scorers.arrays import Bools, Ints, is_first
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.sides import Side
from harness.scorers.matching.spans import MatchedRows

GUM_LABELS = {
    "PER": "person",
    "ORG": "organization",
    "GPE": "place",
    "LOC": "place",
    "FAC": "place",
    "VEH": "object",
    "WEA": "object",
}
ACE_LABELS = {"person": "PER", "organization": "ORG", "object": "VEH", "place": "LOC"}
ACE_PLACES = ("GPE", "LOC", "FAC")
OTHER_GUM_LABELS = ("animal", "plant", "substance", "time", "event", "abstract")

# A mention with no type has the number of "entity", which is also the one type of an untyped key.
UNTYPED, UNKNOWN = 0, 1


class _Labels(dict[str | None, int]):
    """Numbers for labels, in which a new label gets the next number."""

    def __missing__(self, name: str) -> int:
        self[name] = len(self)
        return self[name]


def entity_types(
    key: Side, response: Side, aligned: MatchedRows, batch: Batch
) -> tuple[Ints, Ints, list[str]]:
    """Return each side's entity types as numbers, and the numbers' names. The sides are in text order."""
    numbers = _Labels({None: UNTYPED, "unknown": UNKNOWN})
    key_labels, labels = (
        np.array([numbers[mention.type] for mention in side.mentions.tolist()], np.int64)
        for side in (key, response)
    )
    key_types = _vote(key, key_labels, key_labels != UNTYPED, UNTYPED)
    inherited = np.full(len(response), -1)
    inherited[aligned.response] = key_types[key.entity[aligned.key]]

    def key_uses(*names: str) -> Bools:
        """Return, for each response mention, whether its key document has any of these labels."""
        uses = np.isin(key_labels, [numbers[name] for name in names], kind="table")
        return np.asarray(np.bincount(key.document, uses, len(batch)) > 0)[response.document]

    given = labels.copy()
    in_gum, in_ace = key_uses(*ACE_LABELS, *OTHER_GUM_LABELS), key_uses(*GUM_LABELS)
    for applies, translation in (in_gum & ~in_ace, GUM_LABELS), (in_ace & ~in_gum, ACE_LABELS):
        for label, translated in translation.items():
            labels[applies & (given == numbers[label])] = numbers[translated]
    # GUM's "place" covers three of ACE's types, so it is right for whichever of them the key has.
    any_place = (
        (given == numbers["place"]) & ~in_gum & np.isin(inherited, [numbers[name] for name in ACE_PLACES])
    )
    labels[any_place] = inherited[any_place]

    inherited_types = _vote(response, inherited, inherited >= 0, UNKNOWN)
    types = _vote(response, labels, labels != UNTYPED, inherited_types)
    typed = np.bincount(key.document, key_labels != UNTYPED, len(batch)) > 0
    types[~typed[response.entity_documents]] = UNTYPED
    if not typed.any():
        batch.provenance["types"] = {"none"}
    else:
        batch.provenance["types"] = {"both" if given.any() else "key"}
    return key_types, types, [name or "entity" for name in numbers]


def _vote(side: Side, labels: Ints, voting: Bools, default: Ints | int) -> Ints:
    """Return each entity's commonest label among its voting mentions. A tie goes to the earliest."""
    types = np.full(len(side.entity_sizes), default)
    entities, labels = side.entity[voting], labels[voting]
    ballots = entities * (labels.max(initial=0) + 1) + labels  # one number for each entity and label
    _, earliest, votes = np.unique(ballots, return_index=True, return_counts=True)
    ranked = earliest[np.lexsort((earliest, -votes))]
    winners = ranked[is_first(entities[ranked])]
    types[entities[winners]] = labels[winners]
    return types
