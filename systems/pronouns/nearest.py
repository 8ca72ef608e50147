"""The floor for pronoun resolvers, which takes the closest mention that agrees."""

from harness.systems.base import Resolution
from harness.systems.pronouns.anaphors import anaphors
from harness.systems.view import View


class Nearest:
    """The closest agreeing mention."""

    def resolve(self, view: View) -> Resolution:
        return Resolution(
            antecedents={
                anaphor.pronoun.mention: candidates[0].mention
                for anaphor in anaphors(view)
                if (candidates := anaphor.agreeing or anaphor.earlier)
            }
        )
