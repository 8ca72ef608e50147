"""The words of mentions, in the forms in which the ranker compares them.

A key is a single value, such as the head's lemma, and a bag is a set of stems. A stem is the first few
letters of a lemma. A mention's core is its words from after the determiner up to the head.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from harness.scorers.arrays import Ints
from harness.systems.learning.mention_table import encode
from harness.systems.learning.pairs import pair_with_ranges
from harness.systems.linguistics.attributes import Attributes
from harness.systems.linguistics.names import ProperName
from harness.systems.ranker.words import Words

_CONTENT = ("NOUN", "PROPN", "ADJ", "VERB", "NUM", "X", "SYM")
_MODIFIERS = ("amod", "compound", "nummod", "flat", "nmod:poss", "nmod", "dep")
_REACH = 25
"""A mention's words are read only this far from its head."""
_CONTEXT = 8
"""The words outside a mention, up to this far from its head, are its context."""
_STEM = 6


def wording_keys(rows: Sequence[Attributes], words: Words) -> dict[str, list[object]]:
    """Return each mention's value for each key. The value None is shared with nothing."""
    lemmas, classes, spellings = words.columns["lemma"], words.columns["class"], words.text.words
    heads = [None if row.level == "PRO" else lemmas[row.head] for row in rows]
    cores = [_core(row, words) for row in rows]
    names = [
        ProperName.of(spellings[core]) if row.level == "NAM" else None
        for row, core in zip(rows, cores, strict=True)
    ]
    spans = [_within_reach(row) for row in rows]
    return {
        "head": list(heads),
        "head and type": [head and (head, row.entity_type) for head, row in zip(heads, rows, strict=True)],
        "stem": [head and head[: _STEM - 1] for head in heads],
        "core": [head and tuple(lemmas[core]) for head, core in zip(heads, cores, strict=True)],
        "content": [
            frozenset(lemmas[at] for at in span if classes[at] in _CONTENT) or None for span in spans
        ],
        "last name": [row.last_name for row in rows],
        "first name": [name and name.usual_form.partition(" ")[0] for name in names],
        "initials": [
            _initials(name, spellings[span.start : span.stop])
            for name, span in zip(names, spans, strict=True)
        ],
    }


def bags_of(rows: Sequence[Attributes], words: Words) -> dict[str, csr_array]:
    """Return each kind of bag as a matrix, with a row for each mention and a column for each stem."""
    stems, _ = encode(lemma[:_STEM] for lemma in words.columns["lemma"])
    heads = np.array([row.head for row in rows], np.int64)
    content = words.having("class", _CONTENT)
    nouns = np.array([row.level != "PRO" for row in rows], bool)
    names = np.array([row.level == "NAM" for row in rows], bool)

    def bag(owners: Ints, places: Ints) -> csr_array:
        return csr_array((np.ones(len(owners), bool), (owners, stems[places])), shape=(len(rows), len(stems)))

    def listed(spans: Sequence[range | slice]) -> Ints:
        """Return two rows, of mentions and of words, that list every word in each mention's span."""
        starts, stops = np.array([(span.start, span.stop) for span in spans], np.int64).reshape(-1, 2).T
        return pair_with_ranges(np.arange(len(rows)), words.places, starts, stops)

    inside = listed([_within_reach(row) for row in rows])
    owners, places = inside
    cores = listed([_core(row, words) for row in rows])
    before = listed(
        [range(min(max(row.head - _CONTEXT, 0), row.mention.start), row.mention.start) for row in rows]
    )
    last = len(words.text.words) - 1
    after = listed(
        [range(row.mention.end + 1, max(min(row.head + _CONTEXT, last), row.mention.end) + 1) for row in rows]
    )
    around = np.concatenate([before, after], axis=1)
    modifies = words.having("relation", _MODIFIERS)[places] & (words.parents[places] == heads[owners])
    chosen = {
        "head": np.stack([np.flatnonzero(nouns), heads[nouns]]),
        "words": inside[:, content[places]],
        "modifiers": inside[:, modifies],
        "names": inside[:, words.having("class", ["PROPN"])[places]],
        "numbers": inside[:, words.having("class", ["NUM"])[places]],
        "core names": cores[:, names[cores[0]]],
        "context": around[:, content[around[1]]],
    }
    return {name: bag(*both) for name, both in chosen.items()}


def _within_reach(row: Attributes) -> range:
    return range(max(row.mention.start, row.head - _REACH), min(row.mention.end, row.head + _REACH) + 1)


def _core(row: Attributes, words: Words) -> slice:
    """Return the words from after the determiner to the head, or to the end of a name that it begins."""
    relations, span = words.columns["relation"], _within_reach(row)
    start, stop = span.start, row.head + 1
    while start < row.head and relations[start] in ("det", "punct"):
        start += 1
    while stop in span and relations[stop] in ("flat", "flat:name", "nummod", "dep"):
        stop += 1
    return slice(start, stop)


def _initials(name: ProperName | None, words: Sequence[str]) -> str | None:
    """Return letters that are the same for an acronym and for the words that it stands for."""
    if name and " " not in name.text.strip() and any(word.isupper() for word in words):
        return name.text.strip()
    initials = ProperName.of(words).initials if len(words) > 1 else ""
    return initials if len(initials) > 1 else None
