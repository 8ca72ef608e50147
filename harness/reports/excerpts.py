"""Mentions in their text, on one line. The result is plain text, to be escaped by whoever shows it."""

from collections import Counter

from corefio import Mention, Text

CONTEXT_WORDS = 5
LONGEST_MENTION = 12


def quote(text: Text, mention: Mention) -> str:
    if mention.ace:
        return mention.ace.head_text
    if not _has_words(text, mention):
        return f"words {mention.start} to {mention.end}"
    if mention.zero and len(mention.positions) == 1:
        return "∅"
    if mention.end - mention.start < LONGEST_MENTION:
        return text.quote(mention.start, mention.end)
    half = LONGEST_MENTION // 2 - 1
    return (
        f"{text.quote(mention.start, mention.start + half)} … {text.quote(mention.end - half, mention.end)}"
    )


def excerpt(text: Text, *mentions: Mention) -> str:
    """The mentions in square brackets, with the words around their edges."""
    if not all(_has_words(text, mention) for mention in mentions):
        return " … ".join(f"[{quote(text, m)}]" for m in sorted(mentions, key=lambda mention: mention.span))
    zeros = Counter(m.start for m in mentions if m.zero and len(m.positions) == 1)
    spelled = [m for m in mentions if not (m.zero and len(m.positions) == 1)]
    opening, closing = Counter(m.start for m in spelled), Counter(m.end for m in spelled)
    near = range(-CONTEXT_WORDS, CONTEXT_WORDS + 1)
    shown = {edge + step for mention in mentions for edge in mention.span for step in near}
    pieces: list[str] = []
    for word in sorted(word for word in shown if 0 <= word < len(text.words)):
        if pieces and word - 1 not in shown:
            pieces.append("…")
        pieces.append("[" * opening[word] + text.words[word] + "]" * closing[word] + " [∅]" * zeros[word])
    return " ".join(pieces)


def _has_words(text: Text, mention: Mention) -> bool:
    return not mention.ace and mention.end < len(text.words) and bool(text.words[mention.start])
