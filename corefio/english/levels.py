"""Whether a mention is a name, a nominal or a pronoun, as the ACE-style value needs to know."""

from collections.abc import Iterable

from corefio.document import Level, Mention, Text
from corefio.english.pronouns import PRONOUNS

_OTHER_PRONOUNS = "this that these those who whom whose which one here there"
_PRONOUN_WORDS = frozenset([*PRONOUNS, *_OTHER_PRONOUNS.split()])
_MODIFIER_STARTS = frozenset([",", "of", "in", "with", "who", "whom", "whose", "which", "that"])
_BY_TAG: dict[str, Level] = {"PROPN": "NAM", "PRON": "PRO", "DET": "PRO"}


def levels_of(text: Text, mentions: Iterable[Mention]) -> list[Level]:
    """By the corpus's label, else the head's part of speech, else the words."""
    if not (text.syntax.upos and text.syntax.parents):
        return [
            mention.level or _by_words(text.words[mention.start : mention.end + 1]) for mention in mentions
        ]
    tags, head_of = tuple(text.syntax.upos), text.syntax.head_of
    return [
        mention.level
        or ("PRO" if mention.zero else _BY_TAG.get(tags[head_of(mention.start, mention.end)], "NOM"))
        for mention in mentions
    ]


def _by_words(words: tuple[str, ...]) -> Level:
    if not words or not words[0]:
        return "NAM"
    if len(words) == 1 and words[0].lower() in _PRONOUN_WORDS:
        return "PRO"
    return "NAM" if words[head_by_words(words)][:1].isupper() else "NOM"


def head_by_words(words: tuple[str, ...]) -> int:
    """The place of the last word before the first trailing modifier."""
    for place in range(1, len(words)):
        if words[place] in _MODIFIER_STARTS:
            return place - 1
    return len(words) - 1
