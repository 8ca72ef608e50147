"""A measure names one figure: "conll", "muc:recall", "pronouns/reflexive" or "pronouns:accuracy".

That is a metric or one of its parts, then a field unless the metric's headline is meant.
"""

import re
from collections.abc import Iterable

import numpy as np

from corefio import InputError
from harness.scorers.arrays import Floats
from harness.scorers.metrics import METRICS, listed, metric_of, registry_name
from harness.scorers.scores import Scores

_FIELD = re.compile(r"(.+?)(?::(recall|precision|f1|strict_precision|strict_f1|accuracy|value))?", re.DOTALL)
_HEADLINE_TITLES = {"f1": "F1", "value": "", "ratio": ""}


def split_measure(measure: str) -> tuple[str, str]:
    """The name of its counts, and its field."""
    found = _FIELD.fullmatch(measure)
    if not found or found[1].partition("/")[0] not in METRICS:
        fix = f"choose from {', '.join(METRICS)}; add a field as in muc:recall"
        raise InputError(f"no metric is called {measure!r}", fix)
    return found[1], found[2] or metric_of(found[1]).headline


def measures_named(names: Iterable[str] | str) -> list[str]:
    """Measures as a user types them, perhaps in one string with commas."""
    measures = []
    for typed in listed(names):
        metric, rest = re.findall(r"([^/:]*)(.*)", typed)[0]
        name, field = split_measure(registry_name(metric) + rest)
        measures.append(name if field == metric_of(name).headline else f"{name}:{field}")
    return list(dict.fromkeys(measures))


def title_of(measure: str) -> str:
    name, field = split_measure(measure)
    part = name.partition("/")[2].replace("_", " ")
    words = [
        metric_of(name).title,
        part and f"({part})",
        _HEADLINE_TITLES.get(field, field.replace("_", " ")),
    ]
    return " ".join(filter(None, words))


def headline_measures(scores: Scores) -> list[str]:
    return [name for name in scores.counts if name in METRICS]


def counts_of(scores: Scores, measure: str) -> Floats | None:
    """A row for each document, or None if this was not counted."""
    return scores.counts.get(split_measure(measure)[0])


def figure(measure: str, totals: Floats) -> Floats:
    """The measure of summed counts, keeping their leading axes. NaN where there is nothing to score."""
    name, field = split_measure(measure)
    figures = metric_of(name).score(totals)
    if field not in figures:
        raise InputError(f"{name} has no figure called {field}", f"choose from {', '.join(figures)}")
    instances = figures.get("anaphoric_instances" if field == "accuracy" else "instances")
    return figures[field] if instances is None else np.where(instances > 0, figures[field], np.nan)


def value_of(scores: Scores, measure: str) -> float | None:
    """None if it was not counted or is undefined."""
    name = split_measure(measure)[0]
    return defined(figure(measure, scores.total(name))) if name in scores.counts else None


def by_document(scores: Scores, measure: str) -> Floats:
    return figure(measure, scores.counts[split_measure(measure)[0]])


def defined(value: Floats | float) -> float | None:
    return float(value) if np.isfinite(value) else None
