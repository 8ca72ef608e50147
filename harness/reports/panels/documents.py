"""What the Documents page shows: the documents from worst to best, and one document's chains side by side."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from corefio import Document, Entity
from harness.findings.error_cases import ErrorsByPlace, Place, answer_text, errors_by_mention, place_of
from harness.findings.excerpts import quote
from harness.findings.pronoun_verdicts import chains_of_pairs
from harness.findings.wording import counted
from harness.reports.html.chains import AnnotatedColumn, numbered
from harness.reports.panels.selection import OpenRun, Selection
from harness.reports.table import Cell, Table, Undefined, figure_text, is_defined
from harness.scorers.analysis import Diff, changed_links, find_links
from harness.scorers.measures import title_of
from harness.scorers.metrics import METRICS

DOCUMENTS_KEPT = 8
_CHAINS = (
    "Chains with one number share mentions; colours repeat. Singletons are dotted."
    " Point at a mention to light up its chain and to read its marks."
)
_KEY_MARKS = "✕ marks what the system got wrong or, in the key, what it missed."
_RIVAL_MARKS = (
    "✕ marks an error against the key, and ≠ a link error that only one of the two makes."
    " A dashed box is a span of the key that the system lacks."
)


class Trail(NamedTuple):
    """Places in a document to step through, such as one chain's mentions."""

    title: str
    words: list[int]
    chain: int | None = None
    """The number of the chain, if the places are a chain's."""


class SideBySide(NamedTuple):
    """Two annotations of one document, and what a reader is told of them."""

    columns: list[AnnotatedColumn]
    summary: str
    """This counts the system's link errors, or those that only one of two systems makes."""
    warnings: list[str]
    legend: str
    trails: dict[str, Trail]


def shared_metric(opened: OpenRun, system: str, against: str | None) -> str:
    """Return the first metric that both systems have."""
    for metric in opened.metrics:
        if {system, against or system} <= set(opened.systems_with(metric)):
            return metric
    return "pronouns"


def ranking(selection: Selection, system: str, against: str | None = None) -> Table:
    """Return the documents, worst first: by the system's score, or by how far it falls behind `against`.

    A document in which the key has nothing to find, such as no entity of the chosen type, comes last and
    shows n/a.
    """
    systems = [system] if against is None else [system, against]
    name = shared_metric(selection.opened, system, against)
    metric = METRICS[name]
    scores = [selection.scores(one, name) for one in systems]
    by_system = [one.by("document") for one in scores]
    to_find = metric.key_total(scores[0].counts[name])
    header = [f"{title_of(name)}: {one}" for one in systems]
    if against is not None:
        header.append("Difference")
    rows: list[list[Cell]] = []
    for row, total in zip(selection.rows, to_find, strict=True):
        document = selection.run.documents[row]
        official = [by_document[document][name][metric.headline] for by_document in by_system]
        figures: list[float | None] = [figure if total else Undefined(figure or 0) for figure in official]
        if against is not None:
            score, other_score = figures
            figures.append(score - other_score if is_defined(score) and is_defined(other_score) else None)
        rows.append([document, selection.run.genres[row], *figures])
    rows.sort(key=lambda row: row[-1] if is_defined(row[-1]) else inf)
    return selection.captioned(Table(["Document", "Genre", *header], rows))


def verdict(selection: Selection, ranked: Table, document: str, system: str, against: str | None) -> str:
    """Say how the system scores on one document of its `ranking`."""
    metric = shared_metric(selection.opened, system, against)
    title = "F1 on pronouns within a sentence" if metric == "pronouns" else title_of(metric)
    entity_type = None if METRICS[metric].parts == "pronoun-type" else selection.entity_type
    place = f"the {entity_type} entities of this document" if entity_type else "this document"
    _, _, score, *others = next(row for row in ranked.rows if row[0] == document)
    counts = selection.scores(system, metric).counts[metric]
    if not METRICS[metric].key_total(counts)[selection.documents.index(document)]:
        lacking = f"no {entity_type} entity" if entity_type else "nothing"
        return f"The key has {lacking} in this document that counts for {title}."
    if not is_defined(score) or not all(map(is_defined, others)):
        return f"There is no figure for {place}: {title} has nothing to divide by."
    if against is None:
        figures = [row[-1] for row in ranked.rows if is_defined(row[-1])]
        better = sum(figure > score for figure in figures)
        scores = f"{system} scores {figure_text(score)} ({title}) on {place}"
        if len(figures) == 1:
            return f"{scores}."
        if score == min(figures) and better:
            return f"{scores}, its lowest of {len(figures):,} documents."
        return f"{scores}. It does better on {better:,} of {len(figures):,} documents."
    other, difference = filter(is_defined, others)
    if round(difference, 2) == 0:
        return f"{system} and {against} both score {figure_text(score)} ({title}) on {place}."
    return (
        f"{system} is {figure_text(abs(difference))} points {'ahead of' if difference > 0 else 'behind'}"
        f" {against} on {place}: {figure_text(score)} against {figure_text(other)} ({title})."
    )


