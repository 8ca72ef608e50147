"""A stored run opened for reading, and the part of it that the user's filters leave.

A run holds each metric's counts for each document. So a filter by genre or dataset only picks rows of
counts, while a filter by entity type has to count again from the stored predictions.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from corefio import Document
from corefio.document import Span
from harness.findings.comparison import ByDataset, Ranking, rank, rank_by_dataset
from harness.findings.error_analysis import answers_in_run
from harness.reports.charts.colours import system_colours
from harness.reports.scores import for_tables
from harness.reports.table import Table
from harness.runs.run import Run
from harness.runs.store import Store
from harness.scorers.analysis.analysis import batch_of
from harness.scorers.arrays import Floats
from harness.scorers.counting import count_by_type
from harness.scorers.counts import counts_name, split_name
from harness.scorers.measures import Measure, value_of
from harness.scorers.metrics import MAIN_METRICS, METRICS
from harness.scorers.scores import Scores


class OpenRun:
    """A run that reads each of its parts from the store when that is first needed, and keeps it.

    `scores`, `predictions` and `explanations` take a system's name, and `analysis` also the documents' ids.
    `typed_counts` is the cached form of `_typed_counts`. Selections keep their rankings here too.
    """

    def __init__(self, run: Run, store: Store) -> None:
        self.run, self.store = run, store
        self.colours = system_colours(run.systems)
        self.scores = cache(lambda system: for_tables(run.scores(system)))
        self.predictions = cache(lambda system: store.predictions(run, system))
        self._answers = cache(lambda system: answers_in_run(store, run, system, self.key))
        self.explanations = cache(lambda system: store.explanations(run, system))
        self.typed_counts = cache(self._typed_counts)
        self._batch = cache(
            lambda system: batch_of(self.key.values(), self.predictions(system), run.settings.protocol)
        )
        self.analysis = cache(lambda system, documents: self._answers(system).only(documents).analyse())
        self.rankings: dict[Hashable, dict[str, Ranking]] = {}
        self.rankings_by_dataset: dict[Hashable, ByDataset] = {}

    @cached_property
    def key(self) -> dict[str, Document]:
        """The key's documents, by id."""
        return self.store.key(self.run)

    @cached_property
    def entity_types(self) -> list[str]:
        """The entity types to filter by, which are none unless the run has at least two."""
        types = set()
        for system in self.run.systems.values():
            for metric, part in map(split_name, system.counts):
                if metric == "ace" and part:
                    types.add(part)
        return sorted(types) if len(types) > 1 else []

    @cached_property
    def datasets(self) -> list[str]:
        """The datasets to filter by, which are none unless the key has several."""
        has_datasets = any(self.scores(system).has_datasets for system in list(self.run.systems)[:1])
        return sorted(set(self.run.datasets)) if has_datasets else []

    @cached_property
    def metrics(self) -> list[str]:
        """The metrics that any system has, other than the pronoun scores, with the main ones first."""
        counted = {name for system in self.run.systems for name in self.scores(system).metrics}
        names = [name for name in dict.fromkeys([*MAIN_METRICS, *METRICS]) if name in counted]
        has_zeros = any(self.scores(system).counts["zero"].any() for system in self.systems_with("zero"))
        if "zero" in names and len(names) > 1 and not has_zeros:
            names.remove("zero")
        return names

    @cached_property
    def ranked(self) -> list[str]:
        """The systems from best to worst on the first metric, followed by those that lack it."""
        metric = self.metrics[0] if self.metrics else "pronouns"
        figures = {name: value_of(self.scores(name), metric) for name in self.run.systems}
        return sorted(figures, key=lambda name: (figures[name] is None, -(figures[name] or 0)))

    @cached_property
    def mention_types(self) -> dict[str, dict[Span, str | None]]:
        """The entity type of each of the key's mentions, by document and span."""
        return {name: {m.span: m.type for m in document.mentions} for name, document in self.key.items()}

    def systems_with(self, metric: str) -> list[str]:
        """Return the systems for which this metric was counted."""
        return [name for name, system in self.run.systems.items() if metric in system.counts]

    def _typed_counts(self, system: str, metric: str, entity_type: str) -> Floats:
        """Return a metric's counts for one entity type, as `harness score --by entity-type` makes them."""
        counts = self.scores(system).counts
        if METRICS[metric].parts == "entity-type":
            typed = counts
        else:
            typed = count_by_type(self._batch(system), [metric], entity_type)
        # A type that only another system proposes has nothing to count here.
        return typed.get(counts_name(metric, entity_type), 0 * counts[metric])


