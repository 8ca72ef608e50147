"""Missed and wrong links between an anaphor and its antecedent, an earlier mention of its entity.

A link is missed if the response joins a key mention to no earlier mention of its key entity, and wrong if the
key does the same to a response mention. These are the links that MUC's recall and precision lose.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Literal, get_args

import numpy as np
from msgspec import Struct

from corefio import Document, Mention
from corefio.english.levels import levels_of
from corefio.english.pronouns import PronounType, pronoun_type
from harness.scorers.analysis.partners import matches_of
from harness.scorers.arrays import Ints, is_first, labels
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.sides import Side
from harness.scorers.metrics.pronouns import judgements

LinkError = Literal["missed", "wrong"]
AnaphorKind = Literal["pronoun", "nominal", "name"]
Grouping = Literal["kind", "pronoun_type", "distance"]

_KINDS: dict[str, AnaphorKind] = {"PRO": "pronoun", "NOM": "nominal", "NAM": "name"}
_DISTANCES = {
    "same sentence": 0,
    "1 sentence": 1,
    "2 sentences": 2,
    "3 to 5": 5,
    "6 to 10": 10,
    "over 10": np.inf,
}
GROUPINGS: dict[Grouping, tuple[str, ...]] = {
    "kind": get_args(AnaphorKind),
    "pronoun_type": get_args(PronounType),
    "distance": tuple(_DISTANCES),
}
"""Each way of grouping links, with its groups in order."""

_Found = tuple[LinkError, Mention, Mention]


class Link(Struct, frozen=True, gc=False):
    """An anaphor whose link to its antecedent the response missed, or made wrongly."""

    document: str
    error: LinkError
    anaphor: Mention
    antecedent: Mention
    """The closest antecedent: the key's for a missed link, and the response's for a wrong one."""
    kind: AnaphorKind
    """Whether the anaphor is a pronoun, a nominal or a name."""
    pronoun_type: PronounType | None
    distance: int | None
    """How many sentences back the antecedent lies, or None if the key has no words."""

    def group(self, by: Grouping) -> str | None:
        """Return the link's group under this grouping, or None if it falls in none."""
        if by == "kind":
            return self.kind
        if by == "pronoun_type":
            return self.pronoun_type
        if self.distance is None:
            return None
        return GROUPINGS[by][bisect_left(list(_DISTANCES.values()), self.distance)]


def entity_links(batch: Batch) -> list[Link]:
    """Return the missed and wrong links of a response that gives whole entities."""
    key, response, (k, r) = matches_of(batch)
    found: list[list[_Found]] = [[] for _ in batch.keys]
    for document, anaphor, antecedent in _unshared(key, k, response.entity[r]):
        found[document].append(("missed", anaphor, antecedent))
    for document, anaphor, antecedent in _unshared(response, r, key.entity[k]):
        found[document].append(("wrong", anaphor, antecedent))
    links: list[Link] = []
    for text, in_document in zip(batch.keys, found, strict=True):
        links += _described(text, in_document)
    return links


def pronoun_links(keys: Sequence[Document], responses: Sequence[Document]) -> list[Link]:
    """Return the links of a system that resolves only pronouns. A wrong answer also misses the right one."""
    links: list[Link] = []
    for key, response in zip(keys, responses, strict=True):
        found: list[_Found] = []
        for pronoun, gold, answer, correct in judgements(key, response.entities):
            if gold and not correct:
                found.append(("missed", pronoun, gold))
            if answer and not correct:
                found.append(("wrong", pronoun, answer))
        links += _described(key, found)
    return links


def _unshared(side: Side, matched: Ints, holders: Ints) -> Iterator[tuple[int, Mention, Mention]]:
    """Yield the document, anaphor and antecedent of each link of this side that the other side lacks.

    `holders` has the other side's entity for each of the `matched` rows.
    """
    # The other side cuts each entity into parts, and an unmatched mention is a part of its own.
    part = -1 - np.arange(len(side))
    part[matched] = holders
    order = np.lexsort((side.last, side.first, side.entity))
    places = np.flatnonzero(is_first(labels(side.entity, part)[order]) & ~is_first(side.entity[order]))
    anaphors, antecedents = order[places], order[places - 1]
    return zip(
        side.document[anaphors].tolist(), side.mentions[anaphors], side.mentions[antecedents], strict=True
    )


def _described(text: Document, found: list[_Found]) -> Iterator[Link]:
    found = sorted(found, key=lambda link: link[1].span)
    levels = levels_of(text, [anaphor for _, anaphor, _ in found])
    for (error, anaphor, antecedent), level in zip(found, levels, strict=True):
        pronoun = pronoun_type(text, anaphor)
        distance = (
            text.sentence_of(anaphor.start) - text.sentence_of(antecedent.start) if text.words else None
        )
        kind = "pronoun" if pronoun else _KINDS[level]
        yield Link(text.id, error, anaphor, antecedent, kind, pronoun, distance)
