"""`changed_links`: the link errors that only one of two responses makes.

An error is known by its anaphor, and by whether the link is missed or wrong. So an anaphor that both
responses link wrongly has not changed, even if they chose different antecedents. It follows that the broken
links less the fixed ones are the change in the number of errors.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from corefio import Document, Mention
from harness.scorers.analysis.analysis import ResponsesById, batch_of
from harness.scorers.analysis.links import Link, Links, anaphors_of, links_of
from harness.scorers.analysis.partners import matches_of, matches_with_singletons
from harness.scorers.analysis.rates import RateChanges, changes_between
from harness.scorers.analysis.standouts import Shift, largest_shifts
from harness.scorers.arrays import Bools, Numbers
from harness.scorers.matching.batch import Batch
from harness.scorers.metrics.pronouns import judgements
from harness.scorers.protocol import ScoringProtocol

_Place = tuple[int, int, int, tuple[float, ...] | None]
"""A mention's document, start, end and nodes."""


class AnaphorAnswer(Struct, frozen=True, gc=False):
    """What one response made of an anaphor."""

    mention: Mention | None = None
    """The response's own span for the anaphor, or None if it has no such mention."""
    antecedent: Mention | None = None
    """The closest earlier mention that the response joins it to, if there is one."""


class ChangedLink(NamedTuple):
    """An error that only one of two responses makes, with what each of them did at its anaphor."""

    link: Link
    old: AnaphorAnswer
    new: AnaphorAnswer


class Diff(Struct, frozen=True):
    """What changed between two responses to one key, as `harness.diff` returns it.

    Example:
        >>> import harness
        >>> key = [[(0, 0), (2, 2), (4, 4)]]
        >>> changes = harness.diff(key, old=key, new=[[(0, 0), (2, 2)]])
        >>> changes
        Diff(fixed: 0, broken: 1)
        >>> [(link.error, link.anaphor.span, old.antecedent.span) for link, old, new in changes.broken]
        [('missed', (4, 4), (2, 2))]
        >>> changes.rates.overall["missed"].value
        50.0
    """

    fixed: list[ChangedLink]
    """The errors that only the old response makes, in text order."""
    broken: list[ChangedLink]
    """The errors that only the new response makes, in text order."""
    rates: RateChanges
    """The change in the shares of links that are missed and wrong, `overall` and `by` each grouping."""
    shifts: list[Shift]
    """The slices of links that changed most, strongest first."""

    def __repr__(self) -> str:
        """Give only the totals, since a corpus has thousands of links."""
        return f"Diff(fixed: {len(self.fixed)}, broken: {len(self.broken)})"


def changed_links(
    key: Iterable[Document],
    old: ResponsesById,
    new: ResponsesById,
    protocol: ScoringProtocol,
    pronouns_only: bool = False,
    by_dataset: bool = False,
) -> Diff:
    """Return the links that were fixed and broken between two responses, and the change in each rate."""
    key = list(key)
    batches = batch_of(key, old, protocol), batch_of(key, new, protocol)
    before, after = (links_of(batch, pronouns_only, by_dataset) for batch in batches)
    old_answers, new_answers = (
        defaultdict(AnaphorAnswer, _pronoun_answers(batch) if pronouns_only else _answers(batch))
        for batch in batches
    )
    fixed, broken = _errors_only_in(before, after), _errors_only_in(after, before)
    return Diff(
        fixed=[
            ChangedLink(link, _answer_at_fault(link, old_answers[place]), new_answers[place])
            for link, place in _placed_errors(before, fixed)
        ],
        broken=[
            ChangedLink(link, old_answers[place], _answer_at_fault(link, new_answers[place]))
            for link, place in _placed_errors(after, broken)
        ],
        rates=changes_between(before, after),
        shifts=largest_shifts(before, after, fixed, broken),
    )


def _placed_errors(links: Links, chosen: Bools) -> Iterable[tuple[Link, _Place]]:
    places = _places(links.rows.document[chosen], links.rows.counterpart[chosen])
    return zip(links.errors(chosen), places, strict=True)


def _answer_at_fault(link: Link, answer: AnaphorAnswer) -> AnaphorAnswer:
    """Return what the response with this error did. Of a repeated mention, that is the wrong copy."""
    return AnaphorAnswer(link.anaphor, link.antecedent) if link.error == "wrong" else answer


def _places(documents: Numbers, mentions: Numbers) -> list[_Place]:
    return [
        (document, mention.start, mention.end, mention.nodes)
        for document, mention in zip(documents.tolist(), mentions.tolist(), strict=True)
    ]


def _errors_only_in(links: Links, other: Links) -> Bools:
    """Return which links are errors that `other` lacks. An error at a repeated mention cancels only one."""
    unmatched = Counter(_error_identities(other))
    changed = np.zeros(len(links.rows.failed), bool)
    for row, identity in zip(np.flatnonzero(links.rows.failed), _error_identities(links), strict=True):
        if unmatched[identity]:
            unmatched[identity] -= 1
        else:
            changed[row] = True
    return changed


def _error_identities(links: Links) -> Iterable[tuple[bool, _Place]]:
    rows = links.rows.select(links.rows.failed)
    return zip(rows.in_key.tolist(), _places(rows.document, rows.counterpart), strict=True)


def _answers(batch: Batch) -> dict[_Place, AnaphorAnswer]:
    """Return what a response made of each mention, under its own span and under the key's for it."""
    alignments = [batch.once(matches_of)]
    if batch.protocol.singletons == "drop":  # the protocol's own matches come last, and so prevail
        alignments.insert(0, batch.once(matches_with_singletons))
    answers: dict[_Place, AnaphorAnswer] = {}
    for key, response, pairs in alignments:
        antecedents = np.full(len(response), None)
        anaphor_rows, antecedent_rows = anaphors_of(response)
        antecedents[anaphor_rows] = response.mentions[antecedent_rows]
        given = list(map(AnaphorAnswer, response.mentions.tolist(), antecedents.tolist()))
        answers.update(zip(_places(response.document, response.mentions), given, strict=True))
        inexact = pairs.select(key.span[pairs.key] != response.span[pairs.response])
        in_key = _places(key.document[inexact.key], key.mentions[inexact.key])
        answers.update(zip(in_key, (given[row] for row in inexact.response.tolist()), strict=True))
    return answers


def _pronoun_answers(batch: Batch) -> dict[_Place, AnaphorAnswer]:
    """Return the antecedent that a response gives to each of the key's pronouns."""
    return {
        (place, pronoun.start, pronoun.end, pronoun.nodes): AnaphorAnswer(pronoun, answer)
        for place, (key, response) in enumerate(zip(batch.keys, batch.responses, strict=True))
        for pronoun, _, answer, _ in judgements(key, response.entities)
    }
