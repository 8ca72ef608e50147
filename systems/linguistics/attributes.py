"""The linguistic attributes of a view's mentions. None stands for unknown throughout."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import dropwhile
from typing import Literal, NamedTuple

from corefio import Mention, Text
from corefio.document import Level
from corefio.english.levels import head_by_words, levels_of
from corefio.english.pronouns import PRONOUNS, PronounType, pronoun_form, pronoun_type
from harness.systems.linguistics.lexicon import DEMONSTRATIVES, DETERMINERS, GENDERS, TITLES, Gender, Number
from harness.systems.view import View

POSSESSOR = "<possessor>"
"""The determiner of every mention that has a possessor."""

_TYPE_NAMES = {"per": "person", "org": "organization"}
_ANIMATE = frozenset(["person", "animal"])
_COLLECTIVE = frozenset(["organization", "gpe"])
_INANIMATE = _COLLECTIVE | frozenset(
    ["place", "object", "plant", "substance", "time", "event", "abstract", "fac", "loc", "veh", "wea"]
)
_NUMBER_FEATURES: dict[str, Number] = {"Sing": "singular", "Plur": "plural", "Ptan": "plural"}
_NUMBER_TAGS: dict[str, Number] = {"NN": "singular", "NNP": "singular", "NNS": "plural", "NNPS": "plural"}


class Attributes(NamedTuple):
    mention: Mention
    head: int
    word: str
    """The head word, in lower case."""
    tag: str | None
    """The head's part of speech: XPOS, else UPOS."""
    level: Level
    """Only personal and demonstrative pronouns are PRO: "someone" and "you and I" are nominals."""
    entity_type: str | None
    """As `type_name` spells it."""
    sentence: int
    paragraph: int
    speaker: str | None
    number: Number | None = None
    gender: Gender | None = None
    pronoun_type: PronounType | Literal["demonstrative"] | None = None
    person: int | None = None
    """Of a pronoun."""
    first_name: str | None = None
    last_name: str | None = None
    determiner: str | None = None
    apposed_to: int | None = None
    """The word on which the head depends as an apposition."""

    def allows(self, entity_type: str | None) -> bool:
        """Whether the mention can be of a type: by its own type or, where that is hidden, by its form."""
        if entity_type is None:
            return True
        if self.entity_type is not None:
            return entity_type == self.entity_type
        if self.level != "PRO" or entity_type not in _ANIMATE | _INANIMATE:
            return True
        if self.person != 3:
            return entity_type in _ANIMATE or (self.number != "singular" and entity_type in _COLLECTIVE)
        if self.gender in ("masculine", "feminine"):
            return entity_type in _ANIMATE
        return self.gender is None or entity_type != "person"


def attributes_of(view: View) -> list[Attributes]:
    """One item for each of `view.mentions`, in their order. Where syntax is missing, the words decide."""
    describer = _Describer(view)
    levels = levels_of(view, view.mentions)
    return [describer.describe(mention, level) for mention, level in zip(view.mentions, levels, strict=True)]


def type_name(mention: Mention) -> str | None:
    """In lower case, with PER and ORG spelled person and organization."""
    return _TYPE_NAMES.get(name := mention.type.lower(), name) if mention.type else None


class _Describer:
    def __init__(self, text: Text) -> None:
        self.text, self.syntax = text, text.syntax
        self.children: dict[int, list[tuple[str, int]]] = defaultdict(list)
        for word, (parent, relation) in enumerate(
            zip(text.syntax.parents, text.syntax.relations, strict=False)
        ):
            self.children[parent].append((relation, word))

    def describe(self, mention: Mention, rough_level: Level) -> Attributes:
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

    def _dependents(self, of: Attributes, *relations: str) -> list[int]:
        """The head's children inside the mention that bear one of the relations."""
        start, end = of.mention.span
        return [word for name, word in self.children[of.head] if name in relations and start <= word <= end]

    def _pronoun(self, basics: Attributes, rough_level: Level) -> Attributes | None:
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
            names = list(dropwhile(TITLES.__contains__, group))
        return basics._replace(
            number=self._number(basics),
            gender=self._gender(basics, group),
            first_name=names[0] if names else None,
            last_name=names[-1] if names else None,
            determiner=self._determiner(basics),
        )

    def _name_group(self, of: Attributes) -> list[int]:
        """The head and, for a name, the proper nouns and titles that go with it."""
        if of.level != "NAM":
            return [of.head]
        if self.syntax.parents:
            others = self._dependents(of, "flat", "flat:name", "compound", "nmod:desc")
        else:
            others = [word for word in range(of.mention.start, of.head) if not self._is_determiner(word)]
        return sorted([of.head, *(word for word in others if self.text.words[word][:1].isupper())])

    def _number(self, of: Attributes) -> Number | None:
        for feature in (_cell(self.syntax.features, of.head) or "").split("|"):
            if feature.startswith("Number="):
                return _NUMBER_FEATURES.get(feature.removeprefix("Number="))
        return _NUMBER_TAGS.get(of.tag or "")

    def _gender(self, of: Attributes, group: list[str]) -> Gender | None:
        if of.entity_type in _INANIMATE:
            return "neuter"
        # Only a name's first word can be a title: Stephen King and Doris King differ.
        return GENDERS.get(group[0]) if of.level != "NAM" or len(group) > 1 else None

    def _determiner(self, of: Attributes) -> str | None:
        if self._dependents(of, "nmod:poss", "det:poss"):
            return POSSESSOR
        words = self._dependents(of, "det")
        if not self.syntax.parents and of.mention.start < of.head and self._is_determiner(of.mention.start):
            words = [of.mention.start]
        return self.text.words[words[0]].lower() if words else None

    def _is_determiner(self, word: int) -> bool:
        return self.text.words[word].lower() in DETERMINERS


def _cell(column: Sequence[str], index: int) -> str | None:
    return column[index] if column and column[index] not in ("", "_") else None
