"""Deciding whether two files spell the same word, or the same document id, in different ways."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

from corefio.syntax.treebank.tags import BRACKETS

UNKNOWN_PIECE = "[UNK]"
"""BERT's tokeniser writes this for a word that it cannot spell."""

_ESCAPE = re.compile(r"-[LRlr][RSCrsc][Bb]-|^/(?=[.?-]$)|\\(?=[/*])")
_PUNCTUATION = re.compile(r"``|''|[“”„«»]|(?P<apostrophe>[`‘’])|(?P<dash>--+|[–—])")
_XML_CHARACTERS = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'", "#39": "'"}
_XML_ESCAPE = re.compile(f"&({'|'.join(_XML_CHARACTERS)});")
_MASK = re.compile(r"_*|\[WORD\]")
_HEADER = re.compile(r"\((.*)\)(?:;?\s*part\s*(\d{1,9}))?;?")
_NUMBERED = re.compile(r"(.+)(?:_(0|[1-9]\d{0,8})|[-_](\d{3}))")


def without_space(word: str) -> str:
    """Return the word without the white space that some corpora have inside a token."""
    return "".join(word.split())


def without_xml_escapes(text: str) -> str:
    """Return the text with the five characters that XML escapes, such as `&amp;`, as themselves."""
    return _XML_ESCAPE.sub(lambda found: _XML_CHARACTERS[found[1]], text) if "&" in text else text


def unescaped(word: str) -> str:
    """Return the word without white space or XML's and the Treebank's escapes, in one Unicode form."""
    word = _ESCAPE.sub(lambda found: BRACKETS.get(found[0].upper(), ""), without_space(word))
    return unicodedata.normalize("NFD", without_xml_escapes(word))


def bare_words(words: Sequence[str]) -> list[str]:
    """Return the words as `unescaped` spells them, working out each distinct word only once."""
    forms = {word: unescaped(word) for word in set(words)}
    return [forms[word] for word in words]


def common_length(one: str, other: str) -> int:
    """Return how many characters two texts share at their start."""

    def differ_by(place: int) -> bool:
        return one[: place + 1] != other[: place + 1]

    # Comparing slices in a binary search is far quicker than a loop over a book's characters.
    return bisect_left(range(min(len(one), len(other))), True, key=differ_by)


def agree(one: str, other: str) -> bool:
    """Return whether two words are the same apart from escapes. An unknown word agrees with any other."""
    if one == other or UNKNOWN_PIECE in one or UNKNOWN_PIECE in other:
        return True
    return unescaped(one) == unescaped(other)


def alike(one: str, other: str) -> bool:
    """Return whether two words agree, or differ only in case, accents, spaces and underscores."""
    return agree(one, other) or folded(one) == folded(other)


def is_masked(word: str) -> bool:
    """Return whether the word is a blank that stands for text which a corpus may not distribute."""
    return _MASK.fullmatch(word) is not None


@lru_cache(maxsize=2**16)
def folded(word: str) -> str:
    """Return the word without what an uncased model, or a format with no spaces in its words, loses."""
    letters = unicodedata.normalize("NFKD", unescaped(word)).casefold().replace("_", "")
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def plain_words(words: Sequence[str]) -> list[str]:
    """Return the words folded, and with one kind of dash and of each quotation mark. None is empty."""
    forms = {word: _PUNCTUATION.sub(_plain_punctuation, folded(word)) or "_" for word in set(words)}
    return [forms[word] for word in words]


def _plain_punctuation(found: re.Match[str]) -> str:
    return {"apostrophe": "'", "dash": "-", None: '"'}[found.lastgroup]


def with_underscores(document_id: str) -> str:
    """Return the id with one separator. A file's name cannot keep slashes, and COFR writes them as colons."""
    return document_id.replace("/", "_").replace(":", "_")


def id_readings(document_id: str) -> list[tuple[str, int]]:
    """Return each document name and part number that an id can stand for, the most literal first.

    OntoNotes divides its documents into parts, and formats write the part's number in different ways.
    Two ids are spellings of one if they share a reading.

    >>> id_readings("x_1"), id_readings("(x); part 001")
    ([('x_1', 0), ('x', 1)], [('x', 1)])
    """
    name = with_underscores(document_id)
    part = 0
    if header := _HEADER.fullmatch(name):
        name, part = header[1], int(header[2] or 0)
    readings = [(name, part)]
    numbered = _NUMBERED.fullmatch(name)
    if numbered and part == 0:
        readings.append((numbered[1], int(numbered[2] or numbered[3])))
    return readings


def joined_id(document_id: str) -> str:
    """Return a CoNLL-2012 id as the JSON formats spell it, which is `x_0` for `(x); part 000`."""
    header = _HEADER.fullmatch(document_id)
    return f"{header[1]}_{int(header[2])}" if header and header[2] else document_id
