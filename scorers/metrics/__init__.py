"""The registry of metrics.

A metric is two functions. One counts something in each document, and the other turns the sum of those counts
into percentages. Since counts add up, any selection or resample of the documents can be scored without
reading them again. To add a metric, write its module in this folder and give it a line in `METRICS`.
"""

from collections.abc import Callable, Iterable, Mapping
from math import inf
from typing import Literal, NamedTuple

import numpy as np

from corefio import InputError
from harness.scorers.arrays import Floats, mean_of_defined
from harness.scorers.counts import DocumentRows, metric_name
from harness.scorers.matching.batch import Batch
from harness.scorers.metrics import b3, blanc, ceaf, conll, gap, lea, mentions, mor, muc, pronouns, zero
from harness.scorers.metrics.ace import metric as ace
from harness.scorers.metrics.ratios import ratio_denominators, recall_denominator, recall_precision_f1
from harness.scorers.protocol import PROTOCOLS, ChangedRule


class Metric(NamedTuple):
    """How a metric is counted and scored, and what the rest of the program needs to know of it."""

    title: str
    counts: Callable[[Batch], Floats | Mapping[str, Floats | DocumentRows]]
    """Returns a row for each document. A metric with parts returns a matrix for each, and the whole as ""."""
    score: Callable[[Floats], dict[str, Floats]] = recall_precision_f1
    """Returns percentages from summed rows. Leading axes are kept, so one call scores many resamples."""
    denominators: Callable[[Floats], dict[str, Floats]] | None = ratio_denominators
    """Returns what each figure divides by, for a `score` that gives the official 0 when that is nothing."""
    key_total: Callable[[Floats], Floats] = recall_denominator
    """Returns how much the key has to find, for each row of counts. It is 0 if the key has nothing."""
    headline: str = "f1"
    """The field that stands for the metric when only one figure is shown."""
    bounds: tuple[float, float] = (0.0, 100.0)
    """The least and the greatest value that a figure can take."""
    higher_is_better: bool = True
    """Whether a fall is a loss. It is not so for GAP's bias, which is best at 1."""
    protocols: tuple[str, ...] = ("conll2012", "corefud", "ace")
    """The protocols that report the metric by default."""
    needs_chains: bool = True
    """Whether the key must mark coreference chains. GAP's metrics read its yes-or-no answers instead."""
    needs_entities: bool = True
    """Whether the response must give whole entities, and not only an answer for each pronoun."""
    finds_overlaps: bool = False
    """Whether it pairs mentions that only overlap, even under exact match."""
    parts: Literal["entity-type", "pronoun-type"] | None = None
    """The breakdown that `counts` always makes. Other metrics are counted by entity type on request."""
    changed_rule: ChangedRule | None = "head_rule"
    """The rule that can make these counts differ from those of a run of format 1, the first stored format."""
    layers: tuple[Literal["tags", "trees"], ...] = ()
    """What it reads of the key beside the words and entities, which the signature must then cover."""
    singleton_rule: Literal["singletons", "ace_singletons"] = "singletons"
    """The field of the protocol that says whether singletons count."""
    suits_every_dataset: bool = True
    """Whether a dataset whose key has nothing to find still counts in the macro-average, with its 0."""

    def macro(self, figures: Floats, totals: Floats) -> Floats:
        """Return the mean of the datasets' figures, along the last axis. `totals` are their summed counts."""
        if not self.suits_every_dataset:
            has_any = self.key_total(totals) > 0
            figures = np.where(has_any | ~has_any.any(axis=-1, keepdims=True), figures, np.nan)
        return mean_of_defined(figures)


_GAP = Metric("GAP", gap.count, protocols=("gap",), needs_chains=False, needs_entities=False)

METRICS = {
    "mentions": Metric("Mentions", mentions.count),
    "muc": Metric("MUC", muc.count),
    "b3": Metric("B³", b3.count),
    "ceaf_m": Metric("CEAF-m", ceaf.count_mentions),
    "ceaf_e": Metric("CEAF-e", ceaf.count_entities),
    "blanc": Metric("BLANC", blanc.count, blanc.score, blanc.denominators, blanc.key_total),
    "lea": Metric("LEA", lea.count),
    "mor": Metric("MOR", mor.count, protocols=("corefud",), finds_overlaps=True),
    "zero": Metric("Zeros", zero.count, protocols=("corefud",), suits_every_dataset=False),
    "conll": Metric("CoNLL", conll.count, conll.score, conll.denominators, conll.key_total),
    "ace": Metric(
        "ACE value",
        ace.count,
        ace.score,
        denominators=None,
        key_total=ace.key_total,
        headline="value",
        bounds=(-inf, 100.0),
        parts="entity-type",
        changed_rule="ace_singletons",
        layers=("trees",),
        singleton_rule="ace_singletons",
    ),
    "pronouns": Metric(
        "Pronouns",
        pronouns.count,
        pronouns.score,
        pronouns.denominators,
        pronouns.key_total,
        protocols=(),
        needs_entities=False,
        parts="pronoun-type",
        changed_rule=None,
        layers=("tags", "trees"),
        suits_every_dataset=False,
    ),
    "gap": _GAP,
    "gap_masculine": _GAP._replace(title="GAP, masculine", counts=gap.count_masculine),
    "gap_feminine": _GAP._replace(title="GAP, feminine", counts=gap.count_feminine),
    "gap_bias": _GAP._replace(
        title="GAP bias",
        counts=gap.count_by_gender,
        score=gap.score_bias,
        denominators=None,
        key_total=gap.key_total_of_both,
        headline="ratio",
        bounds=(0.0, inf),
        higher_is_better=False,
    ),
}

MAIN_METRICS = ("conll", "ace", "pronouns", "gap")
"""The metrics that sum a system up. The first of them that a run has is the one that ranks its systems."""

_ALIASES = {"bcub": "b3", "bcubed": "b3", "ceafm": "ceaf_m", "ceafe": "ceaf_e"}


def metric_of(name: str) -> Metric:
    """Return the metric of the counts with this name, such as "muc" or "ace/person"."""
    return METRICS[metric_name(name)]


def listed(names: Iterable[str] | str) -> list[str]:
    """Return the names that a user typed, as a list or in one string with commas, without blanks."""
    if isinstance(names, str):
        names = names.split(",")
    return [name.strip() for name in names if name.strip()]


def registry_name(typed: str) -> str:
    """Return a metric's name as `METRICS` spells it, so that "CEAF-e" and "ceafe" both give "ceaf_e"."""
    name = typed.lower().replace("-", "_")
    return _ALIASES.get(name, name)


def choose_metrics(names: Iterable[str] | str | None, protocol: str) -> list[str]:
    """Return the registry's names for the metrics that a user typed. None or "all" means the protocol's."""
    defaults = [name for name, metric in METRICS.items() if protocol in metric.protocols]
    if names is None:
        return defaults
    chosen = []
    for name in map(registry_name, listed(names)):
        chosen += defaults if name == "all" else [name]
    has_chains = PROTOCOLS[protocol].has_chains
    unusable = [name for name in chosen if name not in METRICS or METRICS[name].needs_chains != has_chains]
    if unusable or not chosen:
        wrong = unusable[0] if unusable else ""
        usable = [name for name, metric in METRICS.items() if metric.needs_chains == has_chains]
        raise InputError(
            f"the protocol {protocol} has no metric {wrong!r}", f"choose from {', '.join(usable)}"
        )
    return list(dict.fromkeys(chosen))
