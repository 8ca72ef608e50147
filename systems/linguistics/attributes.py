"""The linguistic attributes of mentions, such as head word, number and gender.

They are read from the dependency tree where there is one, and otherwise guessed from the words. A mention's
level says whether it is a name (NAM), a common noun phrase (NOM) or a pronoun (PRO). None stands for an
unknown value throughout.
"""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import dropwhile
from typing import Literal, NamedTuple

from corefio import Mention, Text
from corefio.document import Level
from corefio.english.levels import head_by_words, levels_of
from corefio.english.pronouns import PRONOUNS, PronounType, pronoun_form, pronoun_type
from corefio.syntax.dependencies import children_of
from harness.scorers.metrics.ace.types import GUM_LABELS
from harness.scorers.remembering import once_per_document
from harness.systems.linguistics.lexicon import DEMONSTRATIVES, DETERMINERS, GENDERS, TITLES, Gender, Number
from harness.systems.view import View

POSSESSOR = "<possessor>"
"""This stands as the determiner of every mention that has a possessor."""

_TYPE_NAMES = {label.lower(): GUM_LABELS[label] for label in ("PER", "ORG")}
_ANIMATE = frozenset(["person", "animal"])
COLLECTIVE_TYPES = frozenset(["organization", "gpe"])
"""These entity types are groups of people, which may be called "we" or "they" as well as "it"."""
_INANIMATE = COLLECTIVE_TYPES | frozenset(
    ["place", "object", "plant", "substance", "time", "event", "abstract", "fac", "loc", "veh", "wea"]
)
_NUMBER_FEATURES: dict[str, Number] = {"Sing": "singular", "Plur": "plural", "Ptan": "plural"}
_NUMBER_TAGS: dict[str, Number] = {"NN": "singular", "NNP": "singular", "NNS": "plural", "NNPS": "plural"}


class Attributes(NamedTuple):
    """What is known of one mention. `head` and `apposed_to` are words, counted through the document."""

    mention: Mention
    head: int
    word: str
    """This is the head word, in lower case."""
    tag: str | None
    """This is the head's part of speech: its XPOS or, failing that, its UPOS."""
    level: Level
    """Only personal and demonstrative pronouns are PRO: "someone" and "you and I" are nominals."""
    entity_type: str | None
    """The type is spelled as `type_name` spells it."""
    sentence: int
    paragraph: int
    speaker: str | None
    number: Number | None = None
    gender: Gender | None = None
    pronoun_type: PronounType | Literal["demonstrative"] | None = None
    person: int | None = None
    """Only a pronoun has a grammatical person."""
    first_name: str | None = None
    last_name: str | None = None
    determiner: str | None = None
    apposed_to: int | None = None
    """This is the word on which the head depends as an apposition."""

    def allows(self, entity_type: str | None) -> bool:
        """Return whether the mention can be of a type, judging by its form if its own type is hidden."""
        if entity_type is None:
            return True
        if self.entity_type is not None:
            return entity_type == self.entity_type
        if self.level != "PRO" or entity_type not in _ANIMATE | _INANIMATE:
            return True
        if self.person != 3:
            return entity_type in _ANIMATE or (self.number != "singular" and entity_type in COLLECTIVE_TYPES)
        if self.gender in ("masculine", "feminine"):
            return entity_type in _ANIMATE
        return self.gender is None or entity_type != "person"


@once_per_document
def attributes_of(view: View) -> list[Attributes]:
    """Return the attributes of each of `view.mentions`, in their order. All callers share the one list."""
    describer = _Describer(view)
    levels = levels_of(view, view.mentions)
    return [describer.describe(mention, level) for mention, level in zip(view.mentions, levels, strict=True)]


def type_name(mention: Mention) -> str | None:
    """Return the mention's entity type in lower case, with PER and ORG spelled person and organization."""
    if not mention.type:
        return None
    name = mention.type.lower()
    return _TYPE_NAMES.get(name, name)


