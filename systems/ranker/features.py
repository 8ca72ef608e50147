"""The ranker's features: those of one mention, and those that relate an anaphor to a candidate antecedent.

They compare mentions in four ways. A label is a string, such as the head's tag. A key is a value that two
mentions may share, such as a last name. A bag is a set of word stems, such as those of the modifiers. An
anchor is a related word, such as the subject of the mention's clause.

A column is categorical if its name ends in an equals sign. Saved models depend on the names and their order.
"""

from collections.abc import Mapping

import numpy as np

from corefio.syntax.dependencies import depths
from harness.scorers.arrays import Bools, Floats, Ints
from harness.systems.learning.boosting import FeatureColumns, Vocabulary
from harness.systems.learning.mention_table import MISSING, distances, encode, equality
from harness.systems.learning.pairs import Pairs
from harness.systems.linguistics.agreement import agreement_class, agrees
from harness.systems.linguistics.given_names import GIVEN_NAMES
from harness.systems.ranker.mentions import RankerMentions, count_earlier
from harness.systems.ranker.voices import vocative_flags
from harness.systems.ranker.words import NONE

_COMMON = 40
"""In a large training set, a label must occur this often to be told from the others."""
_LEXICAL = ("lemma", "governor", "adjective", "possessor")
"""Trees overfit these labels, so they are left to the linear model over words."""
_BRIEF = ("form=", "type=", "agreement=", "determiner=", "relation=", "length", "earlier head", "quoted")
_CLIMB = 5
_EITHER_WAY = ("equated", "subject", "possessor", "speaker", "hearer", "party")
_ANCHORS = [
    *((name, "head") for name in (*_EITHER_WAY, "outer subject")),
    *(("head", name) for name in (*_EITHER_WAY, "complement")),
    *((name, name) for name in ("equated", "subject", "possessor", "complement", "speaker", "party")),
    ("speaker", "hearer"),
    ("hearer", "speaker"),
]
"""Each item names an anchor of the anaphor and the anchor of the antecedent that it is compared with."""
_BAGS = [
    *((name, name) for name in ("modifiers", "names", "numbers", "context")),
    *((name, "words") for name in ("modifiers", "context")),
    *(("words", name) for name in ("modifiers", "context")),
]
"""Each item names a bag of the anaphor and the bag of the antecedent that it is compared with."""


