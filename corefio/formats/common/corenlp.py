"""What CoreNLP's JSON and its XML share: sentences and their tokens count from 1, and ends are exclusive."""

from collections.abc import Callable, Sequence
from itertools import accumulate, chain

from corefio.document import Level, Mention


class Sentences:
    """A document's sentences, among which its mentions are placed."""

    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        self.words = tuple(chain.from_iterable(sentences))
        self._edges = [0, *accumulate(map(len, sentences))]
        self.starts = tuple(sorted(set(self._edges) - {len(self.words)})) or (0,)

    def mention(
        self, place: Sequence[int], fault: Callable[[str, str], None], level: Level | None = None
    ) -> Mention | None:
        """Return the mention at a sentence, start, end and head, or report a fault and return None."""
        sentence, start, end, head = place
        edges = self._edges
        length = edges[sentence] - edges[sentence - 1] if 0 < sentence < len(edges) else 0
        if not 1 <= start < end <= length + 1:
            cause = f"the mention from {start} to {end} lies outside sentence {sentence}"
            fault(cause, "count sentences and tokens from 1, with an exclusive end")
            return None
        before = edges[sentence - 1] - 1
        head_word = before + head if start <= head < end else None
        return Mention(before + start, before + end - 1, head=head_word, level=level)
