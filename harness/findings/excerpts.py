"""Mentions quoted on one line, alone or among the words around them.

A zero, which is a mention with no word such as a dropped subject, is written ∅. The results are plain text,
which whoever shows them must escape.
"""

from collections import Counter

from corefio import Mention, Text

CONTEXT_WORDS = 5
LONGEST_MENTION = 12


def is_bare_zero(mention: Mention) -> bool:
    """Return whether the mention is one empty node, with no word to show."""
    return bool(mention.zero) and len(mention.positions) == 1


def quote(text: Text, mention: Mention) -> str:
    """Return the mention's words, without the middle of a long one. An ACE mention is quoted by its head."""
    if mention.ace:
        return mention.ace.head_text
    if not _has_words(text, mention):
        return f"words {mention.start} to {mention.end}"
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

    zeros = Counter(mention.start for mention in mentions if is_bare_zero(mention))
    opening = Counter(mention.start for mention in mentions if not is_bare_zero(mention))
    closing = Counter(mention.end for mention in mentions if not is_bare_zero(mention))
    shown: set[int] = set()
    for mention in mentions:
        for edge in mention.span:
            shown.update(range(max(edge - CONTEXT_WORDS, 0), min(edge + CONTEXT_WORDS + 1, len(text.words))))

    pieces: list[str] = []
    for word in sorted(shown):
        if pieces and word - 1 not in shown:
            pieces.append("…")
        pieces.append("[" * opening[word] + text.words[word] + "]" * closing[word] + " [∅]" * zeros[word])
    return " ".join(pieces)


def _has_words(text: Text, mention: Mention) -> bool:
    return not mention.ace and mention.end < len(text.words) and bool(text.words[mention.start])
