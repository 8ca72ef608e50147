"""The edits that turn a response into the key, in the classes of Kummerfeld and Klein (2013)."""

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
"""In the order in which they are applied."""

Parts = dict[int, dict[int, list[int]]]
"""For each entity of one side, its slots by their entity on the other side, with NONE for the unmatched."""
NONE = -1


class Edit(NamedTuple):
    kind: str
    slots: list[int]
    """The mentions to mend, move, add or remove."""
    main: list[int]
    """The largest part of the entity that they leave or join. Empty if the entity is at fault as a whole."""


class Editor:
    """A slot is a mention of the response or, after those, a mention that only the key has."""

    def __init__(self, partners: Partners) -> None:
        key, response, matches, span_errors = partners
        pairs = matches.plus(span_errors)
        missing, _ = pairs.left_over(key, response)

        def column(given: np.ndarray, wanted: np.ndarray) -> np.ndarray:
            return np.append(given, wanted[missing])

        key_entities = column(np.full(len(response), NONE), key.entity)
        key_entities[pairs.response] = key.entity[pairs.key]
        mentions = column(response.mentions, key.mentions)
        # A zero keeps its own node: on the key's it could collide with another of the response's zeros.
        spoken = matches.select(~response.having("zero")[matches.response])
        mentions[spoken.response] = key.mentions[spoken.key]
        self.mentions: list[Mention] = mentions.tolist()
        """As the key has them, where they match."""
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
        span_errors = [Edit("span_error", [slot], []) for slot in self._in_text_order if slot in self.mended]
        given = self._parts(self._entities, self._key_entities)
        wanted = self._parts(self._key_entities, self._entities)
        return [
            *span_errors,
            *_edits(given, "extra_entity", "extra_mention", "conflated_entities"),
            *_edits(wanted, "missing_entity", "missing_mention", "divided_entity"),
        ]

    def apply(self, edits: Iterable[Edit], documents: int) -> list[tuple[Entity, ...]]:
        """Each document's entities after these edits."""
        mentions, entities = list(self.mentions), list(self._entities)
        order = list(CLASSES)
        for fresh, edit in enumerate(sorted(edits, key=lambda edit: order.index(edit.kind)), len(entities)):
            for slot in edit.slots:
                match edit.kind:
                    case "span_error":
                        mentions[slot] = self.mended[slot]
                    case "conflated_entities" | "missing_entity":
                        entities[slot] = fresh
                    case "divided_entity" | "missing_mention":
                        entities[slot] = entities[edit.main[0]]
                    case "extra_mention" | "extra_entity":
                        entities[slot] = NONE
        grouped: list[dict[int, list[Mention]]] = [defaultdict(list) for _ in range(documents)]
        for mention, entity, document in zip(mentions, entities, self.documents, strict=True):
            if entity != NONE:
                grouped[document][entity].append(mention)
        return [tuple(map(tuple, own.values())) for own in grouped]

    def _parts(self, own: list[int], other: list[int]) -> Parts:
        parts: Parts = defaultdict(lambda: defaultdict(list))
        for slot in self._in_text_order:
            if own[slot] != NONE:
                parts[own[slot]][other[slot]].append(slot)
        return parts


def _edits(entities: Parts, whole: str, mention: str, part: str) -> Iterator[Edit]:
    """Extra and conflated on the response's side mirror missing and divided on the key's."""
    for parts in entities.values():
        unmatched = parts.pop(NONE, [])
        if not parts:
            yield Edit(whole, unmatched, [])
            continue
        main = max(parts.values(), key=len)
        yield from (Edit(mention, [slot], main) for slot in unmatched)
        yield from (Edit(part, slots, main) for slots in parts.values() if slots is not main)