class _Describer:
    """Works out the attributes of the mentions of one text."""

    def __init__(self, text: Text) -> None:
        self.text, self.syntax = text, text.syntax
        self.children = children_of(text.syntax.parents)

    def describe(self, mention: Mention, rough_level: Level) -> Attributes:
        """Return a mention's attributes. `rough_level` is its level as the scorers would judge it."""
        text, head = self.text, self._head(mention)
        sentence = text.sentence_of(head)
        basics = Attributes(
            mention,
            head,
            word=text.words[head].lower(),
            tag=_cell(self.syntax.xpos, head) or _cell(self.syntax.upos, head),
            level="NAM" if rough_level == "NAM" else "NOM",
            entity_type=type_name(mention),
            sentence=sentence,
            paragraph=bisect_right(text.paragraph_starts, head) - 1,
            speaker=_cell(text.speakers, sentence),
            apposed_to=self.syntax.parents[head] if _cell(self.syntax.relations, head) == "appos" else None,
        )
        if self._dependents(basics, "conj"):
            return self._noun(basics)._replace(number="plural")
        return self._pronoun(basics, rough_level) or self._noun(basics)

    def _head(self, mention: Mention) -> int:
        if self.syntax.parents:
            return self.syntax.head_of(mention.start, mention.end)
        return mention.start + head_by_words(self.text.words[mention.start : mention.end + 1])

    def _dependents(self, attributes: Attributes, *relations: str) -> list[int]:
        """Return the head's children inside the mention that bear one of the relations."""
        if not (self.syntax.parents and self.syntax.relations):
            return []
        start, end = attributes.mention.span
        inside = [word for word in self.children[attributes.head] if start <= word <= end]
        return [word for word in inside if self.syntax.relations[word] in relations]

    def _pronoun(self, basics: Attributes, rough_level: Level) -> Attributes | None:
        """Return the attributes completed as a pronoun's, or None if the mention is not one."""
        if basics.word in DEMONSTRATIVES and rough_level == "PRO":
            return basics._replace(
                level="PRO", pronoun_type="demonstrative", person=3, number=DEMONSTRATIVES[basics.word]
            )
        kind = pronoun_type(self.text, Mention(basics.head, basics.head))
        if kind is None and rough_level == "PRO" and basics.word in PRONOUNS:
            kind = "personal"  # the tags disagree
        if kind is None or (rough_level != "PRO" and basics.tag not in ("PRP", "PRP$")):
            return None
        person, number, gender = pronoun_form(self.text, basics.head)
        return basics._replace(level="PRO", pronoun_type=kind, person=person, number=number, gender=gender)

    def _noun(self, basics: Attributes) -> Attributes:
        group = [self.text.words[word].lower().rstrip(".") for word in self._name_group(basics)]
        names = []
        if basics.level == "NAM" and basics.entity_type in ("person", None):
            names = list(dropwhile(lambda word: word in TITLES, group))
        return basics._replace(
            number=self._number(basics),
            gender=self._gender(basics, group),
            first_name=names[0] if names else None,
            last_name=names[-1] if names else None,
            determiner=self._determiner(basics),
        )

    def _name_group(self, attributes: Attributes) -> list[int]:
        """Return the head and, for a name, the proper nouns and titles that go with it."""
        if attributes.level != "NAM":
            return [attributes.head]
        if self.syntax.parents:
            others = self._dependents(attributes, "flat", "flat:name", "compound", "nmod:desc")
        else:
            others = [
                word
                for word in range(attributes.mention.start, attributes.head)
                if not self._is_determiner(word)
            ]
        return sorted([attributes.head, *(word for word in others if self.text.words[word][:1].isupper())])

    def _number(self, attributes: Attributes) -> Number | None:
        for feature in (_cell(self.syntax.features, attributes.head) or "").split("|"):
            if feature.startswith("Number="):
                return _NUMBER_FEATURES.get(feature.removeprefix("Number="))
        return _NUMBER_TAGS.get(attributes.tag or "")

    def _gender(self, attributes: Attributes, group: list[str]) -> Gender | None:
        if attributes.entity_type in _INANIMATE:
            return "neuter"
        # Only a name's first word can be a title: Stephen King and Doris King differ.
        return GENDERS.get(group[0]) if attributes.level != "NAM" or len(group) > 1 else None

    def _determiner(self, attributes: Attributes) -> str | None:
        if self._dependents(attributes, "nmod:poss", "det:poss"):
            return POSSESSOR
        words = self._dependents(attributes, "det")
        if (
            not self.syntax.parents
            and attributes.mention.start < attributes.head
            and self._is_determiner(attributes.mention.start)
        ):
            words = [attributes.mention.start]
        return self.text.words[words[0]].lower() if words else None

    def _is_determiner(self, word: int) -> bool:
        return self.text.words[word].lower() in DETERMINERS


def _cell(column: Sequence[str], index: int) -> str | None:
    """Return a column's value, or None if the column is absent or the value is blank."""
    return column[index] if column and column[index] not in ("", "_") else None
