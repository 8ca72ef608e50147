"""The result of scoring: each document's counts, from which every figure is a sum away."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from corefio import InputError
from corefio.problems import Notice, summarize
from harness.scorers.arrays import Floats
from harness.scorers.counting import rule_behind
from harness.scorers.counts import Counts, counts_name, metric_name, split_name
from harness.scorers.metrics import METRICS, metric_of
from harness.scorers.metrics.pronouns import GROUPS
from harness.scorers.protocol import Rule, ScoringProtocol
from harness.scorers.signature import Signature

if TYPE_CHECKING:
    import pandas

Figures = dict[str, float | None]
"""Percentages by field, such as "f1". None is undefined."""
Breakdown = Literal["document", "genre", "entity-type", "pronoun-type"]

NO_GENRE = "unknown"
_SAME_SENTENCE = ("precision", "recall", "f1", "strict_precision", "strict_f1", "instances")


@dataclass(frozen=True, kw_only=True, eq=False)
class Scores:
    """Scores of one response. `scores["muc"]` gives a metric's figures, and `by` breaks them down."""

    scoring: Signature
    """How they were made, and of which key."""
    documents: tuple[str, ...]
    """Sorted."""
    genres: tuple[str, ...]
    counts: Mapping[str, Floats]
    """A row for each document. Names are a metric's ("muc") or a part's ("ace/person")."""
    former_counts: Mapping[str, Floats] = dataclasses.field(default_factory=dict)
    """The counts under the former values of the rules that `scoring.recounted` names, where they differ."""
    notices: tuple[Notice, ...] = ()
    unanswered: tuple[str, ...] = ()
    """The key's documents for which the response has no document, sorted."""
    chains_fields: tuple[str, ...] = ()
    """The fields or columns that the response's chains were read from, sorted, where a file has a choice."""

    @property
    def signature(self) -> str:
        """The line to quote with these scores."""
        return str(self.scoring)

    @property
    def protocol(self) -> ScoringProtocol:
        return self.scoring.protocol

    @property
    def fingerprint(self) -> str:
        """The hash of the key's words and entities, whatever their order."""
        return self.scoring.key

    @property
    def metric_names(self) -> list[str]:
        """The names of the metrics that were counted, "pronouns" included, without their parts."""
        return [name for name in self.counts if name in METRICS]

    @property
    def pronouns_only(self) -> bool:
        """Whether only pronouns were scored, as for a system that finds antecedents and builds no chains."""
        return self.metric_names == ["pronouns"]

    def parts(self, metric: str) -> dict[str, Figures]:
        """Return the figures of each part of a metric: its entity types, or its groups of pronouns."""
        names = map(split_name, self.counts)
        return {part: self.figures(counts_name(metric, part)) for of, part in names if part and of == metric}

    def describe(self) -> str:
        """The main settings in one plain line."""
        return self.scoring.describe(len(self.documents))

    @cached_property
    def sparse_counts(self) -> Counts:
        return Counts.of(len(self.documents), self.counts)

    @cached_property
    def sparse_former_counts(self) -> Counts:
        return Counts.of(len(self.documents), self.former_counts)

    def total(self, name: str) -> Floats:
        """These counts, summed over the documents."""
        return np.asarray(self.sparse_counts.rows[name].values.sum(axis=0))

    def under_former(self, *rules: Rule) -> "Scores":
        """The scores under the former values of these rules, which must be among those recounted."""
        former = self.sparse_former_counts
        return replace(
            self,
            scoring=self.scoring.under_former(*rules),
            counts=self.sparse_counts.replaced(former.only(lambda name: rule_behind(name) in rules)),
            former_counts=former.only(lambda name: rule_behind(name) not in rules),
        )

    def without(self, metric: str) -> "Scores":
        """The scores of the other metrics."""
        return replace(self, counts=self.sparse_counts.only(lambda name: metric_name(name) != metric))

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        """The notices as sentences, each with its first places."""
        return tuple(summarize(self.notices))

    undefined_as: float = 0.0
    """What stands for a figure with nothing to divide by. The official scorers give 0."""

    def figures(self, name: str) -> Figures:
        return self._figures_of(name, self.total(name)[np.newaxis])[0]

    def _figures_of(self, name: str, totals: Floats) -> list[Figures]:
        """Return the figures of each row of summed counts."""
        metric = metric_of(name)
        rows: list[Figures] = [{} for _ in totals]
        for field, values in metric.score(totals).items():
            for figures, value in zip(rows, values.tolist(), strict=True):
                figures[field] = None if isnan(value) else value
        denominators = metric.denominators(totals) if metric.denominators else {}
        for field, values in denominators.items():
            for row in np.flatnonzero(values == 0):
                rows[row][field] = self.undefined_as
        return rows

    __getitem__ = figures

    def headline(self, name: str) -> float | None:
        """The one figure that stands for a metric: its F1, or the ACE value."""
        return self.figures(name)[metric_of(name).headline]

    @cached_property
    def metrics(self) -> dict[str, Figures]:
        return {name: self.figures(name) for name in self.counts if name in METRICS and name != "pronouns"}

    @property
    def pronouns(self) -> dict[str, dict[str, dict[str, Any]]]:
        """By scope, then group of pronouns. Empty unless the metric "pronouns" was asked for."""
        if "pronouns" not in self.counts:
            return {}
        groups: dict[str, dict[str, Any]] = {group: self.figures(f"pronouns/{group}") for group in GROUPS}
        groups["all"] = self.figures("pronouns")
        return {
            "same_sentence": {
                group: {field: figures[field] for field in _SAME_SENTENCE}
                | {"instances": int(figures["instances"])}
                for group, figures in groups.items()
            },
            "anaphoric": {
                group: {"accuracy": figures["accuracy"], "instances": int(figures["anaphoric_instances"])}
                for group, figures in groups.items()
            },
        }

    def select(self, rows: Sequence[int]) -> "Scores":
        """The scores of some documents, given by their places."""
        return replace(
            self,
            documents=tuple(self.documents[row] for row in rows),
            genres=tuple(self.genres[row] for row in rows),
            counts=self.sparse_counts.select(rows),
            former_counts=self.sparse_former_counts.select(rows),
        )

    def by(self, breakdown: Breakdown) -> dict[str, dict[str, Figures]]:
        """For each slice, each metric's figures."""
        if breakdown in ("document", "genre"):
            return self._by_rows(self.documents if breakdown == "document" else self.genres)
        if breakdown not in ("entity-type", "pronoun-type"):
            raise InputError(
                f"no breakdown is called {breakdown!r}", "use document, genre, entity-type or pronoun-type"
            )
        slices: dict[str, dict[str, Figures]] = {}
        for name in self.counts:
            metric, _, part = name.partition("/")
            if part and (metric == "pronouns") == (breakdown == "pronoun-type"):
                slices.setdefault(part, {})[metric] = self.figures(name)
        if breakdown == "entity-type":
            return dict(sorted(slices.items()))
        if not slices:
            raise InputError("pronouns were not scored", "add 'pronouns' to the metrics")
        return slices | {"all": {"pronouns": self.figures("pronouns")}}

    def _by_rows(self, labels: Iterable[str]) -> dict[str, dict[str, Figures]]:
        names, groups = np.unique(np.array(labels, object), return_inverse=True)
        slices: dict[str, dict[str, Figures]] = {name: {} for name in names}
        for metric in (name for name in self.counts if name in METRICS):
            totals = np.zeros((len(names), self.counts[metric].shape[1]))
            np.add.at(totals, groups, self.counts[metric])
            for metrics, figures in zip(slices.values(), self._figures_of(metric, totals), strict=True):
                metrics[metric] = figures
        return slices

    def to_dict(self, by: Breakdown | None = None) -> dict[str, Any]:
        """What `harness score --json` prints."""
        ace_types = {name[4:]: self.figures(name) for name in sorted(self.counts) if name.startswith("ace/")}
        optional = {"pronouns": self.pronouns, "ace_by_type": ace_types, "by": by and {by: self.by(by)}}
        return {
            "signature": self.signature,
            "documents": len(self.documents),
            "metrics": self.metrics,
            **{name: value for name, value in optional.items() if value},
            "warnings": list(self.warnings),
        }

    def to_frame(self, by: Breakdown | None = None) -> "pandas.DataFrame":
        """A row for each metric, or for each slice and metric; a column for each field."""
        import pandas

        if by is None:
            rows = {name: self.figures(name) for name in self.counts if name in METRICS}
            return pandas.DataFrame.from_dict(rows, orient="index", dtype=float).rename_axis("metric")
        sliced = {
            (part, name): figures
            for part, metrics in self.by(by).items()
            for name, figures in metrics.items()
        }
        index = pandas.MultiIndex.from_tuples(sliced, names=[by, "metric"])
        return pandas.DataFrame(list(sliced.values()), index, dtype=float)

    def __repr__(self) -> str:
        headlines = ((name, self.headline(name)) for name in self.counts if name in METRICS)
        figures = ", ".join(f"{name}={value:.2f}" for name, value in headlines if value is not None)
        return f"Scores({figures}; {self.signature})"
