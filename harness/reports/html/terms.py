"""Finding the glossary's help for a heading or a name, as a table or a page words it."""

from collections.abc import Iterable

from harness.reports import glossary
from harness.scorers.measures import title_of
from harness.scorers.metrics import METRICS

_FIGURES = (" f1", " recall", " precision", " p", " r", " low", " high")


def _plain(term: str) -> str:
    return term.casefold().replace("_", " ").strip()


_MEANINGS = {_plain(term): meaning for term, meaning in glossary.MEANINGS.items()}
_MEANINGS |= {
    _plain(title): glossary.METRICS[name]
    for name, metric in METRICS.items()
    for title in (metric.title, title_of(name))
    if name in glossary.METRICS
}
# As headings, these two words have their everyday sense.
del _MEANINGS["system"], _MEANINGS["run"]


def meaning_of(term: str) -> str:
    """Return the help for a term such as "b3", "B³", "MUC F1" or "Divided entity", or "" if there is none."""
    plain = _plain(term)
    if plain.endswith(" interval"):
        plain = "interval"
    forms = [plain, *(plain.removesuffix(figure) for figure in _FIGURES)]
    return next((_MEANINGS[form] for form in forms if form in _MEANINGS), "")


def explained(terms: Iterable[str]) -> dict[str, str]:
    """Return the terms that have help, with their meanings. Of two that mean the same, the first is kept."""
    term_by_meaning: dict[str, str] = {}
    for term in terms:
        term_by_meaning.setdefault(meaning_of(term), term)
    return {term: meaning for meaning, term in term_by_meaning.items() if meaning}
