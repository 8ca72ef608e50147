"""When two files spell the same words, or the same document id, in different ways."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

UNKNOWN_PIECE = "[UNK]"

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPE = re.compile(r"-[LR][RSC]B-|^/(?=[.?-]$)|\\(?=[/*])", re.IGNORECASE)
_MASK = re.compile(r"_*|\[WORD\]")
_HEADER = re.compile(r"\((.*)\)(?:;?\s*part\s*(\d{1,9}))?;?")
_NUMBERED = re.compile(r"(.+)(?:_(0|[1-9]\d{0,8})|-(\d{3}))")


def without_space(word: str) -> str:
    return "".join(word.split())


def unescaped(word: str) -> str:
    """Without white space or the treebank's escapes, and with accents in one Unicode form."""
    word = _ESCAPE.sub(lambda found: _BRACKETS.get(found[0].upper(), ""), without_space(word))
    return unicodedata.normalize("NFD", word)


def bare_words(words: Sequence[str]) -> list[str]:
    forms = {word: unescaped(word) for word in set(words)}
    return [forms[word] for word in words]


def common_length(one: str, other: str) -> int:
    """How many characters two texts share at their start."""
    return bisect_left(
        range(min(len(one), len(other))), True, key=lambda at: one[: at + 1] != other[: at + 1]
    )


def agree(one: str, other: str) -> bool:
    """Whether two words are the same, as far as they are known."""
    return (
        one == other or UNKNOWN_PIECE in one or UNKNOWN_PIECE in other or unescaped(one) == unescaped(other)
    )


def alike(one: str, other: str) -> bool:
    """Whether two words agree but for what an uncased model or a format with no spaces in words loses."""
    return agree(one, other) or folded(one) == folded(other)


def is_masked(word: str) -> bool:
    return _MASK.fullmatch(word) is not None


@lru_cache(maxsize=2**16)
def folded(word: str) -> str:
    """A word without what an uncased model, or a format with no spaces in words, loses."""
    return "".join(c for c in unescaped(word).casefold() if c != "_" and not unicodedata.combining(c))


def id_readings(document_id: str) -> list[tuple[str, int]]:
    """Each name and part that an id can stand for, the most literal first.

    `x_1` is part 0 of `x_1` or part 1 of `x`. Two ids are spellings of one if they share a reading.
    """
    name, part = document_id.replace("/", "_"), 0  # as in a file's name
    if header := _HEADER.fullmatch(name):
        name, part = header[1], int(header[2] or 0)
    numbered = None if part else _NUMBERED.fullmatch(name)
    return [(name, part), *([(numbered[1], int(numbered[2] or numbered[3]))] if numbered else [])]


def joined_id(document_id: str) -> str:
    """A CoNLL header as the JSON formats spell it: `x_0` for `(x); part 000`."""
    header = _HEADER.fullmatch(document_id)
    return f"{header[1]}_{int(header[2])}" if header and header[2] else document_id
