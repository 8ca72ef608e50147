"""Turning a language model's answer into chains on the words of the text that it was asked about."""

from corefio.align.words import align
from corefio.document import Document, Origin, Text
from corefio.formats.marked.answer import document_of


def read_answer(text: Text, answer: str, *, repair: bool = True) -> Document:
    """Return the chains of a marked-up answer, counted in the text's words, with the repairs that it took.

    Raises:
        InputError: If the answer only lists strings, or without `repair`, if it is not a faithful copy.

    Example:
        >>> text = Text(id="story", words=("Anna", "said", "that", "she", "left", "."))
        >>> document = read_answer(text, "[Ana]_1 said that [she]_1 left.")
        >>> [mention.span for mention in document.entities[0]], document.repairs
        ([(0, 0), (3, 3)], {'words_changed': 1})
    """
    key = Document(id=text.id, words=text.words, sentence_starts=text.sentence_starts)
    if "".join(answer.split()) == "".join(text.words):  # it marks nothing, even if the text looks like a list
        return key
    return align(key, document_of(answer, text.id, Origin()), repair=repair)
