"""The floors: systems so simple that any real resolver has to beat them."""

from collections import defaultdict

from corefio import Mention
from harness.systems.base import MentionGroups, Resolution
from harness.systems.linguistics.attributes import attributes_of
from harness.systems.pronouns.anaphors import anaphors
from harness.systems.view import View


class Singletons:
    """A system that links nothing."""

    def resolve(self, view: View) -> MentionGroups:
        """Return an entity for each mention."""
        return [[mention] for mention in view.mentions]


class HeadMatch:
    """A system that links the mentions that have the same head word, whatever its letter case."""

    def resolve(self, view: View) -> MentionGroups:
        """Return an entity for each distinct head word."""
        by_head: dict[str, list[Mention]] = defaultdict(list)
        for attributes in attributes_of(view):
            by_head[attributes.word].append(attributes.mention)
        return list(by_head.values())


class Nearest:
    """A pronoun resolver that takes the closest earlier mention that agrees with the pronoun."""

    def resolve(self, view: View) -> Resolution:
        """Return an antecedent for each pronoun that has an agreeing mention before it."""
        antecedents = {}
        for anaphor in anaphors(view):
            candidates = anaphor.agreeing or anaphor.earlier
            if candidates:
                antecedents[anaphor.pronoun.mention] = candidates[0].mention
        return Resolution(antecedents=antecedents)
