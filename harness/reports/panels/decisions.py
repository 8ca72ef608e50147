"""A pronoun resolver's decisions, as the Patterns page tells them: what it chose, why, and if it is right."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, cast

from corefio import Document, Mention
from harness.findings.excerpts import quote
from harness.findings.pronoun_verdicts import PronounVerdict, placed_quote, pronoun_verdicts
from harness.reports.html.chains import AnnotatedColumn, rows_of
from harness.reports.panels.selection import OpenRun
from harness.reports.table import Cell, Table
from harness.systems.pronouns.decisions import (
    CandidateRecord,
    Decision,
    Explanation,
    matching_of,
    pattern_weight,
)

MARKS = {"right": "✓", "wrong": "✕", "unscored": "○"}
WORDS_BEFORE = 3
DOCUMENTS_KEPT = 8


class Case(NamedTuple):
    """One pronoun of a document, with the resolver's decision and the key's verdict on it."""

    text: Document
    word: int
    decision: Decision | None
    """There is none for a pronoun of the key that the resolver did not take for one."""
    verdict: PronounVerdict

    @property
    def chosen(self) -> Mention | None:
        """The antecedent that the resolver chose, if any."""
        span = self.decision["antecedent"] if self.decision else None
        return Mention(span[0], span[1]) if span else None

    @property
    def candidates(self) -> list[CandidateRecord]:
        """The agreeing mentions before the pronoun in its sentence, best first."""
        return self.decision["candidates"] if self.decision else []

    @property
    def title(self) -> str:
        """The pronoun's entry in a list: the verdict's mark, its place, and the words before it."""
        before = self.text.quote(max(self.word - WORDS_BEFORE, 0), self.word - 1)
        return f"{MARKS[self.verdict.outcome]} word {self.word + 1}: {before} [{self.text.words[self.word]}]"


def explanations_by(opened: OpenRun, system: str) -> dict[str, Explanation]:
    """Return the system's account of its decisions, for each document."""
    explanations = {}
    for document, found in opened.explanations(system).items():
        # A user's system may explain itself in another shape.
        if isinstance(found, dict) and found.keys() >= Explanation.__required_keys__:
            explanations[document] = cast(Explanation, found)
    return explanations


@lru_cache(DOCUMENTS_KEPT)
def cases_in(opened: OpenRun, system: str, document: str) -> list[Case]:
    """Return every pronoun that the resolver or the key has in a document, in text order."""
    text = opened.key[document]
    decisions = {one["pronoun"]: one for one in explanations_by(opened, system)[document]["decisions"]}
    answers = opened.predictions(system).get(document, ())
    verdicts = pronoun_verdicts(text, answers, decisions, opened.run.settings.protocol)
    return [Case(text, word, decisions.get(word), verdict) for word, verdict in verdicts.items()]


def tally(cases: Iterable[Case]) -> str:
    """Say how many pronouns have each outcome, which also explains the marks in their titles."""
    counts = Counter(case.verdict.outcome for case in cases)
    parts = [f"{counts[outcome]:,} {outcome} ({MARKS[outcome]})" for outcome in sorted(counts)]
    return f"This document's pronouns, by the key: {', '.join(parts)}."


def choice(case: Case, system: str) -> str:
    """Say what the resolver chose, and on what grounds."""
    pronoun = f"“{case.text.words[case.word]}”"
    if case.decision is None:
        return f"{system} gave {pronoun} no antecedent: it was not among the pronouns that the system saw."
    if case.chosen is None:
        return f"{system} gave {pronoun} no antecedent: {_why_none_in_sentence(case.decision)}."
    linked = f"{system} linked {pronoun} to {placed_quote(case.text, case.chosen)}"
    if not case.candidates or tuple(case.candidates[0]["span"]) != case.chosen.span:
        return f"{linked} in an earlier sentence, because {_why_none_in_sentence(case.decision)}."
    scores = [candidate["score"] for candidate in case.candidates]
    if len(scores) == 1:
        return f"{linked}, the only candidate in its sentence that agrees with it."
    if (tied := scores.count(scores[0])) > 1:
        return f"{linked}, the nearest of {tied} candidates that tie for the best score."
    return f"{linked}, which scores best of {len(scores)} candidates that agree with it."


