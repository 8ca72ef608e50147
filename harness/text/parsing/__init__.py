"""Syntax from spaCy, converted to Universal Dependencies, for raw text and for corpora that have none."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from corefio import Text
from corefio.document import Span
from harness.text.parsing import pipeline
from harness.text.parsing.cache import cached_parses
from harness.text.parsing.universal import universal

T = TypeVar("T", bound=Text)

# Python's `open` leaves it in the text. Inside a word it is no mark, but an invisible joiner.
_BYTE_ORDER_MARK = re.compile(r"(?<!\w)\ufeff|\ufeff(?!\w)")
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")
_LINE_AFTER_SENTENCE = re.compile(r"""[.!?]["'”’)\]]{0,3}[^\S\n]*+\n""")


def parsed(texts: Sequence[T]) -> list[T]:
    """Return the texts or documents with spaCy's syntax in place of their own. Parses are cached."""
    return list(map(_with_parse, texts, cached_parses(texts)))


def parse_text(content: str) -> tuple[Text, list[Span]]:
    """Return a raw text with its words, sentences and syntax, and the characters of each word."""
    content = _BYTE_ORDER_MARK.sub(" ", content)
    offsets = pipeline.word_offsets(content)
    # Without blank lines, a text has a paragraph a line.
    paragraph_end = _BLANK_LINE if _BLANK_LINE.search(content.strip()) else _LINE_AFTER_SENTENCE
    first_words = {bisect_left(offsets, (found.end(), 0)) for found in paragraph_end.finditer(content)}
    first_words.discard(len(offsets))  # no paragraph starts after the last word
    paragraphs = tuple(sorted({0} | first_words))
    word_starts = {start for start, _ in offsets}
    text = Text(
        id="",
        words=tuple(content[start:end] for start, end in offsets),
        sentence_starts=paragraphs,
        paragraph_starts=paragraphs,
        space_after=tuple(end not in word_starts for _, end in offsets),
    )
    (parse,) = pipeline.parse([text], find_sentences=True)
    return _with_parse(text, parse), offsets


def _with_parse(text: T, parse: pipeline.Parse) -> T:
    """Return the text with the parse's sentences and syntax."""
    starts = tuple(parse.sentence_starts) or (0,)
    # Where the parser split a sentence, each part keeps its speaker.
    originals = [text.sentence_of(start) for start in starts]
    return replace(
        text,
        sentence_starts=starts,
        speakers=tuple(text.speakers[original] for original in originals) if text.speakers else (),
        addressees=tuple(text.addressees[original] for original in originals) if text.addressees else (),
        syntax=universal(text.words, parse),
    )
