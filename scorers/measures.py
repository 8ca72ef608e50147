"""Measures. A measure names one figure of a result, such as MUC's recall or the ACE value of persons.

Users type it, and JSON holds it, as `metric[/part][:field]`: "conll", "muc:recall", "ace/person" or
"pronouns/reflexive:accuracy". That text is parsed here and nowhere else.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from corefio import InputError
from harness.scorers.arrays import Floats
from harness.scorers.counts import counts_name, split_name
from harness.scorers.metrics import METRICS, Metric, listed, registry_name
from harness.scorers.scores import Scores

_FIELDS = ("recall", "precision", "f1", "strict_precision", "strict_f1", "accuracy", "value")
# An entity type may hold a slash or a colon, so only a known field's name ends the part.
_SYNTAX = re.compile(rf"(?P<metric>[^/:]*)(?:/(?P<part>.*?))?(?::(?P<field>{'|'.join(_FIELDS)}))?", re.DOTALL)
_FIELD_TITLES = {"f1": "F1", "value": "", "ratio": ""}


@dataclass(frozen=True)
class Measure:
    """One figure of a result. `str` gives it as users type it.

    >>> measure = Measure.parse("BCUB/person:recall")
    >>> measure
    Measure(metric='b3', part='person', field='recall')
    >>> str(measure), measure.title
    ('b3/person:recall', 'B³ (person) recall')
    """

    metric: str
    """The metric's name in `METRICS`."""
    part: str = ""
    """An entity type or a group of pronouns. It is empty for the metric as a whole."""
    field: str = ""
    """Which of the metric's figures is meant. If none is given, it becomes the metric's headline."""

    def __post_init__(self) -> None:
        if not self.field:
            object.__setattr__(self, "field", self.definition.headline)

    @classmethod
    def parse(cls, given: "str | Measure") -> "Measure":
        """Return the measure that a user typed or a file holds. Raise InputError if it names no metric."""
        if isinstance(given, Measure):
            return given
        found = _SYNTAX.fullmatch(given)
        if not found or registry_name(found["metric"]) not in METRICS:
            fix = f"choose from {', '.join(METRICS)}; add a field as in muc:recall"
            raise InputError(f"no metric is called {given!r}", fix)
        return cls(registry_name(found["metric"]), found["part"] or "", found["field"] or "")

    @classmethod
    def of_counts(cls, name: str) -> "Measure":
        """Return the headline measure of the counts that `Scores.counts` holds under this name."""
        return cls(*split_name(name))

    def __str__(self) -> str:
        if self.field == self.definition.headline:
            return self.counts_name
        return f"{self.counts_name}:{self.field}"

    @property
    def definition(self) -> Metric:
        """The metric's entry in `METRICS`."""
        return METRICS[self.metric]

    @property
    def counts_name(self) -> str:
        """The name under which `Scores` holds this measure's counts and figures, such as "ace/person"."""
        return counts_name(self.metric, self.part)

    @property
    def title(self) -> str:
        """The heading for this measure in a table or chart."""
        words = [self.definition.title]
        if self.part:
            words.append(f"({self.part.replace('_', ' ')})")
        words.append(_FIELD_TITLES.get(self.field, self.field.replace("_", " ")))
        return " ".join(words).rstrip()

    def counts(self, scores: Scores) -> Floats | None:
        """Return a row of counts for each document, or None if these scores lack the measure."""
        return scores.counts.get(self.counts_name)

    def figure(self, totals: Floats) -> Floats:
        """Return the figure for each row of summed counts. It is NaN where there is nothing to score."""
        figures = self.definition.score(totals)
        if self.field not in figures:
            cause = f"{self.counts_name} has no figure called {self.field}"
            raise InputError(cause, f"choose from {', '.join(figures)}")
        instances = figures.get("anaphoric_instances" if self.field == "accuracy" else "instances")
        if instances is None:
            return figures[self.field]
        return np.where(instances > 0, figures[self.field], np.nan)

    def macro(self, totals: Floats) -> Floats:
        """Return the mean of the datasets' figures, leaving out any that has nothing to score.

        The last two axes of `totals` are those of `Scores.dataset_totals`. Any before them are kept.
        """
        return self.definition.macro(self.figure(totals), totals)

    def value(self, scores: Scores) -> float | None:
        """Return the figure over all the documents, or None if it was not counted or is undefined."""
        if self.counts_name not in scores.counts:
            return None
        return defined(self.figure(scores.total(self.counts_name)))

    def by_document(self, scores: Scores) -> Floats:
        """Return each document's own figure."""
        return self.figure(scores.counts[self.counts_name])


def parse_measures(typed: Iterable[str] | str) -> list[Measure]:
    """Return the distinct measures that a user typed, as a list or in one string with commas."""
    return list(dict.fromkeys(map(Measure.parse, listed(typed))))


def defined(value: Floats | float) -> float | None:
    """Return the value as a float, or None in place of NaN or infinity."""
    return float(value) if np.isfinite(value) else None


def title_of(measure: str) -> str:
    """Return the heading for the measure of this name."""
    return Measure.parse(measure).title


def value_of(scores: Scores, measure: str) -> float | None:
    """Return the figure of the measure of this name, or None if it was not counted or is undefined."""
    return Measure.parse(measure).value(scores)
