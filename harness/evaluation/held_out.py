"""Refusing a test document that a system would also train on."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from corefio import Document
from corefio.align.spelling import bare_words

TELLING_LENGTH = 40
"""In characters. A shorter sentence may well stand in two unrelated texts."""
FEWEST_SHARED = 3


def check_held_out(training: Sequence[Document], test: Sequence[Document]) -> None:
    """The text decides, whatever its name, letter case or tokenization."""
    index = _Index(training)
    seen = [(document, twin) for document in test if (twin := index.twin_of(document))]
    if seen:
        document, twin = seen[0]
        alias = f" as {twin.id}" if twin.id != document.id else ""
        more = f", as are {len(seen) - 1} more" if seen[1:] else ""
        raise document.error(
            f"this test document is also in the training data{alias}{more}",
            "remove the overlap from one side: scores on training documents mean nothing",
        )


class _Index:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        sentences = list(map(_sentences, documents))
        self._by_text = {"".join(own): place for place, own in enumerate(sentences) if any(own)}
        self._telling = list(map(_telling, sentences))
        self._holders: dict[str, list[int]] = defaultdict(list)
        for place, own in enumerate(self._telling):
            for sentence in own:
                self._holders[sentence].append(place)

    def twin_of(self, document: Document) -> Document | None:
        """One with the same text or, as after an edit or a cut, with most of the shorter one's sentences."""
        sentences = _sentences(document)
        if (same := self._by_text.get("".join(sentences))) is not None:
            return self._documents[same]
        own = _telling(sentences)
        shared = Counter(place for sentence in own for place in self._holders.get(sentence, ()))
        for place, count in sorted(shared.items()):
            if count >= FEWEST_SHARED and 2 * count > min(len(own), len(self._telling[place])):
                return self._documents[place]
        return None


def _sentences(document: Document) -> list[str]:
    words = bare_words(document.words)
    return ["".join(words[sentence.start : sentence.stop]).casefold() for sentence in document.sentences]


def _telling(sentences: list[str]) -> set[str]:
    return {sentence for sentence in sentences if len(sentence) >= TELLING_LENGTH}