@lru_cache(DOCUMENTS_KEPT)
def side_by_side(opened: OpenRun, document: str, system: str, against: str | None = None) -> SideBySide:
    """Return two columns of chains: those of the key or of the system `against`, and then the system's."""
    key, protocol = opened.key[document], opened.run.settings.protocol
    systems = [system] if against is None else [against, system]
    # Beside a system that resolves only pronouns, any other is judged on the pronouns too.
    pronouns_only = any(opened.scores(name).pronouns_only for name in systems)
    answers = [opened.predictions(name) for name in systems]
    errors = [_errors(opened, document, name, pronouns_only) for name in systems]
    left = numbered(key.entities if against is None else _chains(opened, document, against))
    right = numbered(_chains(opened, document, system), like=left)
    unanswered = [name for name in systems if document in opened.run.systems[name].unanswered]
    titles = [f"{name} (no response)" if name in unanswered else name for name in systems]
    warnings = [f"{name} has no response for this document, so it misses every link." for name in unanswered]
    noun = "pronoun link" if pronouns_only else "link"

    if not protocol.has_chains:
        both = [
            AnnotatedColumn("Key" if against is None else titles[0], left),
            AnnotatedColumn(titles[-1], right),
        ]
        summary, legend = "", _CHAINS
    elif against is None:
        missed, wrong = errors[0]
        both = [AnnotatedColumn("Key", left, missed), AnnotatedColumn(titles[0], right, wrong)]
        links = [link.error for link in find_links([key], answers[0], protocol, pronouns_only)]
        summary = (
            f"In the whole document {system} misses {counted(links.count('missed'), noun)},"
            f" and makes {counted(links.count('wrong'), f'wrong {noun}')}."
        )
        legend = f"{_CHAINS} {_KEY_MARKS}"
    else:
        changes = changed_links([key], answers[0], answers[1], protocol, pronouns_only)
        differences = _differences(key, changes, against, system)
        both = [
            _rival_column(key, *side) for side in zip(titles, (left, right), errors, differences, strict=True)
        ]
        summary = (
            f"In the whole document {system} makes {counted(len(changes.broken), f'{noun} error')} that"
            f" {against} avoids, and avoids {len(changes.fixed):,} that {against} makes."
        )
        legend = f"{_CHAINS} {_RIVAL_MARKS}"
    return SideBySide(both, summary, warnings, legend, _trails(key, both))


@lru_cache(DOCUMENTS_KEPT)
def _errors(
    opened: OpenRun, document: str, system: str, pronouns_only: bool
) -> tuple[ErrorsByPlace, ErrorsByPlace]:
    protocol = opened.run.settings.protocol
    return errors_by_mention(opened.key[document], opened.predictions(system), protocol, pronouns_only)


def _differences(key: Document, changes: Diff, old_name: str, new_name: str) -> list[ErrorsByPlace]:
    """Return, for each of two systems, a note at each anaphor where only one of them errs."""
    sides: list[ErrorsByPlace] = [defaultdict(list), defaultdict(list)]
    for at_fault, changed in ((old_name, changes.fixed), (new_name, changes.broken)):
        for link, *answers in changed:
            for side, answer in zip(sides, answers, strict=True):
                note = f"Only {at_fault} has a {link.error} link here (this side: {answer_text(answer, key)})"
                side[place_of(answer.mention or link.anaphor)].append(note)
    return sides


def _rival_column(
    key: Document,
    title: str,
    chains: dict[int, Entity],
    errors: tuple[ErrorsByPlace, ErrorsByPlace],
    differences: ErrorsByPlace,
) -> AnnotatedColumn:
    """Return a system's column beside another's. With no column for the key, it shows what it missed too."""
    missed, wrong = errors
    merged = {place: [*missed.get(place, ()), *wrong.get(place, ())] for place in [*missed, *wrong]}
    own = {place_of(mention) for chain in chains.values() for mention in chain}
    unplaced = (merged.keys() | differences.keys()) - own
    lacking = {place_of(mention): mention for mention in key.mentions if place_of(mention) in unplaced}
    return AnnotatedColumn(title, chains, merged, differences, list(lacking.values()))


def _trails(key: Document, both: Sequence[AnnotatedColumn]) -> dict[str, Trail]:
    """Return what can be stepped through, by its name in a URL: the marks, then chains, longest first."""
    trails = {}
    if words := _starts(place for column in both for place in column.differences):
        trails["differences"] = Trail(f"≠ Where they differ ({counted(len(words), 'place')})", words)
    if words := _starts(place for column in both for place in column.errors):
        trails["errors"] = Trail(f"✕ The errors ({counted(len(words), 'place')})", words)
    chains = []
    for number in sorted({number for column in both for number in column.chains}):
        sides = [column.chains.get(number, ()) for column in both]
        if max(map(len, sides)) > 1:
            mentions = [mention for side in sides for mention in side]
            first = min(mentions, key=lambda mention: mention.span)
            about = [first.type, f"{len(sides[0])} left", f"{len(sides[1])} right"]
            title = f"Chain {number}: {quote(key, first)} ({', '.join(filter(None, about))})"
            chains.append(Trail(title, _starts(map(place_of, mentions)), number))
    chains.sort(key=lambda trail: -len(trail.words))
    # A chain is named with its document, so that a pin does not pass to the next document.
    return trails | {f"{key.id}:{trail.chain}": trail for trail in chains}


def _starts(places: Iterable[Place]) -> list[int]:
    return sorted({start for start, _, _ in places})


def _chains(opened: OpenRun, document: str, system: str) -> Sequence[Entity]:
    """Return the system's entities. A pronoun resolver gives pairs, which are joined into chains."""
    entities = opened.predictions(system).get(document, ())
    return chains_of_pairs(entities) if opened.scores(system).pronouns_only else entities
