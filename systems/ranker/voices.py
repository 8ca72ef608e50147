"""Who speaks to whom: by the corpus's speakers or, failing that, by quotation marks."""

from itertools import pairwise

import numpy as np

from corefio import Text
from systems.pairwise.mentions import MISSING
from systems.pairwise.pairs import Ints

_OPENERS = {"“": "”", "‘": "’", "``": "''", '"': '"', "«": "»"}
_LONGEST_QUOTATION = 400
"""Words. One mark that is never closed must not turn a book inside out."""


def quotations(text: Text) -> Ints:
    """The number of the outermost quotation around each word, marks included, or MISSING."""
    numbers = np.full(len(text.words), MISSING)
    count = 0
    for start, stop in pairwise([*text.paragraph_starts, len(text.words)]):
        opened, closer = 0, None
        for word in range(start, stop):
            if closer and (text.words[word] == closer or word - opened > _LONGEST_QUOTATION):
                numbers[opened : word + 1], closer = count, None
                count += 1
            elif not closer and text.words[word] in _OPENERS:
                opened, closer = word, _OPENERS[text.words[word]]
        if closer:
            numbers[opened:stop] = count
            count += 1
    return numbers
