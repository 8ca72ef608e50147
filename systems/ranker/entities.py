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


class _Groups:
    """The mentions, lined up group by group, and within each group in their own order.

    If mentions 0 to 4 are in the groups 7, 3, 7, 3, 7, then `line` is 1, 3, 0, 2, 4. The members of a group
    that precede some mention are thus one stretch of the line, which two binary searches find.
    """

    def __init__(self, groups: Ints) -> None:
        self.line = np.argsort(groups, kind="stable")
        self._width = len(groups) + 1
        self._sort_keys = groups[self.line] * self._width + self.line

    def place(self, groups: Ints, mentions: Ints | int) -> Ints:
        """Return where in the line each group's members that precede the given mention end."""
        return np.searchsorted(self._sort_keys, groups * self._width + mentions)

    def before(self, groups: Ints, mentions: Ints) -> tuple[Ints, Ints]:
        """Return the start and stop of the stretch with each group's members that precede the mention."""
        return self.place(groups, 0), self.place(groups, mentions)

    def onwards(self, groups: Ints, mentions: Ints) -> tuple[Ints, Ints]:
        """Return the start and stop of the stretch with each group's members from the mention on."""
        return self.place(groups, mentions), self.place(groups, len(self.line))

    def share(self, flags: Bools, start: Ints, stop: Ints) -> Floats:
        """Return the proportion of flagged mentions in each stretch."""
        totals = np.append(0, np.cumsum(flags[self.line]))
        shares: Floats = (totals[stop] - totals[start]) / (stop - start)
        return shares


def _histories(mentions: RankerMentions, pairs: Pairs, entities: Ints) -> FeatureColumns:
    """Return the size, recency and make-up of the entity on each side of a pair."""
    groups, sentences = _Groups(entities), mentions.sentences
    anaphors, antecedents = pairs.anaphors, pairs.antecedents
    start, stop = groups.before(entities[antecedents], anaphors)
    later_start, later_stop = groups.onwards(entities[anaphors], anaphors)
    first, latest = groups.line[start], groups.line[stop - 1]
    columns: FeatureColumns = {
        "entity's size": stop - start,
        "entity's later mentions": stop - 1 - groups.place(entities[antecedents], antecedents),
        "sentences since entity": sentences[anaphors] - sentences[latest],
        "mentions since entity": anaphors - latest,
        "entity's age": sentences[anaphors] - sentences[first],
        "anaphor's later mentions": later_stop - later_start,
    }
    for name, flags in _properties(mentions).items():
        columns[f"entity's {name}"] = groups.share(flags, start, stop)
        columns[f"anaphor's later {name}"] = groups.share(flags, later_start, later_stop)
    return columns


def _properties(mentions: RankerMentions) -> dict[str, Bools]:
    rows = mentions.attributes
    return {
        "masculine": np.array([row.gender == "masculine" for row in rows], bool),
        "feminine": np.array([row.gender == "feminine" for row in rows], bool),
        "neuter": np.array([row.gender == "neuter" for row in rows], bool),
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

    def count_alike(codes: Ints) -> Ints:
        """Count the mentions of the antecedent's entity that precede the anaphor and have its code."""
        width = codes.max(initial=0) + 1
        groups = _Groups(entities * width + codes)  # There is one for each entity and code.
        start, stop = groups.before(
            entities[pairs.antecedents] * width + codes[pairs.anaphors], pairs.anaphors
        )
        return stop - start

    columns: FeatureColumns = {}
    for name in _KEYS:
        codes = mentions.keys[name]
        is_known = codes != MISSING
        same = count_alike(codes + 1)  # MISSING is -1, and no code may be negative.
        comparable = np.where(is_known[pairs.anaphors], count_alike(is_known.astype(np.int64)), 0)
        columns[f"entity's same {name}"] = _ratio(same, comparable)

    # Two arguments of one verb rarely corefer.
    governors = mentions.text.parents[mentions.heads]
    columns["entity's siblings"] = count_alike(np.where(governors == NONE, mentions.heads, governors))

    # A voice, which is one speaker's turn, does not call someone both "I" and "she". Nouns have the person 0,
    # and here so do pronouns of the third.
    voices, _ = encode(zip(mentions.speakers.tolist(), mentions.turns.tolist(), strict=True))
    voice_and_person = 3 * voices + mentions.persons % 3
    columns["entity's person in this voice"] = _ratio(count_alike(voice_and_person), count_alike(voices))
    return columns


def _ratio(part: Ints, whole: Ints) -> Floats:
    return np.where(whole > 0, part / np.maximum(whole, 1), MISSING)


def _links(mentions: RankerMentions, pairs: Pairs, entities: Ints) -> FeatureColumns:
    """Return whether the two mentions' possessors, speakers and so on are one entity in the draft."""
    entity_of_word = np.full(len(mentions.text.parents), NONE)
    entity_of_word[mentions.heads] = entities
    anchors = {name: entity_of_word[words] for name, words in mentions.anchors.items()} | {"head": entities}
    governor_entities = entity_of_word[mentions.text.parents[mentions.heads]]
    return {
        **{f"entity of {name}": column for name, column in anchor_matches(anchors, pairs).items()},
        "entity of governor": governor_entities[pairs.anaphors] == entities[pairs.antecedents],
    }
