"""A mention's level, which says whether it is a name (NAM), a nominal (NOM) or a pronoun (PRO).

The ACE value weighs mentions by their level, and most corpora do not annotate it.
"""

from collections.abc import Iterable

from corefio.document import Level, Mention, Text
from corefio.english.pronouns import PRONOUNS

_OTHER_PRONOUNS = "this that these those who whom whose which one here there"
_PRONOUN_WORDS = frozenset([*PRONOUNS, *_OTHER_PRONOUNS.split()])
_MODIFIER_STARTS = frozenset([",", "of", "in", "with", "who", "whom", "whose", "which", "that"])
_BY_TAG: dict[str, Level] = {"PROPN": "NAM", "PRON": "PRO", "DET": "PRO"}


def levels_of(text: Text, mentions: Iterable[Mention]) -> list[Level]:
    """Return each mention's level, from the corpus's label, else its head's tag, else its words."""
    tags = tuple(text.syntax.upos)
    is_parsed = bool(tags and text.syntax.parents)
    levels: list[Level] = []
    for mention in mentions:
        if mention.level:
            levels.append(mention.level)
        elif not is_parsed:
            levels.append(_by_words(text.words[mention.start : mention.end + 1]))
        elif mention.zero:
            levels.append("PRO")
        else:
            head = text.syntax.head_of(mention.start, mention.end)
            levels.append(_BY_TAG.get(tags[head], "NOM"))
    return levels


def _by_words(words: tuple[str, ...]) -> Level:
    """Guess the level of a mention that has no tags. With no words at all, it counts as a name."""
    if not words or not words[0]:
        return "NAM"
    if len(words) == 1 and words[0].lower() in _PRONOUN_WORDS:
        return "PRO"
    head = words[head_by_words(words)]
    return "NAM" if head[:1].isupper() else "NOM"


def head_by_words(words: tuple[str, ...]) -> int:
    """Guess the place of a phrase's head, as that of the last word before any trailing modifier."""
    for place in range(1, len(words)):
        if words[place] in _MODIFIER_STARTS:
            return place - 1
    return len(words) - 1