def _why_none_in_sentence(decision: Decision) -> str:
    if not decision["candidates"]:
        if decision["disagreeing"]:
            return "no candidate in its own sentence agrees with it"
        return "no candidate comes before it in its own sentence"
    if decision["candidates"][0]["score"] is None:
        return "the search passed over every agreeing candidate in its own sentence"
    return "no candidate in its own sentence scores above the setting min_score"


def passage(case: Case) -> tuple[AnnotatedColumn, list[range]]:
    """Return the pronoun, the chosen antecedent and the key's, each marked as such, and their rows."""
    marked = {
        "pronoun": Mention(case.word, case.word),
        "chosen": case.chosen,
        "key": case.verdict.correction,
    }
    chains = {number: (mention,) for number, mention in enumerate(marked.values(), 1) if mention}
    rows = [
        row
        for row in rows_of(case.text)
        if any(mention.start < row.stop and mention.end >= row.start for (mention,) in chains.values())
    ]
    return AnnotatedColumn("The sentences concerned", chains, roles=dict(enumerate(marked, 1))), rows


def candidate_table(case: Case) -> Table:
    """Return each mention that was considered, with its fate: the rated ones, then those ruled out."""
    rows: list[list[Cell]] = []

    def add(mention: Mention, fate: str, why: str, score: float | None = None) -> None:
        fate = "chosen" if mention == case.chosen else fate
        rows.append([fate, quote(case.text, mention), mention.start + 1, _figure(score), why])

    rated = [Mention(found["span"][0], found["span"][1]) for found in case.candidates]
    if case.chosen and case.chosen not in rated:
        add(case.chosen, "chosen", "from the latest earlier sentence with a mention that agrees")
    for mention, found in zip(rated, case.candidates, strict=True):
        add(mention, "ruled out" if found["score"] is None else "not chosen", found["reason"], found["score"])
    if case.decision:
        spans = case.decision["disagreeing"]
        unrecorded = ["disagrees in person, speaker, number, gender or entity type"] * len(spans)
        for (start, end), clash in zip(spans, case.decision.get("clashes", unrecorded), strict=True):
            add(Mention(start, end), "ruled out", clash)
    return Table(["Outcome", "Candidate", "Word", "Score", "Why"], rows)


def score_table(candidate: CandidateRecord) -> Table | None:
    """Return the sum that gives a candidate's score, or None if the score does not come from patterns."""
    matching, score = matching_of(candidate), candidate["score"]
    if matching is None or score is None:
        return None
    is_sum, count = matching["score"] == "sum", matching["patterns"]
    figure = round if is_sum else lambda weight: round(weight, 2)
    weights = [figure(pattern_weight(found, matching["score"])) for found in candidate["patterns"]]
    rows: list[list[Cell]] = [
        [found["pattern"], found["origin"], found["positives"], found["negatives"], weight]
        for found, weight in zip(candidate["patterns"], weights, strict=True)
    ]
    total = figure(score if is_sum else score * count)
    if others := count - len(weights):
        name = "1 other pattern" if others == 1 else f"{others:,} other patterns together"
        rows.append([name, "", "", "", figure(total - sum(weights))])
    else:
        total = figure(sum(weights))  # Rounding each weight may have moved the last digit.
    if is_sum:
        rows.append(["Score: their sum", "", "", "", total])
        formula = "A pattern's weight is its positives less its negatives."
    else:
        rows += [["Their sum", "", "", "", total], [f"Score: the sum ÷ {count:,}", "", "", "", score]]
        formula = "A pattern's weight is (positives − negatives) ÷ (positives + negatives + 2)."
    return Table(["Pattern", "Origin", "Positives", "Negatives", "Weight"], rows, settings=formula)


def _figure(score: float | None) -> Cell:
    if score is None:
        return ""
    return int(score) if score == int(score) else score
