"""The features that relate two mentions (section 3.1): an array each, MISSING where one does not apply."""

import numpy as np

from harness.scorers.arrays import Bools, Ints
from harness.systems.learning.mention_table import ATTRIBUTES, MISSING, MentionTable, encode, equality
from harness.systems.learning.pairs import Pairs
from harness.systems.linguistics.names import ProperName, is_alias, is_substring


def equalities(table: MentionTable, pairs: Pairs) -> dict[str, Ints]:
    return {
        f"same {name}": equality(codes, pairs) for name, codes in zip(ATTRIBUTES, table.codes.T, strict=True)
    }


def apposition(table: MentionTable, pairs: Pairs) -> dict[str, Ints]:
    """For nominal anaphors: whether an `appos` arc joins the heads, in either direction."""
    one, other = pairs.anaphors, pairs.antecedents
    apposed = (table.apposed_to[one] == table.heads[other]) | (table.apposed_to[other] == table.heads[one])
    return {"appositive": _where(table.is_nominal[one], apposed)}


def name_matches(table: MentionTable, pairs: Pairs) -> dict[str, Ints]:
    """For named anaphors. Each distinct pair of names is compared once."""
    named = table.is_name[pairs.anaphors]
    mentions = np.concatenate([pairs.anaphors[named], pairs.antecedents[named]])
    codes, spellings = encode(table.words[mention] for mention in mentions.tolist())
    names = [ProperName.of(words) for words in spellings]
    first, second = codes.reshape(2, -1)
    distinct, places = np.unique(first * len(names) + second, return_inverse=True)
    couples = [(names[key // len(names)], names[key % len(names)]) for key in distinct.tolist()]
    features = {}
    for feature, test in {"substring": is_substring, "alias": is_alias}.items():
        features[feature] = np.full(len(pairs), MISSING)
        features[feature][named] = np.array([test(*couple) for couple in couples], dtype=bool)[places]
    return features


def extensions(table: MentionTable, pairs: Pairs) -> dict[str, Ints]:
    """Not in the paper. Speaker is crossed with person, as "I" and "you" swap when the speaker does."""
    same_speaker = equality(table.speakers, pairs)
    same_person = pairs.agree(table.codes[:, ATTRIBUTES.index("person")])
    return {
        "same speaker": _where(same_speaker != MISSING, 2 * same_speaker + same_person),
        "same string": equality(table.strings, pairs),
    }


def _where(applies: Bools, values: Bools | Ints) -> Ints:
    return np.where(applies, values, MISSING)
