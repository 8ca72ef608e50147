"""The registry of metrics. A metric is counts that add up over documents, and a score of their sum."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from corefio import InputError
from harness.scorers.arrays import Floats
from harness.scorers.counts import Rows
from harness.scorers.matching.batch import Batch
from harness.scorers.metrics import b3, blanc, ceaf, conll, gap, lea, mentions, mor, muc, pronouns, zero
from harness.scorers.metrics.ace import metric as ace
from harness.scorers.metrics.ratios import ratio_denominators, recall_precision_f1

CLUSTERING = ("conll2012", "corefud", "ace")


class Metric(NamedTuple):
    title: str
    counts: Callable[[Batch], Floats | Mapping[str, Floats | Rows]]
    """A row for each document. A metric with parts gives a matrix for each, and its total under ""."""
    score: Callable[[Floats], dict[str, Floats]] = recall_precision_f1
    """Percentages from summed rows. Leading axes are kept, so one call scores many resamples."""
    denominators: Callable[[Floats], dict[str, Floats]] | None = ratio_denominators
    """What each figure divides by, where `score` gives the official 0 for a division by nothing."""
    headline: str = "f1"
    protocols: tuple[str, ...] = CLUSTERING
    """Those that report it by default."""


METRICS = {
    "mentions": Metric("Mentions", mentions.count),
    "muc": Metric("MUC", muc.count),
    "b3": Metric("B³", b3.count),
    "ceaf_m": Metric("CEAF-m", ceaf.count_mentions),
    "ceaf_e": Metric("CEAF-e", ceaf.count_entities),
    "blanc": Metric("BLANC", blanc.count, blanc.score, blanc.denominators),
    "lea": Metric("LEA", lea.count),
    "mor": Metric("MOR", mor.count, protocols=("corefud",)),
    "zero": Metric("Zeros", zero.count, protocols=("corefud",)),
    "conll": Metric("CoNLL", conll.count, conll.score, conll.denominators),
    "ace": Metric("ACE value", ace.count, ace.score, denominators=None, headline="value"),
    "pronouns": Metric("Pronouns", pronouns.count, pronouns.score, pronouns.denominators, protocols=()),
    "gap": Metric("GAP", gap.count, protocols=("gap",)),
    "gap_masculine": Metric("GAP, masculine", gap.count_masculine, protocols=("gap",)),
    "gap_feminine": Metric("GAP, feminine", gap.count_feminine, protocols=("gap",)),
    "gap_bias": Metric(
        "GAP bias",
        gap.count_by_gender,
        gap.score_bias,
        denominators=None,
        headline="ratio",
        protocols=("gap",),
    ),
}
_ALIASES = {"bcub": "b3", "bcubed": "b3", "ceafm": "ceaf_m", "ceafe": "ceaf_e"}


def metric_of(name: str) -> Metric:
    """The metric of counts named "muc" or, for a part, "ace/person"."""
    return METRICS[name.partition("/")[0]]


def listed(names: Iterable[str] | str) -> list[str]:
    """Names as a user types them, perhaps in one string with commas."""
    return list(filter(None, map(str.strip, names.split(",") if isinstance(names, str) else names)))


def registry_name(typed: str) -> str:
    name = typed.lower().replace("-", "_")
    return _ALIASES.get(name, name)


def choose_metrics(names: Iterable[str] | str | None, protocol: str) -> list[str]:
    """The registry's names for these; by default the protocol's."""
    defaults = [name for name, metric in METRICS.items() if protocol in metric.protocols]
    if names is None:
        return defaults
    typed = map(registry_name, listed(names))
    chosen = [found for name in typed for found in (defaults if name == "all" else [name])]
    usable = [name for name in METRICS if name.startswith("gap") == (protocol == "gap")]
    for name in chosen or [""]:
        if name not in usable:
            raise InputError(
                f"the protocol {protocol} has no metric {name!r}", f"choose from {', '.join(usable)}"
            )
    return list(dict.fromkeys(chosen))
