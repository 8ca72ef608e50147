"""The ways of grouping links and mentions, such as by the kind of the anaphor or the length of its chain.

Every grouping puts each link in exactly one group, so the rows of any table add up to the same totals.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from corefio import Document, Mention
from corefio.english.levels import levels_of
from corefio.english.pronouns import PronounType, pronoun_type
from harness.scorers.arrays import Bools, Ints, Numbers

Grouping = Literal[
    "kind",
    "pronoun_type",
    "pair",
    "distance",
    "chain_length",
    "document_length",
    "genre",
    "dataset",
    "document",
]

KINDS = ("pronoun", "nominal", "name")
PRONOUN_TYPES = ("personal", "possessive", "reflexive", "zero", "other pronoun", "not a pronoun")
PAIRS = tuple(f"{anaphor} to {antecedent}" for anaphor in KINDS for antecedent in KINDS)
"""The anaphor's kind with the antecedent's."""
UNKNOWN = "unknown"

# Each band has the greatest value that it takes.
DISTANCES = {
    "same sentence": 0,
    "1 sentence": 1,
    "2 sentences": 2,
    "3 to 5": 5,
    "6 to 10": 10,
    "over 10": np.inf,
}
CHAIN_LENGTHS = {"2": 2, "3 to 5": 5, "6 to 10": 10, "over 10": np.inf}
DOCUMENT_LENGTHS = {
    "up to 500": 500,
    "501 to 1,000": 1000,
    "1,001 to 2,000": 2000,
    "2,001 to 5,000": 5000,
    "over 5,000": np.inf,
}
MENTION_LENGTHS = {"1": 1, "2": 2, "3 to 5": 5, "6 to 10": 10, "over 10": np.inf}

_FORMS = ("personal", "possessive", "reflexive", "zero", "PRO", "NOM", "NAM")
"""A mention's form is "zero" if an empty node heads it, or else its pronoun type, or else its level."""
_KIND_OF_FORM = np.array([0, 0, 0, 0, 0, 1, 2])
_PRONOUN_TYPE_OF_FORM = np.array([0, 1, 2, 3, 4, 5, 5])


class Groups(NamedTuple):
    """The group of each of some links or mentions."""

    names: tuple[str, ...]
    numbers: Ints
    """The place in `names` of each item's group."""
    limits: tuple[float, ...] = ()
    """The greatest value in each group, if the groups are bands of a quantity such as distance."""

    def select(self, rows: Bools | Ints) -> "Groups":
        """Return the groups of these items."""
        return self._replace(numbers=self.numbers[rows])

    def choices(self) -> dict[str, range]:
        """Return each group's place by its name, and the places of runs of bands, such as "up to 5"."""
        choices = {name: range(place, place + 1) for place, name in enumerate(self.names)}
        for place, limit in enumerate(self.limits[:-1]):
            if place > 0:
                choices[f"up to {limit:,}"] = range(place + 1)
            choices[f"over {limit:,}"] = range(place + 1, len(self.limits))
        return choices

    def having(self, name: str) -> Bools:
        """Return which items are in one of the `choices`."""
        places = self.choices()[name]
        return np.asarray((places.start <= self.numbers) & (self.numbers < places.stop))


def forms_of(texts: Sequence[Document], documents: Ints, mentions: Sequence[Mention]) -> Ints:
    """Return the form of each mention, for `kinds` and `pronoun_types`. `documents` must be sorted."""
    numbers = {form: number for number, form in enumerate(_FORMS)}
    bounds = np.searchsorted(documents, np.arange(len(texts) + 1)).tolist()
    forms = []
    for text, start, stop in zip(texts, bounds, bounds[1:], strict=False):
        in_text = mentions[start:stop]
        for mention, level in zip(in_text, levels_of(text, in_text), strict=True):
            form = "zero" if mention.zero else pronoun_type_in_any_language(text, mention) or level
            forms.append(numbers[form])
    return np.array(forms, np.int64)


def pronoun_type_in_any_language(text: Document, mention: Mention) -> PronounType | None:
    """Return the type of an English pronoun, or of a word whose Universal Dependencies features give one."""
    if mention.start != mention.end or mention.nodes:
        return None
    english = pronoun_type(text, mention)
    if english or mention.start >= len(text.syntax.features):
        return english
    features = text.syntax.features[mention.start].split("|")
    if "PronType=Prs" not in features:
        return None
    if "Poss=Yes" in features:
        return "possessive"
    return "reflexive" if "Reflex=Yes" in features else "personal"


def kinds(forms: Ints) -> Groups:
    """Group mentions into pronouns, nominals and names."""
    return Groups(KINDS, _KIND_OF_FORM[forms])


def pronoun_types(forms: Ints) -> Groups:
    """Group mentions by their type of pronoun. "other pronoun" takes such as "this" and "who"."""
    return Groups(PRONOUN_TYPES, _PRONOUN_TYPE_OF_FORM[forms])


def pairs(anaphor_forms: Ints, antecedent_forms: Ints) -> Groups:
    """Group links by the kinds of their two mentions."""
    return Groups(PAIRS, len(KINDS) * _KIND_OF_FORM[anaphor_forms] + _KIND_OF_FORM[antecedent_forms])


def banded(values: Numbers, bands: Mapping[str, float], *, has_unknown: bool = False) -> Groups:
    """Group values into bands. With `has_unknown` there is one more group, for the values that are NaN."""
    names = (*bands, UNKNOWN) if has_unknown else tuple(bands)
    limits = tuple(bands.values())
    return Groups(names, np.searchsorted(limits, values), limits)  # NaN sorts after infinity


def named(values: Iterable[str | None]) -> Groups:
    """Group items by a name that each has, or lacks."""
    names, numbers = np.unique([value or UNKNOWN for value in values], return_inverse=True)
    return Groups(tuple(names.tolist()), numbers)
