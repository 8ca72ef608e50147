"""The antecedents that the ranker considers for a mention: its neighbours, and like mentions further back.

Two mentions are alike if they share a key, such as a head word or an entity type, or share a word's stem.
"""

import numpy as np

from harness.scorers.arrays import Ints
from harness.systems.learning.keys import distinct
from harness.systems.learning.mention_table import MISSING
from harness.systems.learning.pairs import Pairs, pair_with_ranges
from harness.systems.ranker.mentions import RankerMentions

PRONOUN_WINDOW = 30
NOUN_WINDOW = 6
SHARED = {
    "string": 3,
    "head": 6,
    "head and type": 3,
    "stem": 3,
    "core": 2,
    "content": 2,
    "last name": 3,
    "first name": 2,
    "initials": 2,
    "type": 8,
    "type and number": 8,
    "named type": 4,
    "pronoun": 5,
    "participant": 3,
    "party": 3,
}
"""For each key, this many of the closest earlier mentions that share it are candidates."""


def candidate_pairs(mentions: RankerMentions) -> Pairs:
    """Return each mention paired with its candidates, sorted by anaphor and then by antecedent."""
    size, everyone = len(mentions), np.arange(len(mentions))
    windows = np.where(mentions.is_pronoun, PRONOUN_WINDOW, NOUN_WINDOW)
    found = [_closest(everyone, np.zeros(size, np.int64), windows)]
    found += [_closest(everyone, mentions.keys[name], count) for name, count in SHARED.items()]
    for bag, count in (("names", 3), ("words", 1)):
        owners, stems = mentions.bags[bag].nonzero()
        found.append(_closest(owners, stems, count))
    anaphors, antecedents = np.concatenate(found, axis=1)
    return Pairs(*np.divmod(distinct(anaphors * size + antecedents), max(size, 1)))


def _closest(owners: Ints, codes: Ints, counts: Ints | int) -> Ints:
    """Pair each of the ascending `owners` with the last few before it that have its code, as two rows."""
    order = np.argsort(codes, kind="stable")
    owners, codes, counts = owners[order], codes[order], np.broadcast_to(counts, len(codes))[order]
    places = np.arange(len(codes))
    earlier_alike = places - np.searchsorted(codes, codes)
    counts = np.where(codes == MISSING, 0, np.minimum(counts, earlier_alike))
    return pair_with_ranges(owners, owners, places - counts, places)