@dataclass(frozen=True)
class Selection:
    """An open run, narrowed to some datasets and genres, and to one entity type."""

    opened: OpenRun
    genres: Sequence[str] = ()
    """If no genre is given, all are selected."""
    entity_type: str | None = None
    datasets: Sequence[str] = ()
    """If no dataset is given, all are selected."""

    @property
    def run(self) -> Run:
        """The whole run, with no filter applied."""
        return self.opened.run

    @cached_property
    def rows(self) -> list[int]:
        """The places of the selected documents among the run's documents."""
        rows = [row for row, genre in enumerate(self.run.genres) if not self.genres or genre in self.genres]
        return [row for row in rows if not self.datasets or self.run.datasets[row] in self.datasets]

    @property
    def documents(self) -> tuple[str, ...]:
        """The ids of the selected documents."""
        return tuple(self.run.documents[row] for row in self.rows)

    def scores(self, system: str, metric: str) -> Scores:
        """Return a system's scores on `metric` under the filters. Pronouns are not counted by entity type."""
        scores = self.opened.scores(system)
        if self.entity_type and METRICS[metric].parts != "pronoun-type":
            counts = self.opened.typed_counts(system, metric, self.entity_type)
            scores = replace(scores, counts={metric: counts})
        is_filtered = len(self.rows) < len(self.run.documents)
        return scores.select(self.rows) if is_filtered else scores

    def all_scores(self, metric: str) -> dict[str, Scores]:
        """Return the filtered scores of each system that has this metric."""
        return {system: self.scores(system, metric) for system in self.opened.systems_with(metric)}

    def rankings(self, measures: Sequence[str], systems: Sequence[str] = ()) -> dict[str, Ranking]:
        """Return the ranking on each measure, as `harness compare --run` has it for these systems, or all."""
        request = (self.signature, tuple(measures), tuple(systems))
        if request not in self.opened.rankings:
            found: dict[str, Ranking] = {}
            for metric in dict.fromkeys(Measure.parse(measure).metric for measure in measures):
                scores = self.all_scores(metric)
                wanted = [measure for measure in measures if Measure.parse(measure).metric == metric]
                found |= rank({name: scores[name] for name in systems or scores}, wanted)
            self.opened.rankings[request] = found
        return self.opened.rankings[request]

    def ranking(self, metric: str) -> Ranking:
        """Return the ranking of all the systems that have this metric."""
        return self.rankings([metric])[metric]

    def ranking_by_dataset(self, metric: str) -> ByDataset | None:
        """Return the ranking in each selected dataset and on their macro-average, unless there is but one."""
        if not self.opened.datasets or len({self.run.datasets[row] for row in self.rows}) < 2:
            return None
        request = (self.signature, metric)
        if request not in self.opened.rankings_by_dataset:
            self.opened.rankings_by_dataset[request] = rank_by_dataset(self.all_scores(metric), metric)
        return self.opened.rankings_by_dataset[request]

    @property
    def filters(self) -> dict[str, str]:
        """The filters that are in use, by name."""
        filters = {
            "dataset": ",".join(self.datasets),
            "genre": ",".join(self.genres),
            "entity-type": self.entity_type,
        }
        return {name: value for name, value in filters.items() if value}

    @property
    def signature(self) -> str:
        """The run's signature with the filters, so that a slice's figure is never taken for the whole."""
        chosen = " ".join(f"{name}:{value}" for name, value in self.filters.items())
        return f"{self.run.signature} (only {chosen})" if chosen else self.run.signature

    def captioned(self, table: Table) -> Table:
        """Return a table of this selection's figures, with the settings above it and the signature below."""
        settings = [self.run.scoring.describe(len(self.rows))]
        settings += [f"only {', '.join(names)}" for names in (self.datasets, self.genres) if names]
        if self.entity_type:
            settings.append(f"only {self.entity_type} entities")
        return table._replace(settings=", ".join(settings), note=self.signature)

    @property
    def facts(self) -> dict[str, object]:
        """The names and values that say what was scored, for the top of a page."""
        run, total = self.run, len(self.run.documents)
        return {
            "Corpus": run.corpus.title,
            "Documents": f"{len(self.rows):,} of {total:,}" if len(self.rows) < total else f"{total:,}",
            "Dataset": ", ".join(self.datasets),
            "Genre": ", ".join(self.genres),
            "Entity type": self.entity_type,
            "Mentions": run.settings.mentions,
            "Protocol": run.settings.protocol.name,
            "Label": run.label,
            "Commit": run.short_commit,
            "Run": run.id,
        }
