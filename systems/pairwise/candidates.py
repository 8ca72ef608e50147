"""Which pairs of mentions are judged: isCandidateAntecedent, in section 3.1 of Zelenko et al. (2004).

The anaphor is the mention being resolved, and its candidates must be able to share its entity type. A pronoun
may refer to any earlier mention or a later noun, a nominal to an earlier noun or a later name, and a name
only to an earlier name.
"""

from collections.abc import Iterator

import numpy as np

from harness.scorers.arrays import Bools, Ints
from harness.systems.learning.mention_table import ATTRIBUTES, MentionTable, encode
from harness.systems.learning.pairs import Pairs, pair_with_ranges


def candidate_pairs(table: MentionTable, window: int, *, distant_heads: bool = False) -> Pairs:
    """Pair each mention with up to `window` candidates on either side, the preceding ones first.

    `distant_heads` is an extension: a noun also takes the closest earlier candidate that has its head word.
    """
    if (window, distant_heads) not in table.candidates:
        table.candidates[window, distant_heads] = _pairs_within(table, window, distant_heads)
    return table.candidates[window, distant_heads]


def _pairs_within(table: MentionTable, window: int, distant_heads: bool) -> Pairs:
    found = [np.empty((2, 0), dtype=np.int64)]
    for anaphors, earlier, later in _candidate_groups(table):
        before, after = np.searchsorted(earlier, anaphors), np.searchsorted(later, anaphors, side="right")
        found.append(pair_with_ranges(anaphors, earlier, np.maximum(before - window, 0), before))
        found.append(pair_with_ranges(anaphors, later, after, np.minimum(after + window, len(later))))
        if distant_heads:
            found.append(_distant_heads(table, anaphors, earlier, window))
    pairs = Pairs(*np.concatenate(found, axis=1))
    return pairs[pairs.search_order()]


def _candidate_groups(table: MentionTable) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Yield anaphors of one level and type, with their possible earlier and later antecedents."""
    nouns = ~table.is_pronoun
    everything, nothing = np.ones(len(table), dtype=bool), np.zeros(len(table), dtype=bool)
    relation = [
        (table.is_pronoun, everything, nouns),
        (table.is_nominal, nouns, table.is_name),
        (table.is_name, table.is_name, nothing),
    ]
    for members, same_type in _type_groups(table):
        for level, earlier, later in relation:
            yield (
                np.flatnonzero(members & level),
                np.flatnonzero(same_type & earlier),
                np.flatnonzero(same_type & later),
            )


def _type_groups(table: MentionTable) -> Iterator[tuple[Bools, Bools]]:
    """Yield the mentions that allow one set of entity types, and those that allow any type in the set."""
    # Two pronouns can agree on a type that no noun of the document has.
    types = {row.entity_type for row in table.attributes if row.entity_type} | {"person", "object"}
    groups, allowed = encode(frozenset(filter(row.allows, types)) for row in table.attributes)
    for group, its_types in enumerate(allowed):
        yield groups == group, np.array([not its_types.isdisjoint(other) for other in allowed])[groups]


def _distant_heads(table: MentionTable, anaphors: Ints, earlier: Ints, window: int) -> Ints:
    """Pair each noun with the closest earlier one that has its head word, if that is past the window."""
    anaphors = anaphors[~table.is_pronoun[anaphors]]
    words = table.codes[:, ATTRIBUTES.index("head")]
    by_word = words * len(table) + np.arange(len(table))
    keys = np.sort(by_word[earlier])
    places = np.searchsorted(keys, by_word[anaphors])
    found = pair_with_ranges(anaphors, keys % len(table), np.maximum(places - 1, 0), places)
    anaphor_rank, antecedent_rank = np.searchsorted(earlier, found)
    return found[:, Pairs(*found).agree(words) & (anaphor_rank - antecedent_rank > window)]
