"""A batch: several documents that are scored together, and what every metric is given.

Working on many documents at once spreads numpy's overhead. Each step, such as aligning the mentions, runs
once for the whole batch, and only if a metric asks for it.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from corefio import Document
from harness.scorers.matching.alignment import Alignment, align, without_unanswered_options
from harness.scorers.matching.heads import with_heads
from harness.scorers.matching.overlap import Overlap
from harness.scorers.matching.sides import Side, sides_of
from harness.scorers.protocol import ScoringProtocol

T = TypeVar("T")

MAX_COVERED_WORDS = 50_000_000
"""The limit on the summed lengths of a document's mentions. Finding heads and levels reads them all."""


class Batch:
    """Key documents and their responses, under one protocol. Its length is the number of documents.

    Each response must be on its key's words. `sides` limits the batch to some of the documents' mentions.
    """

    def __init__(
        self,
        keys: Sequence[Document],
        responses: Sequence[Document],
        protocol: ScoringProtocol,
        sides: tuple[Side, Side] | None = None,
    ) -> None:
        self.keys, self.responses, self.protocol = keys, responses, protocol
        self.provenance: dict[str, set[str]] = {}
        """What the input decided, for the signature: where heads and types came from."""
        self.key, self.response = sides or self._sides()
        """All mentions, singletons and repeats included."""
        self._results: dict[Callable[[Batch], Any], Any] = {}

    def __len__(self) -> int:
        return len(self.keys)

    def _sides(self) -> tuple[Side, Side]:
        key, response = sides_of(self.keys, self.responses)
        _check_nesting(key, self.keys, self.keys)
        _check_nesting(response, self.responses, self.keys)
        if self.protocol.match != "exact" and not self.is_apf:
            key, response, self.provenance["heads"] = with_heads(
                key, response, self.keys, self.responses, self.protocol
            )
        if self.protocol.minimal_spans and key.having("minimal").any():
            self.provenance["min"] = {"used"}
        return without_unanswered_options(key, response, self.protocol), response

    @property
    def is_apf(self) -> bool:
        """Whether the mentions come from APF, ACE's own format, whose positions count characters."""
        return any(
            document.entities[0][0].ace for document in (*self.keys, *self.responses) if document.entities
        )

    @cached_property
    def alignment(self) -> Alignment:
        """The mentions that count under the protocol, and which of them match."""
        return align(self.key, self.response, self.protocol)

    @cached_property
    def overlap(self) -> Overlap:
        """The number of mentions that each key entity shares with each response entity."""
        return Overlap(self.alignment, self.protocol, len(self))

    def once(self, compute: Callable[["Batch"], T]) -> T:
        """Return `compute(self)`, which is remembered for the other metrics that build on it."""
        if compute not in self._results:
            self._results[compute] = compute(self)
        result: T = self._results[compute]
        return result


def _check_nesting(side: Side, documents: Sequence[Document], texts: Sequence[Document]) -> None:
    for place in np.flatnonzero(np.bincount(side.document, side.size) > MAX_COVERED_WORDS).tolist():
        if texts[place].words:
            cause = f"mentions nest so deeply that they cover over {MAX_COVERED_WORDS:,} words in all"
            raise documents[place].error(cause, "check that mentions end where they should")
