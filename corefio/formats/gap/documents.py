"""The documents that GAP's key and its answers are read into. Scoring needs them without the readers."""

from dataclasses import dataclass

from corefio.document import Document, Span


@dataclass(frozen=True, kw_only=True)
class GapAnswers(Document):
    """A document that says which of GAP's two names its pronoun refers to."""

    answers: tuple[bool | None, ...] = (None, None)
    """These say whether the pronoun refers to A, and to B. None is a missing or unreadable answer."""


@dataclass(frozen=True, kw_only=True)
class GapExample(GapAnswers):
    """A whole row of GAP's key: the answers, the text, and the words of the pronoun and of the names."""

    pronoun: Span
    names: tuple[Span, ...]
    gender: str
