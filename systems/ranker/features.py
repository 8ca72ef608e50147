"""Feature columns: those of a mention, and those that relate an anaphor to a candidate antecedent."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corefio.dependencies import depths
from systems.agreement import agrees
from systems.boosting import Vocabulary
from systems.pairwise.features import distances
from systems.pairwise.mentions import MISSING, encode
from systems.pairwise.pairs import Ints, Pairs
from systems.ranker.given_names import GIVEN_NAMES
from systems.ranker.mentions import Mentions, count_earlier
from systems.ranker.voices import vocative_flags

Columns = dict[str, NDArray[Any]]
"""A column is categorical if its name ends in "=". """

_COMMON = 40
"""How often a label must occur in training to be told from the others."""
_BRIEF = ("form=", "type=", "agreement=", "determiner=", "relation=", "length", "earlier head", "quoted")
_LEXICAL = ("lemma", "governor", "adjective", "equated", "adverb", "possessor")
_CLIMB = 5
_ANCHORS = [
    *(
        (name, "head")
        for name in ("equated", "subject", "outer subject", "possessor", "speaker", "hearer", "party")
    ),
    *(
        ("head", name)
        for name in ("equated", "subject", "possessor", "complement", "speaker", "hearer", "party")
    ),
    *((name, name) for name in ("equated", "subject", "possessor", "complement", "speaker", "party")),
    ("speaker", "hearer"),
    ("hearer", "speaker"),
]


def vocabularies_of(documents: list[Mentions]) -> dict[str, Vocabulary]:
    size = sum(map(len, documents))
    return {
        name: Vocabulary.of(
            (value for mentions in documents for value in mentions.labels[name]),
            min(_COMMON, 2 + size // 500),
        )
        for name in documents[0].labels
    }


class Features:
    def __init__(self, mentions: Mentions, vocabularies: Mapping[str, Vocabulary]) -> None:
        self.mentions = mentions
        self._relations = vocabularies["relation"].codes(mentions.of_words["relation"])
        self.own = {
            f"{name}=": vocabularies[name].codes(values)
            for name, values in mentions.labels.items()
            if name not in _LEXICAL
        }
        self.own |= _measures(mentions)
        self._classes, kinds = encode(
            row._replace(
                mention=None,
                head=0,
                word="",
                tag=None,
                sentence=0,
                paragraph=0,
                speaker=None,
                first_name=None,
                last_name=None,
                determiner=None,
                apposed_to=None,
                pronoun_type=None,
            )
            for row in mentions.attributes
        )
        self._agreement = np.array([agrees(one, other) for one in kinds for other in kinds]).reshape(
            len(kinds), len(kinds)
        )

    def brief(self, pairs: Pairs) -> Columns:
        """The few that are computed for every candidate."""
        mentions = self.mentions
        return {
            **sides({name: self.own[name] for name in _BRIEF}, pairs),
            **distances(mentions, pairs),
            "mentions": pairs.anaphors - pairs.antecedents,
            **{f"same {name}": _steps(mentions, name, pairs) for name in mentions.keys},
            **_constructions(mentions, pairs),
            **_overlaps(mentions, pairs, ("words", "words"), ("head", "words"), ("words", "head")),
            "same speaker": _same(mentions.speakers, pairs),
            "agrees": self._agreement[self._classes[pairs.anaphors], self._classes[pairs.antecedents]],
            "equated": mentions.anchors["equated"][pairs.anaphors] == mentions.heads[pairs.antecedents],
            "subject": mentions.anchors["subject"][pairs.anaphors] == mentions.heads[pairs.antecedents],
        }

    def full(self, pairs: Pairs) -> Columns:
        mentions, one, other = self.mentions, pairs.anaphors, pairs.antecedents
        bags = [(name, name) for name in ("modifiers", "names", "numbers")]
        quotations, turns = mentions.quotations, mentions.voices.turns[mentions.heads]
        return {
            **self.brief(pairs),
            **sides(self.own, pairs),
            **_overlaps(mentions, pairs, *bags, ("modifiers", "words"), ("words", "modifiers")),
            **self._paths(pairs),
            **anchor_matches(mentions.anchors, pairs),
            "turns": np.where(_same(turns, pairs) == MISSING, MISSING, turns[one] - turns[other]),
            "gap": mentions.starts[one] - mentions.ends[other],
            "longer by": self.own["length"][one] - self.own["length"][other],
            "quotations": np.where(
                _same(quotations, pairs) == MISSING, MISSING, quotations[one] - quotations[other]
            ),
        }

    def _paths(self, pairs: Pairs) -> Columns:
        """The way through the dependency tree, by its length and its last step up from either end."""
        line = [self.mentions.heads]
        for _ in range(_CLIMB):
            line.append(self.mentions.parents[line[-1]])
        above = np.stack(line, axis=1)
        one, other = above[pairs.anaphors], above[pairs.antecedents]
        meets = ((one[:, :, None] == other[:, None, :]) & (one >= 0)[:, :, None]).reshape(-1, len(line) ** 2)
        joined, rows = meets.any(axis=1), np.arange(len(pairs))
        columns = {}
        for side, words, steps in zip(
            ("anaphor", "antecedent"), (one, other), np.divmod(meets.argmax(axis=1), len(line)), strict=True
        ):
            columns[f"{side} climbs"] = np.where(joined, steps, _CLIMB + 1)
            columns[f"{side} branch="] = np.where(steps > 0, self._relations[words[rows, steps - 1]] + 1, 0)
        return columns


def sides(own: Columns, pairs: Pairs) -> Columns:
    """The columns of mentions, once for each end of the pairs."""
    ends = {"anaphor": pairs.anaphors, "antecedent": pairs.antecedents}
    return {f"{side} {name}": column[rows] for side, rows in ends.items() for name, column in own.items()}


def anchor_matches(anchors: Mapping[str, Ints], pairs: Pairs) -> Columns:
    columns = {}
    for own, theirs in _ANCHORS:
        one, other = anchors[own][pairs.anaphors], anchors[theirs][pairs.antecedents]
        columns[f"{own} is {theirs}"] = np.where((one < 0) | (other < 0), MISSING, one == other)
    return columns


def _measures(mentions: Mentions) -> Columns:
    heads, starts, ends = mentions.heads, mentions.starts, mentions.ends
    bounds = np.array([*mentions.view.sentence_starts, len(mentions.view.words)])
    columns = {
        "length": ends - starts,
        "words before head": heads - starts,
        "words after head": ends - heads,
        "place in sentence": starts - bounds[mentions.sentences],
        "rest of sentence": bounds[mentions.sentences + 1] - ends,
        "sentence": np.minimum(mentions.sentences, 20),
        "rank in sentence": count_earlier(mentions.sentences),
        "depth": depths(mentions.view.syntax.parents)[heads],
        "enclosing": np.searchsorted(np.sort(starts), heads, "right") - np.searchsorted(np.sort(ends), heads),
        "quoted": mentions.quotations != MISSING,
        "tagged": mentions.voices.tagged[heads],
        "vocative": vocative_flags(mentions.text)[heads],
        "speaks": np.isin(heads, mentions.voices.speakers),
        "has speaker": mentions.speakers != MISSING,
    }
    persons = np.array([row.entity_type == "person" for row in mentions.attributes], float)
    names = mentions.bags["core names"].astype(float)
    columns["personal name"] = (
        names @ ((persons @ names) / np.maximum(names.sum(axis=0), 1)) / np.maximum(names.sum(axis=1), 1)
    )
    columns["name's mentions"] = names @ names.sum(axis=0) / np.maximum(names.sum(axis=1), 1)
    columns["given name"] = np.array([row.word in GIVEN_NAMES for row in mentions.attributes], bool)
    for relation in ("cop", "conj", "acl", "nmod", "nummod", "appos"):
        columns[f"has {relation}"] = mentions.child(relation)[heads] >= 0
    for relation in ("ccomp", "csubj", "xcomp", "cop"):
        columns[f"governor has {relation}"] = mentions.child(relation)[mentions.parents[heads]] >= 0
    for key in ("head", "string", "core"):
        codes = mentions.keys[key]
        columns[f"earlier {key}"] = np.where(codes == MISSING, MISSING, mentions.occurrences[key])
        columns[f"later {key}"] = np.where(codes == MISSING, MISSING, count_earlier(codes[::-1])[::-1])
    return columns


def _same(codes: Ints, pairs: Pairs) -> Ints:
    known = (codes[pairs.anaphors] != MISSING) & (codes[pairs.antecedents] != MISSING)
    return np.where(known, pairs.agree(codes), MISSING)


def _steps(mentions: Mentions, key: str, pairs: Pairs) -> NDArray[np.float64]:
    """1 for the closest mention that shares the key, 1/2 for the next and so on; 0 for one that differs."""
    same, places = _same(mentions.keys[key], pairs), mentions.occurrences[key]
    return same / np.where(same > 0, places[pairs.anaphors] - places[pairs.antecedents], 1)


def _constructions(mentions: Mentions, pairs: Pairs) -> Columns:
    one, other = mentions.heads[pairs.anaphors], mentions.heads[pairs.antecedents]
    parents = mentions.parents
    return {
        "depends on antecedent": parents[one] == other,
        "governs antecedent": parents[other] == one,
        "siblings": (parents[one] == parents[other]) & (parents[one] >= 0),
        "nested": (mentions.starts[pairs.antecedents] <= one) & (one <= mentions.ends[pairs.antecedents]),
    }


def _overlaps(mentions: Mentions, pairs: Pairs, *bags: tuple[str, str]) -> Columns:
    """How many stems in a bag of the anaphor are in a bag of the antecedent, and how many are not."""
    columns = {}
    for own, theirs in bags:
        one, other = mentions.bags[own][pairs.anaphors], mentions.bags[theirs][pairs.antecedents]
        columns[f"{own} in {theirs}"] = shared = np.diff(one.multiply(other).indptr)
        if own != "head" and (theirs == "words" or own == theirs):
            columns[f"{own} not in {theirs}"] = np.diff(one.indptr) - shared
        if theirs != "head" and (own == "words" or own == theirs):
            columns[f"{own} lack {theirs}"] = np.diff(other.indptr) - shared
    return columns
