"""The ranker's features of whole entities, taken from a first draft of the answer.

An antecedent is judged by its entity's mentions before the anaphor. The anaphor is judged by its own entity's
mentions from there on, so that neither side shows the link that the draft chose.
"""

import numpy as np

from harness.scorers.arrays import Bools, Floats, Ints
from harness.systems.learning.boosting import FeatureColumns
from harness.systems.learning.mention_table import MISSING, encode
from harness.systems.learning.pairs import Pairs
from harness.systems.ranker.features import anchor_matches
from harness.systems.ranker.mentions import RankerMentions
from harness.systems.ranker.words import NONE

_KEYS = ("head", "string", "type", "number", "gender", "pronoun", "participant", "last name", "first name")
"""These are the attributes in which the mentions of an entity are compared with the anaphor."""


def entity_columns(mentions: RankerMentions, pairs: Pairs, entities: Ints) -> FeatureColumns:
    """Return the features of each pair, given the draft's entity number for each mention."""
    return (
        _histories(mentions, pairs, entities)
        | _likeness(mentions, pairs, entities)
        | _links(mentions, pairs, entities)
    )


class _Runs:
    """Mentions sorted by a code and then by place, so that those of one code are a run."""

    def __init__(self, codes: Ints) -> None:
        self.order = np.argsort(codes, kind="stable")
        self._width = len(codes) + 1
        self._keys = codes[self.order] * self._width + self.order

    def find(self, codes: Ints, mentions: Ints | int) -> Ints:
        """Return where each mention would stand in `order`, if it had the code that is given for it."""
        return np.searchsorted(self._keys, codes * self._width + mentions)

    def mean(self, flags: Bools, start: Ints, stop: Ints) -> Floats:
        """Return the proportion of flagged mentions in each stretch of `order`."""
        totals = np.append(0, np.cumsum(flags[self.order]))
        means: Floats = (totals[stop] - totals[start]) / (stop - start)
        return means


def _histories(mentions: RankerMentions, pairs: Pairs, entities: Ints) -> FeatureColumns:
    """Return the size, recency and make-up of the entity on each side of a pair."""
    runs, anaphors, sentences = _Runs(entities), pairs.anaphors, mentions.sentences
    anaphor_entities, antecedent_entities = entities[anaphors], entities[pairs.antecedents]
    start, stop = runs.find(antecedent_entities, 0), runs.find(antecedent_entities, anaphors)
    later_start, later_stop = (
        runs.find(anaphor_entities, anaphors),
        runs.find(anaphor_entities, len(mentions)),
    )
    latest = runs.order[stop - 1]
    columns: FeatureColumns = {
        "entity's size": stop - start,
        "entity's later mentions": stop - 1 - runs.find(antecedent_entities, pairs.antecedents),
        "sentences since entity": sentences[anaphors] - sentences[latest],
        "mentions since entity": anaphors - latest,
        "entity's age": sentences[anaphors] - sentences[runs.order[start]],
        "anaphor's later mentions": later_stop - later_start,
    }
    for name, flags in _properties(mentions).items():
        columns[f"entity's {name}"] = runs.mean(flags, start, stop)
        columns[f"anaphor's later {name}"] = runs.mean(flags, later_start, later_stop)
    return columns


def _properties(mentions: RankerMentions) -> dict[str, Bools]:
    rows = mentions.attributes
    return {
        **{
            gender: np.array([row.gender == gender for row in rows], bool)
            for gender in ("masculine", "feminine", "neuter")
        },
        "plural": np.array([row.number == "plural" for row in rows], bool),
        "person": np.array([row.entity_type == "person" for row in rows], bool),
        "names": mentions.is_name,
        "pronouns": mentions.is_pronoun,
        "first person": mentions.persons == 1,
        "second person": mentions.persons == 2,
        "narrator": (mentions.persons == 1) & (mentions.quotations == NONE),
        "subjects": mentions.text.related("nsubj")[mentions.heads],
    }


def _likeness(mentions: RankerMentions, pairs: Pairs, entities: Ints) -> FeatureColumns:
    """Return how much of the antecedent's entity is like the anaphor."""

    def alike(codes: Ints) -> Ints:
        """Count the mentions of the antecedent's entity that precede the anaphor and have its code."""
        width = codes.max(initial=0) + 1
        runs = _Runs(entities * width + codes)
        wanted = entities[pairs.antecedents] * width + codes[pairs.anaphors]
        return runs.find(wanted, pairs.anaphors) - runs.find(wanted, 0)

    def share(part: Ints, whole: Ints) -> Floats:
        return np.where(whole > 0, part / np.maximum(whole, 1), MISSING)

    columns: FeatureColumns = {}
    for name in _KEYS:
        codes, known = mentions.keys[name], mentions.keys[name] != MISSING
        comparable = alike(known.astype(np.int64)) * known[pairs.anaphors]
        columns[f"entity's same {name}"] = share(alike(codes - MISSING), comparable)
    # Two arguments of one verb rarely corefer, and one voice does not call someone both "I" and "she".
    governors = mentions.text.parents[mentions.heads]
    columns["entity's siblings"] = alike(np.where(governors == NONE, mentions.heads, governors))
    # A voice is one speaker's turn. The code below differs for each voice and grammatical person.
    voices, _ = encode(zip(mentions.speakers.tolist(), mentions.turns.tolist(), strict=True))
    columns["entity's person in this voice"] = share(alike(3 * voices + mentions.persons % 3), alike(voices))
    return columns


def _links(mentions: RankerMentions, pairs: Pairs, entities: Ints) -> FeatureColumns:
    """Return whether the two mentions' possessors, speakers and so on are one entity in the draft."""
    owners = np.full(len(mentions.text.parents), NONE)
    owners[mentions.heads] = entities
    anchors = {name: owners[words] for name, words in mentions.anchors.items()} | {"head": entities}
    governors = owners[mentions.text.parents[mentions.heads]]
    return {
        **{f"entity of {name}": column for name, column in anchor_matches(anchors, pairs).items()},
        "entity of governor": governors[pairs.anaphors] == entities[pairs.antecedents],
    }
