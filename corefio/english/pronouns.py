"""Recognising English personal, possessive and reflexive pronouns, and their person, number and gender.

In the Penn Treebank's tags, PRP is a personal or reflexive pronoun, and PRP$ is a possessive such as "my".
"""

from typing import Literal, NamedTuple

from corefio.document import Mention, Syntax, Text
from corefio.syntax.treebank.tags import UNIVERSAL

PronounType = Literal["personal", "possessive", "reflexive"]


class PronounForm(NamedTuple):
    """What a pronoun says of its referent. A number or gender that it leaves open is None."""

    person: int
    number: Literal["singular", "plural"] | None
    gender: Literal["masculine", "feminine", "neuter"] | None


PRONOUNS = {
    word: form
    for words, form in {
        "i me my mine myself": PronounForm(1, "singular", None),
        "we us our ours ourselves ourself": PronounForm(1, "plural", None),
        "you your yours ye": PronounForm(2, None, None),
        "yourself thou thee thy thine thyself": PronounForm(2, "singular", None),
        "yourselves": PronounForm(2, "plural", None),
        "he him his himself": PronounForm(3, "singular", "masculine"),
        "she her hers herself": PronounForm(3, "singular", "feminine"),
        "it its itself": PronounForm(3, "singular", "neuter"),
        "they them their theirs themselves themself": PronounForm(3, "plural", None),
    }.items()
    for word in words.split()
}
# These spellings are pronouns only where the tags say so.
_CLIPPED = {"'s": "us", "s": "us", "'em": "them", "em": "them", "ya": "you", "u": "you", "ur": "your"}
_POSSESSIVES = frozenset(["my", "our", "your", "thy", "his", "its", "their"])
_NUMBERS: dict[str, Literal["singular", "plural"]] = {"Sing": "singular", "Plur": "plural"}
_GENDERS: dict[str, Literal["masculine", "feminine", "neuter"]] = {
    "Masc": "masculine",
    "Fem": "feminine",
    "Neut": "neuter",
}


def pronoun_type(text: Text, mention: Mention) -> PronounType | None:
    """Return the type of pronoun that the mention is, or None if it is not one.

    A pronoun is a mention of one word that is tagged PRP or PRP$, or would be if the text had Penn's tags.
    """
    if mention.start != mention.end or mention.nodes or mention.start >= len(text.words):
        return None
    word = text.words[mention.start].lower()
    tag = text.syntax.xpos[mention.start] if text.syntax.xpos else ""
    if tag not in UNIVERSAL:
        tag = _guessed_tag(text.syntax, mention.start, word)
    if tag not in ("PRP", "PRP$"):
        return None
    if word.endswith(("self", "selves")):
        return "reflexive"
    return "possessive" if tag == "PRP$" else "personal"


def _guessed_tag(syntax: Syntax, place: int, word: str) -> str:
    """Return PRP, PRP$ or nothing, by the spelling and any universal tag, which shows "US" to be a name."""
    universal = syntax.upos[place] if syntax.upos else "_"
    spelling = _full_spelling(word) if universal == "PRON" else word
    if spelling not in PRONOUNS or universal not in ("PRON", "DET", "_"):
        return ""
    if spelling == "her":  # Only the annotation tells "her book" from "saw her".
        annotation = " ".join(column[place] for column in (syntax.features, syntax.relations) if column)
        return "PRP$" if "poss" in annotation.lower() else "PRP"
    return "PRP$" if spelling in _POSSESSIVES else "PRP"


def _full_spelling(word: str) -> str:
    spelling = word.lower().replace("’", "'")
    return _CLIPPED.get(spelling, spelling)


def pronoun_form(text: Text, word: int) -> PronounForm:
    """Return the person, number and gender of a pronoun, from its spelling or else from its features."""
    if form := PRONOUNS.get(_full_spelling(text.words[word])):
        return form
    items = text.syntax.features[word].split("|") if text.syntax.features else []
    features = {}
    for item in items:
        name, _, value = item.partition("=")
        features[name] = value
    person = {"1": 1, "2": 2}.get(features.get("Person", ""), 3)
    return PronounForm(
        person, _NUMBERS.get(features.get("Number", "")), _GENDERS.get(features.get("Gender", ""))
    )
