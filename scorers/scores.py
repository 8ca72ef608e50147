"""`Scores`, the result of scoring one response.

It holds each document's counts rather than percentages. A figure, such as MUC's recall, is worked out from
their sum when it is asked for, so any selection of the documents can be scored exactly.
"""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import isnan
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from corefio import InputError
from corefio.align import repairs
from corefio.problems import Notice, summarize
from harness.scorers.arrays import Floats, Ints, side_by_side, sums
from harness.scorers.counting import rule_behind
from harness.scorers.counts import Counts, counts_name, metric_name, split_name
from harness.scorers.metrics import METRICS, metric_of
from harness.scorers.metrics.pronouns import GROUPS
from harness.scorers.protocol import ChangedRule, ScoringProtocol
from harness.scorers.remembering import Deferrable, cached
from harness.scorers.signature import Signature

if TYPE_CHECKING:
    import pandas

Figures = dict[str, float | None]
"""Percentages by field, such as "f1". A figure that is undefined is None."""
Breakdown = Literal["document", "dataset", "genre", "entity-type", "pronoun-type"]

NO_GENRE = NO_DATASET = "unknown"
_TALLIES = ("instances", "anaphoric_instances")
_SAME_SENTENCE = ("precision", "recall", "f1", "strict_precision", "strict_f1", "instances")


