"""The features that relate an anaphor to a candidate antecedent (section 3.1 of Zelenko et al., 2004).

Each feature is an array with a small integer for each pair, which is MISSING where it does not apply.
"""

import numpy as np

from harness.scorers.arrays import Bools, Ints
from harness.systems.learning.mention_table import ATTRIBUTES, MISSING, MentionTable, equality
from harness.systems.learning.pairs import Pairs
from harness.systems.linguistics.names import is_alias, is_substring


def equalities(table: MentionTable, pairs: Pairs) -> dict[str, Ints]:
    """Return, for each attribute of a mention, whether the two have the same value."""
    columns = equality(table.codes, pairs).T
    return {f"same {name}": column for name, column in zip(ATTRIBUTES, columns, strict=True)}


def apposition(table: MentionTable, pairs: Pairs) -> dict[str, Ints]:
    """Return, for nominal anaphors, whether an `appos` arc joins the two heads in either direction."""
    one, other = pairs.anaphors, pairs.antecedents
    apposed = (table.apposed_to[one] == table.heads[other]) | (table.apposed_to[other] == table.heads[one])
    return {"appositive": _where(table.is_nominal[one], apposed)}


def name_matches(table: MentionTable, pairs: Pairs) -> dict[str, Ints]:
    """Return, for anaphors that are names, whether one name is a part or an alias of the other.

    The candidates of a name are all names.
    """
    named = table.is_name[pairs.anaphors]
    codes, names = table.proper_names
    first, second = codes[pairs.anaphors[named]], codes[pairs.antecedents[named]]
    # Each distinct pair of names is compared only once.
    distinct, places = np.unique(first * len(names) + second, return_inverse=True)
    couples = [(names[key // len(names)], names[key % len(names)]) for key in distinct.tolist()]
    features = {}
    for feature, test in {"substring": is_substring, "alias": is_alias}.items():
        features[feature] = np.full(len(pairs), MISSING)
        features[feature][named] = np.array([test(*couple) for couple in couples], dtype=bool)[places]
    return features


def extensions(table: MentionTable, pairs: Pairs) -> dict[str, Ints]:
    """Return two features that the paper lacks: whether the speaker is the same, and whether the text is.

    Speaker is crossed with grammatical person, since "I" and "you" swap when the speaker changes.
    """
    same_speaker = equality(table.speakers, pairs)
    same_person = pairs.agree(table.codes[:, ATTRIBUTES.index("person")])
    return {
        "same speaker": _where(same_speaker != MISSING, 2 * same_speaker + same_person),
        "same string": equality(table.strings, pairs),
    }


def _where(applies: Bools, values: Bools | Ints) -> Ints:
    return np.where(applies, values, MISSING)
