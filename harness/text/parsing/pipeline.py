"""Running spaCy. Its analysis leaves here as plain data, in its own labels."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import metadata
from itertools import pairwise
from typing import TYPE_CHECKING

from msgspec import Struct

from corefio import InputError, Text
from corefio.document import Span

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

MODEL = "en_core_web_sm"
PIECE = 500
"""Words that are parsed together, at least, so that memory does not grow with the text."""
LONGEST_SENTENCE = 300
"""In words. A longer one means that the file marks no sentences there, so the parser finds them."""
LONGEST_SPLIT = 200
"""In characters. A longer run without a space stays one word: splitting it takes quadratic time."""
_INSTALL = (
    f"run `pip install spacy` (in a clone: pip install '.[text]'), then `python -m spacy download {MODEL}`"
)
_WINDOW = re.compile(r"\S.{0,100000}\S*", re.DOTALL)
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


class Parse(Struct):
    """Like `Syntax`, but with spaCy's heads and labels."""

    sentence_starts: list[int] = []
    lemmas: list[str] = []
    upos: list[str] = []
    xpos: list[str] = []
    features: list[str] = []
    parents: list[int] = []
    relations: list[str] = []
    named_entities: list[tuple[int, int, str]] = []


def versions() -> str:
    """Of spaCy and its model, without loading either."""
    try:
        return ", ".join(f"{package} {metadata.version(package)}" for package in ("spacy", MODEL))
    except metadata.PackageNotFoundError as error:
        raise InputError(f"parsing needs {error.name}, which is not installed", _INSTALL) from None


@cache
def _language() -> "Language":
    try:
        import spacy
        from spacy.tokenizer import Tokenizer

        language = spacy.load(MODEL)
    except (ImportError, OSError) as error:
        raise InputError(f"spaCy or its model does not load: {error}", _INSTALL) from error
    assert isinstance(language.tokenizer, Tokenizer)
    language.tokenizer.token_match = re.compile(rf".{{{LONGEST_SPLIT}}}").match
    return language


def word_offsets(text: str) -> list[Span]:
    """The characters of each word, with an exclusive end."""
    tokenize = _language().tokenizer
    return [
        (start := window.start() + token.idx, start + len(token))
        for window in _WINDOW.finditer(text)
        for token in tokenize(window[0])
        if not token.is_space
    ]


def parse(texts: Sequence[Text], *, find_sentences: bool = False) -> Iterator[Parse]:
    """Each text's words stay as they are, and its sentences too unless `find_sentences` may split them."""
    pieces = ((piece, place) for place, text in enumerate(texts) for piece in _pieces(text, find_sentences))
    parsed = _language().pipe(pieces, as_tuples=True, batch_size=8)
    for text in texts:
        result = Parse()
        while len(result.parents) < len(text.words):
            _extend(result, next(parsed)[0])
        yield result


def _pieces(text: Text, find_sentences: bool) -> Iterator["Doc"]:
    from spacy.tokens import Doc

    starts: list[bool | int | None] = []
    for sentence in filter(None, text.sentences):
        inside = None if find_sentences or len(sentence) > LONGEST_SENTENCE else False
        starts += [True, *[inside] * (len(sentence) - 1)]
    words = [_BRACKETS.get(word, word) or "_" for word in text.words]
    spaces = list(text.space_after) or [True] * len(words)
    for start, end in pairwise(_cuts(words, starts)):
        yield Doc(
            _language().vocab,
            words[start:end],
            spaces[start:end],
            sent_starts=[True, *starts[start + 1 : end]],
        )


def _cuts(words: list[str], starts: list[bool | int | None]) -> list[int]:
    """Pieces end where a sentence is known to, failing that after a full stop, and failing that anywhere."""
    cuts = [0]
    for word, start in enumerate(starts):
        size = word - cuts[-1]
        likely = start is None and size >= 2 * PIECE and (words[word - 1] == "." and words[word].istitle())
        if (start and size >= PIECE) or likely or (start is None and size >= 4 * PIECE):
            cuts.append(word)
    return [*cuts, len(words)] if words else []


def _extend(result: Parse, piece: "Doc") -> None:
    offset = len(result.parents)
    result.sentence_starts += [offset + sentence.start for sentence in piece.sents]
    result.named_entities += [
        (offset + name.start, offset + name.end - 1, name.label_) for name in piece.ents
    ]
    for token in piece:
        result.lemmas.append(token.lemma_)
        result.upos.append(token.pos_)
        result.xpos.append(token.tag_)
        result.features.append(str(token.morph) or "_")
        result.parents.append(-1 if token.head.i == token.i else offset + token.head.i)
        result.relations.append(token.dep_)