@dataclass(frozen=True, kw_only=True, eq=False)
class Scores:
    """The scores of one response, as `score`, `Scorer.result` and `Run.scores` return them.

    `scores["muc"]` gives a metric's figures as percentages, and `scores["ace/person"]` those of one of its
    parts. `by` breaks the scores down, `to_dict` and `to_frame` export them, and `signature` is the line to
    quote with them.

    Example:
        >>> import harness
        >>> key = {"a": [[(0, 0), (2, 2)]], "b": [[(1, 1), (5, 6)]]}
        >>> response = {"a": [[(0, 0), (2, 2)]], "b": [[(1, 1), (7, 7)]]}
        >>> scores = harness.score(key, response)
        >>> scores["muc"]
        {'recall': 50.0, 'precision': 50.0, 'f1': 50.0}
        >>> scores.by("document")["a"]["conll"]
        {'f1': 100.0}
        >>> scores.describe()
        '2 documents, exact match, singletons kept'
    """

    scoring: Deferrable[Signature] = Deferrable()  # noqa: RUF009
    """How the scores were made, and against which key. `signature` is its printed form."""
    documents: tuple[str, ...]
    """The documents' ids, sorted. An id that several datasets use has its dataset's name before it."""
    genres: tuple[str, ...]
    """Each document's genre, in the same order."""
    datasets: tuple[str, ...] = ()
    """Each document's dataset, in the same order. If none are given, all the documents are in one."""
    counts: Mapping[str, Floats]
    """A matrix with a row for each document, under the name of a metric ("muc") or a part ("ace/person")."""
    former_counts: Mapping[str, Floats] = dataclasses.field(default_factory=dict)
    """The counts under the former values of the rules that `scoring.recounted` names, where they differ."""
    notices: Deferrable[tuple[Notice, ...]] = Deferrable(default=())  # noqa: RUF009
    """The oddities found in the input, as data. `warnings` has them as sentences."""
    unanswered: tuple[str, ...] = ()
    """The key's documents for which the response has no document, sorted."""
    chains_fields: tuple[str, ...] = ()
    """The fields or columns that the response's chains were read from, sorted, where a file has a choice."""
    repairs: Mapping[str, Mapping[str, int]] = dataclasses.field(default_factory=dict)
    """How many repairs of each kind were made to the response, for each document that needed any."""
    undefined_as: float = 0.0
    """What stands for a figure with nothing to divide by. The official scorers give 0."""

    def __post_init__(self) -> None:
        if not self.datasets:
            object.__setattr__(self, "datasets", (NO_DATASET,) * len(self.documents))

    @property
    def signature(self) -> str:
        """The line to quote with these scores."""
        return str(self.scoring)

    @property
    def protocol(self) -> ScoringProtocol:
        """The rules that the scores were made under."""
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
        figures = {}
        for name in self.counts:
            owner, part = split_name(name)
            if part and owner == metric:
                figures[part] = self.figures(name)
        return figures

    def describe(self) -> str:
        """Return the main settings in one plain line."""
        return self.scoring.describe(len(self.documents))

    @cached
    def sparse_counts(self) -> Counts:
        """The counts in the form that leaves out the documents in which a part does not occur."""
        return Counts.of(len(self.documents), self.counts)

    @cached
    def sparse_former_counts(self) -> Counts:
        """The former counts in that same form."""
        return Counts.of(len(self.documents), self.former_counts)

    def total(self, name: str) -> Floats:
        """Return the counts of this metric or part, summed over the documents."""
        return self.sparse_counts.total(name)

    @cached
    def dataset_rows(self) -> dict[str, Ints]:
        """The places in `documents` of each dataset's documents, by the datasets' names in sorted order."""
        rows: dict[str, list[int]] = {}
        for row, dataset in enumerate(self.datasets):
            rows.setdefault(dataset, []).append(row)
        return {dataset: np.array(rows[dataset]) for dataset in sorted(rows)}

    @property
    def has_datasets(self) -> bool:
        """Whether the key is a collection of datasets, and not one corpus with a file for each document.

        It is so if the key has several files, and most of them hold several documents.
        """
        sizes = [len(rows) for rows in self.dataset_rows.values()]
        return len(sizes) > 1 and sum(size > 1 for size in sizes) > len(sizes) / 2

    @property
    def unanswered_datasets(self) -> list[str]:
        """The datasets that have no response at all, and so score 0, if the key is a collection of them."""
        if not (self.unanswered and self.has_datasets):
            return []
        unanswered = set(self.unanswered)
        pairs = zip(self.documents, self.datasets, strict=True)
        answered = {dataset for document, dataset in pairs if document not in unanswered}
        return [dataset for dataset in self.dataset_rows if dataset not in answered]

    def dataset_totals(self, name: str) -> Floats:
        """Return the counts of this metric or part, summed over each dataset of `dataset_rows`."""
        counts = self.counts[name]
        return np.array([counts[rows].sum(axis=0) for rows in self.dataset_rows.values()])

    @cached
    def macro(self) -> dict[str, Figures]:
        """The macro-average of each metric: the mean of the datasets' figures, whatever their sizes."""
        averages: dict[str, Figures] = {}
        for name in self.metric_names:
            averages[name] = {}
            metric, totals = metric_of(name), self.dataset_totals(name)
            for field, values in metric.score(totals).items():
                average = float(values.sum() if field in _TALLIES else metric.macro(values, totals))
                averages[name][field] = None if isnan(average) else average
            for field, values in (metric.denominators(totals) if metric.denominators else {}).items():
                if not values.any():
                    averages[name][field] = self.undefined_as
        return averages

    def under_former(self, *rules: ChangedRule) -> "Scores":
        """Return the scores under the former values of these rules, which must be among those recounted."""
        former = self.sparse_former_counts
        return replace(
            self,
            scoring=self.scoring.under_former(*rules),
            counts=self.sparse_counts.replaced(former.only(lambda name: rule_behind(name) in rules)),
            former_counts=former.only(lambda name: rule_behind(name) not in rules),
        )

    def without(self, metric: str) -> "Scores":
        """Return the scores without this metric and its parts."""
        return replace(self, counts=self.sparse_counts.only(lambda name: metric_name(name) != metric))

    @cached
    def warnings(self) -> tuple[str, ...]:
        """The notices as sentences, each with its first places."""
        return tuple(summarize(self.notices))

    def figures(self, name: str) -> Figures:
        """Return the figures of a metric or a part. `scores[name]` does the same.

        Args:
            name: A metric, such as "muc", or a part, such as "ace/person" or "pronouns/reflexive".

        Returns:
            Percentages by field. Most metrics have "recall", "precision" and "f1".

        Raises:
            KeyError: If nothing of that name was counted.
        """
        return self._figures_of(name, self.total(name)[np.newaxis])[0]

    def _figures_of(self, name: str, totals: Floats) -> list[Figures]:
        """Return the figures of each row of summed counts."""
        metric = metric_of(name)
        rows: list[Figures] = [{} for _ in range(len(totals))]
        has_zeros = False  # Only a figure of 0 can have had nothing to divide by.
        for field, column in metric.score(totals).items():
            values = column.tolist()
            has_zeros = has_zeros or 0 in values
            for figures, value in zip(rows, values, strict=True):
                figures[field] = None if isnan(value) else value
        if has_zeros and metric.denominators:
            for field, column in metric.denominators(totals).items():
                for row in (column == 0).nonzero()[0].tolist():
                    rows[row][field] = self.undefined_as
        return rows

    __getitem__ = figures

    def headline(self, name: str) -> float | None:
        """Return the one figure that stands for a metric or a part: its F1, or the ACE value."""
        return self.figures(name)[metric_of(name).headline]

    @cached
    def metrics(self) -> dict[str, Figures]:
        """The figures of each metric, by name. Those for pronouns are in `pronouns` instead."""
        return {name: self.figures(name) for name in self.metric_names if name != "pronouns"}

    @property
    def pronouns(self) -> dict[str, dict[str, dict[str, Any]]]:
        """The figures for pronouns, by scope ("same_sentence" or "anaphoric") and then by group.

        It is empty unless the metric "pronouns" was asked for.
        """
        if "pronouns" not in self.counts:
            return {}
        groups: dict[str, dict[str, Any]] = {
            group: self.figures(counts_name("pronouns", group)) for group in GROUPS
        }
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
        """Return the scores of some of the documents.

        Args:
            rows: Their places in `documents`, counted from 0. A place may be given several times.
        """
        return replace(
            self,
            documents=tuple(self.documents[row] for row in rows),
            genres=tuple(self.genres[row] for row in rows),
            datasets=tuple(self.datasets[row] for row in rows),
            counts=self.sparse_counts.select(rows),
            former_counts=self.sparse_former_counts.select(rows),
        )

    def by(self, breakdown: Breakdown) -> dict[str, dict[str, Figures]]:
        """Break the scores down.

        Args:
            breakdown: "document", "dataset", "genre", "entity-type" or "pronoun-type". Only the ACE value is
                counted by entity type, unless the scores were made with `by_entity_type=True`.

        Returns:
            For each document, dataset, genre or type, the figures of each metric.

        Raises:
            InputError: If the breakdown is unknown, or is by pronoun type and pronouns were not scored.
        """
        labels = {"document": self.documents, "dataset": self.datasets, "genre": self.genres}
        if breakdown in labels:
            return self._by_rows(labels[breakdown])
        if breakdown not in ("entity-type", "pronoun-type"):
            raise InputError(
                f"no breakdown is called {breakdown!r}",
                "use document, dataset, genre, entity-type or pronoun-type",
            )
        slices: dict[str, dict[str, Figures]] = {}
        for name in self.counts:
            metric, part = split_name(name)
            if part and (METRICS[metric].parts or "entity-type") == breakdown:
                slices.setdefault(part, {})[metric] = self.figures(name)
        if breakdown == "entity-type":
            return dict(sorted(slices.items()))
        if not slices:
            raise InputError("pronouns were not scored", "add 'pronouns' to the metrics")
        return slices | {"all": {"pronouns": self.figures("pronouns")}}

    def _by_rows(self, labels: Sequence[str]) -> dict[str, dict[str, Figures]]:
        slices: dict[str, dict[str, Figures]] = {label: {} for label in sorted(dict.fromkeys(labels))}
        numbers = dict(zip(slices, range(len(slices)), strict=True))
        groups = np.fromiter(map(numbers.__getitem__, labels), np.int64, len(labels))
        for metric in self.metric_names:
            totals = side_by_side(*[sums(groups, column, len(slices)) for column in self.counts[metric].T])
            for metrics, figures in zip(slices.values(), self._figures_of(metric, totals), strict=True):
                metrics[metric] = figures
        return slices

    def to_dict(self, by: Breakdown | Sequence[Breakdown] | None = None) -> dict[str, Any]:
        """Return what `harness score --json` prints.

        Args:
            by: A breakdown to include, as for the method `by`, or several.
        """
        breakdowns = [by] if isinstance(by, str) else by or []
        result: dict[str, Any] = {
            "signature": self.signature,
            "documents": len(self.documents),
            "metrics": self.metrics,
        }
        if self.pronouns:
            result["pronouns"] = self.pronouns
        if ace_by_type := self.parts("ace"):
            result["ace_by_type"] = dict(sorted(ace_by_type.items()))
        if breakdowns:
            result["by"] = {breakdown: self.by(breakdown) for breakdown in breakdowns}
        if "dataset" in breakdowns or self.has_datasets:
            result["macro"] = self.macro
            result["unanswered_datasets"] = self.unanswered_datasets
        if self.protocol.repair:
            result["repairs"] = repairs.totals(self.repairs)
            result["most_repaired"] = repairs.worst(self.repairs)
        result["warnings"] = list(self.warnings)
        return result

    def flat(self, prefix: str = "") -> dict[str, float]:
        """Return the figures for a logger, under names such as "muc/recall". Undefined ones are left out.

        If the key is a collection of datasets, the macro-averages follow, as in "macro/conll/f1".

        Args:
            prefix: What to put before each name, such as "dev/".
        """
        metrics = {name: self.figures(name) for name in self.metric_names}
        if self.has_datasets:
            metrics |= {f"macro/{name}": figures for name, figures in self.macro.items()}
        return {
            f"{prefix}{name}/{field}": float(value)
            for name, figures in metrics.items()
            for field, value in figures.items()
            if value is not None
        }

    def to_frame(self, by: Breakdown | None = None) -> "pandas.DataFrame":
        """Return a pandas table with a row for each metric and a column for each field.

        Args:
            by: A breakdown, as for the method `by`. There is then a row for each of its groups and metrics.
        """
        import pandas

        if by is None:
            rows = {name: self.figures(name) for name in self.metric_names}
            return pandas.DataFrame.from_dict(rows, orient="index", dtype=float).rename_axis("metric")
        sliced = {
            (part, name): figures
            for part, metrics in self.by(by).items()
            for name, figures in metrics.items()
        }
        index = pandas.MultiIndex.from_tuples(sliced, names=[by, "metric"])
        return pandas.DataFrame(list(sliced.values()), index, dtype=float)

    def __getstate__(self) -> dict[str, object]:
        """Return the fields with nothing left to work out, so that counts are pickled and not documents."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def __repr__(self) -> str:
        headlines = ((name, self.headline(name)) for name in self.metric_names)
        figures = ", ".join(f"{name}={value:.2f}" for name, value in headlines if value is not None)
        return f"Scores(protocol {self.protocol.name}, {self.describe()}: {figures}; {self.signature})"