def vocabularies_of(documents: list[RankerMentions]) -> dict[str, Vocabulary]:
    """Return, for each label that the trees use, the values that are common in these documents."""
    minimum = min(_COMMON, 2 + sum(map(len, documents)) // 500)
    return {
        name: Vocabulary.of((value for mentions in documents for value in mentions.labels[name]), minimum)
        for name in documents[0].labels
        if name not in _LEXICAL
    }


class RankerFeatures:
    """Computes the features of pairs of one document's mentions."""

    def __init__(self, mentions: RankerMentions, vocabularies: Mapping[str, Vocabulary]) -> None:
        self.mentions = mentions
        self._relations = vocabularies["relation"].codes(mentions.text.columns["relation"])
        self._classes, self._agreement = _agreement(mentions)
        self.of_mentions = {
            **{
                f"{name}=": vocabularies[name].codes(values)
                for name, values in mentions.labels.items()
                if name in vocabularies
            },
            **_places(mentions),
            **_surroundings(mentions),
            **_recurrence(mentions),
        }
        """These are the features of single mentions, with a value for each."""

    def brief(self, pairs: Pairs) -> FeatureColumns:
        """Return the few cheap features by which all candidates are cut down to a shortlist."""
        return sides({name: self.of_mentions[name] for name in _BRIEF}, pairs) | self.comparisons(pairs)

    def comparisons(self, pairs: Pairs) -> FeatureColumns:
        """Return the cheap features that compare the two mentions of each pair."""
        mentions = self.mentions
        return {
            **distances(mentions, pairs),
            "mentions": pairs.anaphors - pairs.antecedents,
            **{f"same {name}": _closeness(mentions, name, pairs) for name in mentions.keys},
            **_constructions(mentions, pairs),
            **_overlaps(mentions, pairs, ("words", "words"), ("head", "words"), ("words", "head")),
            "same speaker": equality(mentions.speakers, pairs),
            "agrees": self._agreement[self._classes[pairs.anaphors], self._classes[pairs.antecedents]],
        }

    def full(self, pairs: Pairs) -> FeatureColumns:
        """Return all the features, by which the shortlisted candidates are ranked."""
        return self.brief(pairs) | sides(self.of_mentions, pairs) | self.closer_comparisons(pairs)

    def closer_comparisons(self, pairs: Pairs) -> FeatureColumns:
        """Return the costlier features that compare the two mentions of each pair."""
        mentions, one, other = self.mentions, pairs.anaphors, pairs.antecedents
        return {
            **_overlaps(mentions, pairs, *_BAGS),
            **_rare_overlaps(mentions, pairs),
            **self._paths(pairs),
            **anchor_matches(mentions.anchors, pairs),
            **{
                name: np.where(equality(numbers, pairs) == MISSING, MISSING, numbers[one] - numbers[other])
                for name, numbers in (("quotations", mentions.quotations), ("turns", mentions.turns))
            },
            "gap": mentions.starts[one] - mentions.ends[other],
            "longer by": self.of_mentions["length"][one] - self.of_mentions["length"][other],
        }

    def _paths(self, pairs: Pairs) -> FeatureColumns:
        """Return the length of the dependency path up from each head, and the last relation on it."""
        ancestors = [self.mentions.heads]
        for _ in range(_CLIMB):
            ancestors.append(self.mentions.text.parents[ancestors[-1]])
        above = np.stack(ancestors, axis=1)
        one, other = above[pairs.anaphors], above[pairs.antecedents]
        meets = ((one[:, :, None] == other[:, None, :]) & (one >= 0)[:, :, None]).reshape(
            -1, len(ancestors) ** 2
        )
        joined, rows = meets.any(axis=1), np.arange(len(pairs))
        climbs = np.divmod(meets.argmax(axis=1), len(ancestors))
        columns = {}
        for side, words, steps in zip(("anaphor", "antecedent"), (one, other), climbs, strict=True):
            columns[f"{side} climbs"] = np.where(joined, steps, _CLIMB + 1)
            columns[f"{side} branch="] = np.where(steps > 0, self._relations[words[rows, steps - 1]] + 1, 0)
        return columns


def sides(columns: FeatureColumns, pairs: Pairs) -> FeatureColumns:
    """Return the columns of single mentions twice over, for the anaphor and the antecedent of each pair."""
    ends = {"anaphor": pairs.anaphors, "antecedent": pairs.antecedents}
    return {f"{side} {name}": column[rows] for side, rows in ends.items() for name, column in columns.items()}


def anchor_matches(anchors: Mapping[str, Ints], pairs: Pairs) -> FeatureColumns:
    """Return whether an anchor of the anaphor, such as its subject, is an anchor of the antecedent."""
    columns = {}
    for left, right in _ANCHORS:
        one, other = anchors[left][pairs.anaphors], anchors[right][pairs.antecedents]
        columns[f"{left} is {right}"] = np.where((one == NONE) | (other == NONE), MISSING, one == other)
    return columns


def _agreement(mentions: RankerMentions) -> tuple[Ints, Bools]:
    """Return each mention's class, and a table of the classes that agree. Speakers are ignored here."""
    rows = [row._replace(speaker=None) for row in mentions.attributes]
    classes, _ = encode((row.level, agreement_class(row)) for row in rows)
    members = [rows[first] for first in np.unique(classes, return_index=True)[1]]
    table = np.array([agrees(one, other) for one in members for other in members], bool)
    return classes, table.reshape(len(members), len(members))


def _places(mentions: RankerMentions) -> FeatureColumns:
    heads, starts, ends = mentions.heads, mentions.starts, mentions.ends
    bounds = np.array([*mentions.view.sentence_starts, len(mentions.view.words)])
    return {
        "length": ends - starts,
        "words before head": heads - starts,
        "words after head": ends - heads,
        "place in sentence": starts - bounds[mentions.sentences],
        "rest of sentence": bounds[mentions.sentences + 1] - ends,
        "sentence": np.minimum(mentions.sentences, 20),
        "rank in sentence": count_earlier(mentions.sentences),
        "depth": depths(mentions.view.syntax.parents)[heads],
        "enclosing": np.searchsorted(np.sort(starts), heads, "right") - np.searchsorted(np.sort(ends), heads),
    }


def _surroundings(mentions: RankerMentions) -> FeatureColumns:
    text, heads = mentions.text, mentions.heads
    return {
        "quoted": mentions.quotations != NONE,
        "tagged": mentions.voices.tagged[heads],
        "vocative": vocative_flags(text)[heads],
        "speaks": np.isin(heads, mentions.voices.speakers),
        "has speaker": mentions.speakers != MISSING,
        "given name": np.array([row.word in GIVEN_NAMES for row in mentions.attributes], bool),
        **{
            f"has {relation}": text.child(relation)[heads] != NONE
            for relation in ("cop", "conj", "acl", "nmod", "nummod", "appos")
        },
        **{
            f"governor has {relation}": text.child(relation)[text.parents[heads]] != NONE
            for relation in ("ccomp", "csubj", "xcomp", "cop")
        },
    }


def _recurrence(mentions: RankerMentions) -> FeatureColumns:
    """Return what the rest of the document says of a mention's words, which can overrule a wrong type."""
    names = mentions.bags["core names"].astype(float)
    persons = np.array([row.entity_type == "person" for row in mentions.attributes], float)
    uses, lengths = names.sum(axis=0), np.maximum(names.sum(axis=1), 1)
    columns = {
        "personal name": names @ ((persons @ names) / np.maximum(uses, 1)) / lengths,
        "name's mentions": names @ uses / lengths,
    }
    for key in ("head", "string", "core"):
        codes = mentions.keys[key]
        columns[f"earlier {key}"] = np.where(codes == MISSING, MISSING, mentions.occurrences[key])
        columns[f"later {key}"] = np.where(codes == MISSING, MISSING, count_earlier(codes[::-1])[::-1])
    return columns


def _closeness(mentions: RankerMentions, key: str, pairs: Pairs) -> Floats:
    """Return 1 for the closest mention that shares the key, 1/2 for the next, and 0 if it differs."""
    same, places = equality(mentions.keys[key], pairs), mentions.occurrences[key]
    return same / np.where(same > 0, places[pairs.anaphors] - places[pairs.antecedents], 1)


def _constructions(mentions: RankerMentions, pairs: Pairs) -> FeatureColumns:
    one, other = mentions.heads[pairs.anaphors], mentions.heads[pairs.antecedents]
    parents = mentions.text.parents
    return {
        "depends on antecedent": parents[one] == other,
        "governs antecedent": parents[other] == one,
        "siblings": (parents[one] == parents[other]) & (parents[one] != NONE),
        "nested": (mentions.starts[pairs.antecedents] <= one) & (one <= mentions.ends[pairs.antecedents]),
        "equated": mentions.anchors["equated"][pairs.anaphors] == other,
        "subject": mentions.anchors["subject"][pairs.anaphors] == other,
    }


def _overlaps(mentions: RankerMentions, pairs: Pairs, *bags: tuple[str, str]) -> FeatureColumns:
    """Count the stems in a bag of the anaphor that are in a bag of the antecedent, and those that are not."""
    columns = {}
    for left, right in bags:
        one, other = mentions.bags[left][pairs.anaphors], mentions.bags[right][pairs.antecedents]
        columns[f"{left} in {right}"] = shared = np.diff(one.multiply(other).indptr)
        if left != "head" and right in (left, "words"):
            columns[f"{left} not in {right}"] = np.diff(one.indptr) - shared
        if right != "head" and left in (right, "words"):
            columns[f"{left} lack {right}"] = np.diff(other.indptr) - shared
    return columns


def _rare_overlaps(mentions: RankerMentions, pairs: Pairs) -> FeatureColumns:
    """Return the words in common, each weighted by how few of the document's mentions have it."""
    bag, rarity = mentions.bags["words"], mentions.rarity
    one, other = bag[pairs.anaphors], bag[pairs.antecedents]
    shared = one.multiply(other) @ rarity
    return {
        "rare words": shared,
        "anaphor covered": shared / np.maximum(one @ rarity, 1e-9),
        "antecedent covered": shared / np.maximum(other @ rarity, 1e-9),
    }
