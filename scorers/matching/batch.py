"""A batch: several documents that are scored together, and what every metric is given.

Working on many documents at once spreads numpy's overhead. Each step, such as aligning the mentions, runs
once for the whole batch, and only if a metric asks for it.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from corefio import Document
from harness.scorers.matching.alignment import Alignment, Choices, choose, without_unanswered_options
from harness.scorers.matching.heads import with_heads
from harness.scorers.matching.overlap import Overlap
from harness.scorers.matching.sides import Side, sides_of
from harness.scorers.packed import AnyDocument, Packed, unpacked
from harness.scorers.protocol import ScoringProtocol
from harness.scorers.remembering import cached

T = TypeVar("T")

MAX_COVERED_WORDS = 50_000_000
"""The limit on the summed lengths of a document's mentions. Finding heads and levels reads them all."""


class Batch:
    """Key documents and their responses, under one protocol. Its length is the number of documents.

    Each response must be on its key's words. `sides` limits the batch to some of the documents' mentions.
    """

    def __init__(
        self,
        keys: Sequence[AnyDocument],
        responses: Sequence[AnyDocument],
        protocol: ScoringProtocol,
        sides: tuple[Side, Side] | None = None,
    ) -> None:
        self.protocol = protocol
        self.given_keys, self.given_responses = keys, responses
        """The documents as they came, for whatever can do without unpacking them."""
        self.is_apf = any(map(_is_apf, (*keys, *responses)))
        """Whether the mentions come from APF, ACE's own format, whose positions count characters."""
        self.provenance: dict[str, set[str]] = {}
        """What the input decided, for the signature: where heads and types came from."""
        self.key, self.response = sides or self._sides()
        """All mentions, singletons and repeats included."""
        self._results: dict[Callable[[Batch], Any], Any] = {}

    def __len__(self) -> int:
        return len(self.given_keys)

    @cached
    def keys(self) -> list[Document]:
        """The key's documents."""
        return list(map(unpacked, self.given_keys))

    @cached
    def responses(self) -> list[Document]:
        """The response to each."""
        return list(map(unpacked, self.given_responses))

    def _sides(self) -> tuple[Side, Side]:
        key, response = sides_of(self.given_keys, self.given_responses)
        if any(text.words for text in self.given_keys):
            _check_nesting(key, self.given_keys, self.given_keys)
            _check_nesting(response, self.given_responses, self.given_keys)
        if self.protocol.match != "exact" and not self.is_apf:
            key, response, self.provenance["heads"] = with_heads(
                key, response, self.keys, self.responses, self.protocol
            )
        if self.protocol.minimal_spans and key.has_any("minimal"):
            self.provenance["min"] = {"used"}
        return without_unanswered_options(key, response, self.protocol), response

    @cached
    def _choices(self) -> Choices:
        return choose(self.key, self.response, self.protocol)

    @cached
    def alignment(self) -> Alignment:
        """The mentions that count under the protocol, and which of them match."""
        return self._choices.alignment()

    @cached
    def overlap(self) -> Overlap:
        """The number of mentions that each key entity shares with each response entity."""
        return Overlap(self._choices, self.protocol, len(self))

    def once(self, compute: Callable[["Batch"], T]) -> T:
        """Return `compute(self)`, which is remembered for the other metrics that build on it."""
        if compute not in self._results:
            self._results[compute] = compute(self)
        result: T = self._results[compute]
        return result


def _is_apf(document: AnyDocument) -> bool:
    return not isinstance(document, Packed) and bool(document.entities and document.entities[0][0].ace)


def _check_nesting(side: Side, documents: Sequence[AnyDocument], texts: Sequence[AnyDocument]) -> None:
    for place in (np.bincount(side.document, side.size) > MAX_COVERED_WORDS).nonzero()[0].tolist():
        if texts[place].words:
            cause = f"mentions nest so deeply that they cover over {MAX_COVERED_WORDS:,} words in all"
            raise unpacked(documents[place]).error(cause, "check that mentions end where they should")
