"""English personal, possessive and reflexive pronouns."""

from typing import Literal, NamedTuple

from corefio.document import Mention, Syntax, Text
from corefio.syntax.treebank.tags import UNIVERSAL

PronounType = Literal["personal", "possessive", "reflexive"]


class PronounForm(NamedTuple):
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
    """The type of a one-word mention that is tagged PRP or PRP$, or would be in Penn's tags. Else None."""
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
    """By the spelling, and by Universal Dependencies where the text has them: "US" is no pronoun."""
    universal = syntax.upos[place] if syntax.upos else "_"
    spelling = _full_spelling(word) if universal == "PRON" else word
    if spelling not in PRONOUNS or universal not in ("PRON", "DET", "_"):
        return ""
    marks = " ".join(column[place] for column in (syntax.features, syntax.relations) if column)
    return "PRP$" if spelling in _POSSESSIVES or (spelling == "her" and "poss" in marks.lower()) else "PRP"


def _full_spelling(word: str) -> str:
    spelling = word.lower().replace("’", "'")
    return _CLIPPED.get(spelling, spelling)


def pronoun_form(text: Text, word: int) -> PronounForm:
    """Person, number and gender of a word known to be a pronoun: by its spelling, else its features."""
    if form := PRONOUNS.get(_full_spelling(text.words[word])):
        return form
    items = text.syntax.features[word].split("|") if text.syntax.features else []
    features = {name: value for name, _, value in (item.partition("=") for item in items)}
    person = {"1": 1, "2": 2}.get(features.get("Person", ""), 3)
    return PronounForm(
        person, _NUMBERS.get(features.get("Number", "")), _GENDERS.get(features.get("Gender", ""))
    )
