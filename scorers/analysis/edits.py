"""The edits that turn a response into the key, in the error classes of Kummerfeld and Klein (2013).

First, mentions with the wrong boundaries are mended (span error). Then each response entity is cut into parts
by the key's entities. Its largest part stays, any other part is split off (conflated entities), and a mention
that the key lacks is removed (extra mention, or extra entity if the key has none of them). The same from the
key's side gives divided entities, missing mentions and missing entities.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from corefio import Entity, Mention
from harness.scorers.analysis.partners import Partners

CLASSES = {
    "span_error": "Span error",
    "conflated_entities": "Conflated entities",
    "divided_entity": "Divided entity",
    "extra_mention": "Extra mention",
    "missing_mention": "Missing mention",
    "extra_entity": "Extra entity",
    "missing_entity": "Missing entity",
}
"""The title of each class of error, in the order in which the edits are applied."""

Parts = dict[int, dict[int, list[int]]]
"""For each entity of one side, its rows by their entity on the other side, with NONE for the unmatched."""
NONE = -1


class Edit(NamedTuple):
    """One error, as the change that mends it. `kind` is its class, and rows are the Editor's."""

    kind: str
    rows: list[int]
    """The mentions to mend, move, add or remove."""
    main: list[int]
    """The largest part of the entity that they leave or join. Empty if the entity is at fault as a whole."""


class Editor:
    """Finds a response's edits, and applies any selection of them.

    It has a row for each mention of the response and, after those, for each mention that only the key has.
    """

    def __init__(self, partners: Partners) -> None:
        key, response, matches, span_errors, alone_in_response, alone_in_key = partners
        pairs = matches.plus(span_errors)
        missing, _ = pairs.left_over(key, response)

        def column(of_response: np.ndarray, of_key: np.ndarray) -> np.ndarray:
            """Return the values of the response's mentions, then those of the key's unpaired mentions."""
            return np.append(of_response, of_key[missing])

        key_entities = column(np.full(len(response), NONE), key.entity)
        key_entities[pairs.response] = key.entity[pairs.key]
        mentions = column(response.mentions, key.mentions)
        self.given: list[Mention] = mentions.tolist()
        """The mention of each row, as its own side gave it."""
        self.alone: list[bool] = column(alone_in_key, alone_in_response).tolist()
        """Whether the other side has the row's mention, but as a singleton that the protocol drops."""
        # A zero keeps its own node: on the key's it could collide with another of the response's zeros.
        overt = matches.select(~response.having("zero")[matches.response])
        mentions[overt.response] = key.mentions[overt.key]
        self.mentions: list[Mention] = mentions.tolist()
        """The mention of each row. One that matches is given in the key's form."""
        self.mended: dict[int, Mention] = dict(
            zip(span_errors.response.tolist(), key.mentions[span_errors.key], strict=True)
        )
        """The key's mention for each span error."""
        self.documents: list[int] = column(response.document, key.document).tolist()
        self._key_entities: list[int] = key_entities.tolist()
        self._entities: list[int] = column(response.entity, np.full(len(key), NONE)).tolist()
        self._in_text_order: list[int] = np.lexsort(
            (column(response.last, key.last), column(response.first, key.first))
        ).tolist()

    def edits(self) -> list[Edit]:
        """Return all the edits that together turn the response into the key."""
        span_errors = [Edit("span_error", [row], []) for row in self._in_text_order if row in self.mended]
        given = self._parts(self._entities, self._key_entities)
        wanted = self._parts(self._key_entities, self._entities)
        return [
            *span_errors,
            *_edits(given, "extra_entity", "extra_mention", "conflated_entities"),
            *_edits(wanted, "missing_entity", "missing_mention", "divided_entity"),
        ]

    def apply(self, edits: Iterable[Edit], documents: int) -> list[tuple[Entity, ...]]:
        """Return each document's entities after these edits."""
        mentions, entities = list(self.mentions), list(self._entities)
        order = list(CLASSES)
        ordered = sorted(edits, key=lambda edit: order.index(edit.kind))
        for new_entity, edit in enumerate(ordered, start=len(entities)):
            for row in edit.rows:
                match edit.kind:
                    case "span_error":
                        mentions[row] = self.mended[row]
                    case "conflated_entities" | "missing_entity":
                        entities[row] = new_entity
                    case "divided_entity" | "missing_mention":
                        entities[row] = entities[edit.main[0]]
                    case "extra_mention" | "extra_entity":
                        entities[row] = NONE
        grouped: list[dict[int, list[Mention]]] = [defaultdict(list) for _ in range(documents)]
        for mention, entity, document in zip(mentions, entities, self.documents, strict=True):
            if entity != NONE:
                grouped[document][entity].append(mention)
        return [tuple(map(tuple, document.values())) for document in grouped]

    def _parts(self, entities: list[int], other: list[int]) -> Parts:
        parts: Parts = defaultdict(lambda: defaultdict(list))
        for row in self._in_text_order:
            if entities[row] != NONE:
                parts[entities[row]][other[row]].append(row)
        return parts


def _edits(entities: Parts, whole_error: str, mention_error: str, part_error: str) -> Iterator[Edit]:
    """Yield the edits of one side's entities, given that side's names for the three classes of error."""
    for parts in entities.values():
        unmatched = parts.pop(NONE, [])
        if not parts:
            yield Edit(whole_error, unmatched, [])
            continue
        main = max(parts.values(), key=len)
        yield from (Edit(mention_error, [row], main) for row in unmatched)
        yield from (Edit(part_error, rows, main) for rows in parts.values() if rows is not main)
