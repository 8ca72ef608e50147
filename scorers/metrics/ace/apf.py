"""The ACE value's input for files in APF, ACE's own format, which states every attribute.

As in NIST's scorer, two mentions can match if their heads overlap enough. In the 2007 edition the heads'
texts must also agree.
"""

from collections.abc import Iterable

import numpy as np

from harness.scorers.arrays import Ints, is_first
from harness.scorers.matching.sides import Side
from harness.scorers.matching.weights import head_overlaps
from harness.scorers.metrics.ace.problem import MENTION_WEIGHTS, Entities, Problem

LEAST_TEXT_AGREEMENT = 0.3


def apf_problem(key: Side, response: Side, edition: int) -> Problem:
    """Return both sides' entities, and the pairs of mentions that can match under this edition."""
    pairs, overlaps = head_overlaps(key, response, np.arange(len(key)), np.arange(len(response)))
    if edition == 2007:
        mentions = zip(key.mentions[pairs.key], response.mentions[pairs.response], strict=True)
        agree = np.array([_texts_agree(k.ace.head_text, r.ace.head_text) for k, r in mentions], bool)
        pairs, overlaps = pairs.select(agree), overlaps[agree]
    numbers: dict[str, int] = {}
    return Problem(_entities(key, numbers), _entities(response, numbers), pairs, overlaps, list(numbers))


def _entities(side: Side, numbers: dict[str, int]) -> Entities:
    """Return one side's attributes. `numbers` numbers the labels, and grows as new ones are met."""

    def numbered(names: Iterable[str]) -> Ints:
        return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int64)

    firsts = side.mentions[is_first(side.entity)]
    return Entities(
        side,
        type=numbered(mention.type for mention in firsts),
        subtype=numbered(mention.ace.subtype for mention in firsts),
        entity_class=numbered(mention.ace.entity_class for mention in firsts),
        specific=np.array([mention.ace.entity_class == "SPC" for mention in firsts], bool),
        weight=np.array([MENTION_WEIGHTS[mention.level] for mention in side.mentions], np.float64),
        role=numbered(mention.ace.role for mention in side.mentions),
        metonymic=np.array([mention.ace.metonymic for mention in side.mentions], bool),
    )


def _texts_agree(key: str, response: str) -> bool:
    """Return whether the longest common run of two heads is enough of the longer one.

    NIST compares the bytes in the file, where & is still &amp;.
    """
    # These are slow to import, and only APF under the 2007 edition needs them.
    from difflib import SequenceMatcher
    from html import escape

    texts = [escape(text, quote=False).encode().upper() for text in (key, response)]
    if key.isascii() and response.isascii():
        texts = [bytes(byte for byte in text if chr(byte).isalnum()) for text in texts]
    if texts[0] == texts[1]:
        return True
    common = SequenceMatcher(None, texts[0], texts[1], autojunk=False).find_longest_match().size
    return common / max(map(len, texts)) >= LEAST_TEXT_AGREEMENT
