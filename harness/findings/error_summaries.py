"""What an error analysis or a diff comes to, in a few sentences.

The terminal, the gate's report and the pages all open with these. They name no word of the corpus.
"""

from harness.findings.wording import counted
from harness.scorers.analysis import CLASSES, Analysis, Diff, ErrorClass, Grouping
from harness.scorers.analysis.mentions import MentionFigures
from harness.scorers.analysis.rates import Rate, Rates
from harness.scorers.analysis.slices import KINDS
from harness.scorers.analysis.standouts import Shift, Slice, Standout

_PHRASES: dict[Grouping, str] = {
    "kind": "from {}s",
    "pronoun_type": "from {} pronouns",
    "distance": "that reach back {} sentences",
    "chain_length": "in chains of {} mentions",
    "document_length": "in documents of {} words",
    "genre": "in the genre {}",
    "dataset": "in the dataset {}",
    "document": "in the document {}",
}
_IRREGULAR_PHRASES: dict[tuple[Grouping, str], str] = {
    ("pronoun_type", "zero"): "from zeros",
    ("pronoun_type", "other pronoun"): "from pronouns not marked as personal, possessive or reflexive",
    ("pronoun_type", "not a pronoun"): "from nominals and names",
    ("distance", "same sentence"): "within a sentence",
    ("distance", "1 sentence"): "to the sentence before",
    ("distance", "over 0"): "between sentences",
    ("distance", "up to 1"): "within a sentence or to the one before",
    ("distance", "over 1"): "that reach back 2 sentences or more",
    ("distance", "2 sentences"): "that reach back 2 sentences",
    **{("pair", f"{one} to {other}"): f"from a {one} to a {other}" for one in KINDS for other in KINDS},
}
# The titles of a class when all of its errors, and when some, are at mentions that both sides have.
_TITLES_WITH_SINGLETONS = {
    "missing_mention": ("Unlinked mention", "Missing or unlinked mention"),
    "missing_entity": ("Unlinked entity", "Missing or unlinked entity"),
    "extra_mention": ("Linked singleton", "Extra mention or linked singleton"),
    "extra_entity": ("Entity of singletons", "Extra entity or entity of singletons"),
}


def class_title(name: str, found: ErrorClass) -> str:
    """Return the title of a class of error, which does not call a mention missing if it is only unlinked."""
    if not found.alone:
        return CLASSES[name]
    of_all, of_some = _TITLES_WITH_SINGLETONS[name]
    return of_all if found.alone == found.count else of_some


def class_terms(name: str, found: ErrorClass) -> list[str]:
    """Return the glossary's terms that explain a class's title. A title with "or" takes two."""
    lacking = [] if found.alone and found.alone == found.count else [CLASSES[name]]
    return [*lacking, _TITLES_WITH_SINGLETONS[name][0]] if found.alone else lacking


def analysis_summary(analysis: Analysis) -> list[str]:
    """Return the overall rates, the slices that lose most, and how the loss divides."""
    sentences = link_summary(analysis.rates, analysis.standouts)
    if analysis.mentions and any(found.count for found in analysis.errors.values()):
        sentences.append(_loss_sentence(analysis.mentions))
    return sentences


def link_summary(rates: Rates, standouts: list[Standout]) -> list[str]:
    """Return the overall rates, and then a sentence for each slice that stands out."""
    missed, wrong = rates.overall["missed"], rates.overall["wrong"]
    if not missed.links and not wrong.links:
        return ["Neither the key nor the response has any link."]
    if not missed.errors and not wrong.errors:
        return ["No link is missed or wrong."]
    of_response = f"{_share(wrong)} of the response's are wrong" if wrong.links else "the response has none"
    of_key = f"{_share(missed)} of the key's links are missed" if missed.links else "The key has no links"
    return [f"{of_key}, and {of_response}.", *map(_standout_sentence, standouts)]


def diff_summary(diff: Diff) -> list[str]:
    """Return how many links were broken and fixed, and the slices that changed most."""
    if not diff.broken and not diff.fixed:
        return ["No link was broken or fixed."]
    totals = f"The new response breaks {counted(len(diff.broken), 'link')} and fixes {len(diff.fixed):,}."
    return [totals, *map(_shift_sentence, diff.shifts)]


def slice_title(chosen: Slice) -> str:
    """Return a slice in words, such as "Links from possessive pronouns in the genre conversation"."""
    phrases = (_IRREGULAR_PHRASES.get((by, name)) or _PHRASES[by].format(name) for by, name in chosen)
    return " ".join(["Links", *phrases])


def _standout_sentence(found: Standout) -> str:
    rate = found.rate
    counts = f"{rate.errors:,} of {rate.links:,}"
    return (
        f"{slice_title(found.slice)}: {_percent(rate)} are {found.error} ({counts}), "
        f"against {_percent(found.elsewhere)} of the rest."
    )


def _shift_sentence(shift: Shift) -> str:
    old, new = shift.change.old, shift.change.new
    verdict, direction = ("worse", "up") if shift.broken > shift.fixed else ("better", "down")
    before = f"{direction} from {_percent(old, 1)}" if old.links else "where the old response made none"
    return (
        f"{slice_title(shift.slice)} got {verdict}: {_percent(new, 1)} are {shift.error}, {before} "
        f"({shift.broken:,} broken, {shift.fixed:,} fixed)."
    )


def _loss_sentence(mentions: MentionFigures) -> str:
    to_mentions, to_links = mentions.lost_to_mentions, mentions.lost_to_links
    if mentions.shared_conll is None:
        return "The response and the key share too few mentions to judge linking apart from finding them."
    if round(to_mentions, 2) < 0:
        return f"The loss is in linking: the mentions that both sides have score only {100 - to_links:.2f}."
    return (
        f"Of the {to_mentions + to_links:z.2f} points of CoNLL F1 lost, {to_mentions:z.2f} go in finding "
        f"mentions and {to_links:z.2f} in linking them."
    )


def _share(rate: Rate) -> str:
    return f"{_percent(rate)} ({rate.errors:,} of {rate.links:,})"


def _percent(rate: Rate, decimals: int = 0) -> str:
    """Return a rate as a percentage, with enough decimals that only none is 0% and only all is 100%."""
    value = rate.value or 0
    while 0 < value < 100 and round(value, decimals) in (0, 100):
        decimals += 1
    return f"{value:.{decimals}f}%"
