"""Mentions quoted on one line, alone or among the words around them.

A zero, which is a mention with no word such as a dropped subject, is written ∅. The results are plain text,
which whoever shows them must escape.
"""

from corefio import Mention, Text

CONTEXT_WORDS = 5
LONGEST_MENTION = 12
SENTENCE_WORDS = 50
"""The most words of a sentence shown on each side of a mention, since a file may mark no sentences."""


def is_bare_zero(mention: Mention) -> bool:
    """Return whether the mention is one empty node, with no word to show."""
    return bool(mention.zero) and len(mention.positions) == 1


def position(mention: Mention) -> str:
    """Return where the mention stands, for when its words are unknown or must not be shown."""
    if mention.ace:
        return f"characters {mention.start} to {mention.end}"
    return f"words {mention.start} to {mention.end}"


def quote(text: Text, mention: Mention) -> str:
    """Return the mention's words, without the middle of a long one. An ACE mention is quoted by its head."""
    if mention.ace:
        return mention.ace.head_text
    if not _has_words(text, mention):
        return position(mention)
    if is_bare_zero(mention):
        return "∅"
    if mention.end - mention.start < LONGEST_MENTION:
        return text.quote(mention.start, mention.end)
    half = LONGEST_MENTION // 2 - 1
    beginning = text.quote(mention.start, mention.start + half)
    ending = text.quote(mention.end - half, mention.end)
    return f"{beginning} … {ending}"


def excerpt(text: Text, *mentions: Mention) -> str:
    """Return the mentions in square brackets, with the words near their edges and … for those between."""
    if not all(_has_words(text, mention) for mention in mentions):
        in_order = sorted(mentions, key=lambda mention: mention.span)
        return " … ".join(f"[{quote(text, mention)}]" for mention in in_order)

    shown: dict[int, str] = {}
    for edge in sorted(edge for mention in mentions for edge in mention.span):
        first = max(edge - CONTEXT_WORDS, 0)
        is_after_gap = bool(shown) and first not in shown and first - 1 not in shown
        if is_after_gap:
            shown[first - 1] = "…"
        shown.update(enumerate(text.words[first : edge + CONTEXT_WORDS + 1], first))
    for mention in sorted(mentions, key=is_bare_zero):
        if is_bare_zero(mention):
            shown[mention.start] += " [∅]"
        else:
            shown[mention.start] = "[" + shown[mention.start]
            shown[mention.end] += "]"
    return " ".join(shown.values())


def sentence_around(text: Text, mention: Mention) -> str:
    """Return the words of the sentence in which the mention starts, or "" if they are not known."""
    if not _has_words(text, mention):
        return ""
    sentence = text.sentences[text.sentence_of(mention.start)]
    first = max(sentence.start, mention.start - SENTENCE_WORDS)
    last = min(sentence.stop - 1, mention.start + SENTENCE_WORDS)
    return "… " * (first > sentence.start) + text.quote(first, last) + " …" * (last < sentence.stop - 1)


def _has_words(text: Text, mention: Mention) -> bool:
    return not mention.ace and mention.end < len(text.words) and bool(text.words[mention.start])
