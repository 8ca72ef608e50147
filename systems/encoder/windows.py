"""Cutting a text into the windows that an encoder can read at once.

A tokenizer cuts words into pieces. A window holds the pieces of some whole sentences, which are its own,
after those of the words that lead up to them, which are its context.
"""

from typing import Any, NamedTuple

import numpy as np

from harness.scorers.arrays import Ints
from harness.systems.view import View

WINDOW = 384
"""A window holds at most this many pieces. A longer one would cost more for each word."""
CONTEXT = 64
"""Up to this many of them are context."""
_LONGEST_WORD = 40
"""Only this many characters of a word are read, and at most this many pieces, so that any word fits."""


class Window(NamedTuple):
    """A stretch of text as the encoder reads it."""

    words: range
    """These are its own words, counted through the document."""
    pieces: Ints
    """These are the tokenizer's numbers for the pieces, with its marks for the start and the end."""
    firsts: Ints
    """This is where each word begins in `pieces`. The words of the context come first."""
    lasts: Ints
    """This is the place of each word's last piece."""


def windows_of(view: View, tokenizer: Any) -> list[Window]:
    """Return windows in which each word of the text is an own word once."""
    if not view.words:
        return []
    pieces, firsts, lasts = _pieces(view, tokenizer)
    opening, closing = tokenizer("")["input_ids"]
    sentence_ends = np.array([*view.sentence_starts[1:], len(view.words)])
    windows, start = [], 0
    while start < len(view.words):
        lead = np.searchsorted(firsts, firsts[start] - CONTEXT)
        stop = np.searchsorted(lasts, firsts[lead] + WINDOW - 2)
        whole_sentences = np.searchsorted(sentence_ends, stop, "right")
        if whole_sentences and sentence_ends[whole_sentences - 1] > start:
            stop = sentence_ends[whole_sentences - 1]
        inside = pieces[firsts[lead] : lasts[stop - 1] + 1]
        shift = firsts[lead] - 1
        windows.append(
            Window(
                range(start, stop),
                np.array([opening, *inside, closing]),
                firsts[lead:stop] - shift,
                lasts[lead:stop] - shift,
            )
        )
        start = int(stop)
    return windows


def _pieces(view: View, tokenizer: Any) -> tuple[list[int], Ints, Ints]:
    """Return the pieces of the whole text, and the place of each word's first and last piece.

    The text keeps its own spacing, as in "don't", since the encoder was trained on such text.
    """
    spaced = view.space_after or [True] * len(view.words)
    words = [word[:_LONGEST_WORD].strip() or "_" for word in view.words]
    parts = [word + " " * has_space for word, has_space in zip(words, spaced, strict=True)]
    starts = np.cumsum([0, *map(len, parts[:-1])])
    ends = starts + [len(word) for word in words]
    # The full stop gives even a text of unknown characters one piece.
    encoded = tokenizer(
        "".join(parts) + " .",
        add_special_tokens=False,
        split_special_tokens=True,
        return_offsets_mapping=True,
        verbose=False,
    )
    piece_starts, piece_ends = np.array(encoded["offset_mapping"]).T
    firsts = np.searchsorted(piece_ends, starts, "right")
    lasts = np.searchsorted(piece_starts, ends) - 1
    return encoded["input_ids"], firsts, lasts.clip(firsts, firsts + _LONGEST_WORD - 1)
