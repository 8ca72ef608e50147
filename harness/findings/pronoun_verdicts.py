"""What the key makes of a resolver's answer for each pronoun, by the rules of the pronoun scores."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from corefio import Document, Entity, Mention
from corefio.links import close_links
from harness.findings.error_cases import place_of
from harness.findings.excerpts import quote
from harness.scorers.metrics.pronouns import judgements
from harness.scorers.protocol import ScoringProtocol
from harness.systems.view import text_order

PronounOutcome = Literal["right", "wrong", "unscored"]


class PronounVerdict(NamedTuple):
    """The outcome for one pronoun, and a sentence that gives the grounds."""

    outcome: PronounOutcome
    grounds: str
    correction: Mention | None = None
    """The key's antecedent, if it has one and the answer is wrong."""


def pronoun_verdicts(
    key: Document, answers: Iterable[Entity], seen: Iterable[int], protocol: ScoringProtocol
) -> dict[int, PronounVerdict]:
    """Return a verdict on each of the key's pronouns and of the words `seen` as pronouns, in text order."""
    if not protocol.has_chains:
        return dict.fromkeys(
            sorted(seen), PronounVerdict("unscored", "Not judged here: this key marks no chains.")
        )
    in_key = {(mention.span, mention.nodes) for mention in key.mentions}
    verdicts = {}
    for word in seen:
        is_mention = ((word, word), None) in in_key
        why = "this is no pronoun by the key's tags" if is_mention else "the key has no such mention"
        verdicts[word] = PronounVerdict("unscored", f"Not scored: {why}.")
    for pronoun, gold, answer, correct in judgements(key, answers):
        if answer and correct and (answer.span, answer.nodes) in in_key:
            verdict = PronounVerdict("right", "Right: the key has both in one chain.")
        elif correct:
            grounds = "Counted as right by its head word, though the key has no mention of just these words."
            verdict = PronounVerdict("right", grounds)
        elif gold:
            verdict = PronounVerdict("wrong", f"Wrong: the key has {placed_quote(key, gold)}.", gold)
        elif answer:
            verdict = PronounVerdict("wrong", "Wrong: the key gives it no antecedent.")
        else:
            verdict = PronounVerdict("right", "Right: the key gives it no antecedent.")
        verdicts[pronoun.start] = verdict
    return dict(sorted(verdicts.items()))


def placed_quote(key: Document, mention: Mention) -> str:
    """Return a mention's words with the number of the first, from 1, which tells one "his" from another."""
    return f"“{quote(key, mention)}” (word {mention.start + 1})"


def chains_of_pairs(answers: Sequence[Entity]) -> tuple[Entity, ...]:
    """Join a pronoun resolver's (antecedent, pronoun) pairs into chains, in text order.

    A longer chain stays whole, since any system's run may have counted only pronouns.
    """
    in_order = sorted((mention for answer in answers for mention in answer), key=text_order)
    links = ((place_of(answer[0]), place_of(mention)) for answer in answers for mention in answer)
    return close_links({place_of(mention): mention for mention in in_order}, links)
