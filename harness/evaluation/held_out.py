"""Refusing a test document that a system would also train on."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from corefio import Document
from corefio.align.spelling import bare_words

LONG_SENTENCE = 40
"""A sentence of fewer characters than this may well stand in two unrelated texts."""
FEWEST_SHARED = 3
"""Two different texts must share at least this many long sentences to count as one."""


def check_held_out(training: Sequence[Document], test: Sequence[Document]) -> None:
    """Raise InputError if a test text is in training too, whatever its name, case or tokenization."""
    index = _Index(training)
    seen = [(document, twin) for document in test if (twin := index.twin_of(document))]
    if seen:
        document, twin = seen[0]
        alias = f" as {twin.id}" if twin.id != document.id else ""
        more = f", as are {len(seen) - 1} more" if len(seen) > 1 else ""
        raise document.error(
            f"this test document is also in the training data{alias}{more}",
            "remove the overlap from one side: scores on training documents mean nothing",
        )


class _Index:
    """The training documents, by their whole text and by their long sentences."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        sentences = list(map(_sentences, documents))
        self._by_text = {"".join(texts): place for place, texts in enumerate(sentences) if any(texts)}
        self._long_sentences = list(map(_long, sentences))
        self._holders: dict[str, list[int]] = defaultdict(list)
        for place, texts in enumerate(self._long_sentences):
            for sentence in texts:
                self._holders[sentence].append(place)

    def twin_of(self, document: Document) -> Document | None:
        """Return a document with the same text, or with most of the shorter one's long sentences."""
        sentences = _sentences(document)
        if (same := self._by_text.get("".join(sentences))) is not None:
            return self._documents[same]
        texts = _long(sentences)
        shared = Counter(place for sentence in texts for place in self._holders.get(sentence, ()))
        for place, count in sorted(shared.items()):
            if count >= FEWEST_SHARED and 2 * count > min(len(texts), len(self._long_sentences[place])):
                return self._documents[place]
        return None


def _sentences(document: Document) -> list[str]:
    words = bare_words(document.words)
    return ["".join(words[sentence.start : sentence.stop]).casefold() for sentence in document.sentences]


def _long(sentences: list[str]) -> set[str]:
    return {sentence for sentence in sentences if len(sentence) >= LONG_SENTENCE}
