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
from corefio.syntax.treebank.tags import BRACKETS

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

MODEL = "en_core_web_sm"
PIECE = 500
"""A text is parsed in pieces of at least this many words, so that memory does not grow with it."""
LONGEST_SENTENCE = 300
"""A sentence of more words means that the file marks none there, so the parser finds them."""
LONGEST_SPLIT = 200
"""A run of more characters without a space stays one word, since splitting it takes quadratic time."""
_INSTALL = (
    f"run `pip install spacy` (in a clone: pip install '.[text]'), then `python -m spacy download {MODEL}`"
)
_WINDOW = re.compile(r"\S.{0,100000}\S*", re.DOTALL)


class Parse(Struct):
    """spaCy's analysis of a text. It has the columns of `Syntax`, but with spaCy's heads and labels."""

    sentence_starts: list[int] = []
    lemmas: list[str] = []
    upos: list[str] = []
    xpos: list[str] = []
    features: list[str] = []
    parents: list[int] = []
    relations: list[str] = []
    named_entities: list[tuple[int, int, str]] = []


def versions() -> str:
    """Return the versions of spaCy and its model without loading either, or raise InputError."""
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
    """Split a text into words, and return the characters of each, with an exclusive end."""
    tokenize = _language().tokenizer
    offsets = []
    for window in _WINDOW.finditer(text):
        for token in tokenize(window[0]):
            if not token.is_space:
                start = window.start() + token.idx
                offsets.append((start, start + len(token)))
    return offsets


def parse(texts: Sequence[Text], *, find_sentences: bool = False) -> Iterator[Parse]:
    """Yield each text's parse. Its words stay, and so do its sentences unless `find_sentences` is set."""
    pieces = ((piece, place) for place, text in enumerate(texts) for piece in _pieces(text, find_sentences))
    parsed = _language().pipe(pieces, as_tuples=True, batch_size=8)
    for text in texts:
        result = Parse()
        while len(result.parents) < len(text.words):
            _extend(result, next(parsed)[0])
        yield result


def _pieces(text: Text, find_sentences: bool) -> Iterator["Doc"]:
    """Yield a text as spaCy's documents of a few hundred words each."""
    from spacy.tokens import Doc

    # For each word, spaCy is told whether it starts a sentence. None lets the parser decide.
    starts: list[bool | int | None] = []
    for sentence in filter(None, text.sentences):
        inside = None if find_sentences or len(sentence) > LONGEST_SENTENCE else False
        starts += [True, *[inside] * (len(sentence) - 1)]
    words = [BRACKETS.get(word, word) or "_" for word in text.words]
    spaces = list(text.space_after) or [True] * len(words)
    for start, end in pairwise(_cuts(words, starts)):
        yield Doc(
            _language().vocab,
            words[start:end],
            spaces[start:end],
            sent_starts=[True, *starts[start + 1 : end]],
        )


def _cuts(words: list[str], starts: list[bool | int | None]) -> list[int]:
    """Return where pieces start and end: at a known sentence, else after a full stop, else anywhere."""
    cuts = [0]
    for word, start in enumerate(starts):
        size = word - cuts[-1]
        if start is None:
            after_full_stop = words[word - 1] == "." and words[word].istitle()
            is_cut = size >= (2 if after_full_stop else 4) * PIECE
        else:
            is_cut = bool(start) and size >= PIECE
        if is_cut:
            cuts.append(word)
    return [*cuts, len(words)] if words else []


def _extend(result: Parse, piece: "Doc") -> None:
    """Add the analysis of a text's next piece to the text's parse."""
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
