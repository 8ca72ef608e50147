"""A run opened for reading, and the part of it that the filters leave."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from corefio import Document
from corefio.document import Span
from harness.reports.charts.colours import system_colours
from harness.reports.scores import for_tables
from harness.reports.table import Table
from harness.runs.run import Run
from harness.runs.store import Store
from harness.scorers.analysis import Analysis, analyse
from harness.scorers.analysis.analysis import batch_of
from harness.scorers.arrays import Floats
from harness.scorers.counting import count_by_type
from harness.scorers.measures import value_of
from harness.scorers.metrics import METRICS
from harness.scorers.scores import Scores

_HEADLINES = ("conll", "ace", "gap")
"""The metrics that rank systems, where a run has them."""


class OpenRun:
    """It reads each part from the store when that is first needed, and keeps what it has worked out."""

    def __init__(self, run: Run, store: Store) -> None:
        self.run, self.store = run, store
        self.colours = system_colours(run.systems)
        self.scores = cache(lambda system: for_tables(run.scores(system)))
        self.predictions = cache(lambda system: store.predictions(run, system))
        self.explanations = cache(lambda system: store.explanations(run, system))
        self.typed_counts = cache(self._typed_counts)
        self._batch = cache(
            lambda system: batch_of(self.key.values(), self.predictions(system), run.settings.protocol)
        )
        self.analysis = cache(self._analysis)

    @cached_property
    def key(self) -> dict[str, Document]:
        return self.store.key(self.run)

    @cached_property
    def entity_types(self) -> list[str]:
        names = {name for system in self.run.systems.values() for name in system.counts}
        types = sorted(name.removeprefix("ace/") for name in names if name.startswith("ace/"))
        return types if len(types) > 1 else []

    @cached_property
    def metrics(self) -> list[str]:
        """Those that any system has, the most telling first."""
        names = [name for name in METRICS if self.having(name) and name != "pronouns"]
        has_zeros = any(self.scores(system).counts["zero"].any() for system in self.having("zero"))
        if not has_zeros:
            names = [name for name in names if name != "zero"] or names
        return sorted(names, key=lambda name: (*_HEADLINES, name).index(name))

    @cached_property
    def ranked(self) -> list[str]:
        """The systems, best first on the first metric, and then those that lack it."""
        metric = [*self.metrics, "pronouns"][0]
        figures = {name: value_of(self.scores(name), metric) for name in self.run.systems}
        return sorted(figures, key=lambda name: (figures[name] is None, -(figures[name] or 0)))

    @cached_property
    def mention_types(self) -> dict[str, dict[Span, str | None]]:
        return {name: {m.span: m.type for m in document.mentions} for name, document in self.key.items()}

    @property
    def has_chains(self) -> bool:
        """GAP's key has none, so errors cannot be classified against it."""
        return self.run.settings.protocol.name != "gap"

    def having(self, metric: str) -> list[str]:
        return [name for name, system in self.run.systems.items() if metric in system.counts]

    def pronouns_only(self, system: str) -> bool:
        return not self.run.systems[system].metrics

    def _typed_counts(self, system: str, metric: str, entity_type: str) -> Floats:
        """As from `harness score --by entity-type`. The run holds those of the ACE value already."""
        counts = self.scores(system).counts
        typed = counts if metric == "ace" else count_by_type(self._batch(system), [metric], entity_type)
        # A type that only another system proposes has nothing to count here.
        return typed.get(f"{metric}/{entity_type}", 0 * counts[metric])

    def _analysis(self, system: str, documents: tuple[str, ...]) -> Analysis:
        key = [self.key[name] for name in documents]
        protocol = self.run.settings.protocol
        return analyse(key, self.predictions(system), protocol, pronouns_only=self.pronouns_only(system))


@dataclass(frozen=True)
class Selection:
    opened: OpenRun
    genres: Sequence[str] = ()
    """Empty for all."""
    entity_type: str | None = None

    @property
    def run(self) -> Run:
        return self.opened.run

    @cached_property
    def rows(self) -> list[int]:
        return [row for row, genre in enumerate(self.run.genres) if not self.genres or genre in self.genres]

    @property
    def documents(self) -> tuple[str, ...]:
        return tuple(self.run.documents[row] for row in self.rows)

    def scores(self, system: str, metric: str) -> Scores:
        """Scores that hold `metric`, under the filters. Pronouns are not counted by entity type."""
        scores = self.opened.scores(system)
        if self.entity_type and not metric.startswith("pronouns"):
            counts = self.opened.typed_counts(system, metric, self.entity_type)
            scores = replace(scores, counts={metric: counts})
        return scores.select(self.rows)

    def all_scores(self, metric: str) -> dict[str, Scores]:
        return {system: self.scores(system, metric) for system in self.opened.having(metric)}

    @property
    def signature(self) -> str:
        """With the filters, so that a figure for a slice is never taken for the whole."""
        filters = {"genre": ",".join(self.genres), "entity-type": self.entity_type}
        chosen = " ".join(f"{name}:{value}" for name, value in filters.items() if value)
        return f"{self.run.signature} (only {chosen})" if chosen else self.run.signature

    def captioned(self, table: Table) -> Table:
        """Return a table of this selection's figures, with the settings above it and the signature below."""
        filters = [", ".join(self.genres), self.entity_type and f"{self.entity_type} entities"]
        settings = [self.run.scoring.describe(len(self.rows)), *(f"only {own}" for own in filters if own)]
        return table._replace(settings=", ".join(settings), note=self.signature)

    @property
    def facts(self) -> dict[str, object]:
        """What was scored, in a line."""
        run, total = self.run, len(self.run.documents)
        return {
            "Corpus": run.corpus.title,
            "Documents": f"{len(self.rows):,} of {total:,}" if self.genres else f"{total:,}",
            "Entity type": self.entity_type,
            "Mentions": run.settings.mentions,
            "Protocol": run.settings.protocol.name,
            "Label": run.label,
            "Commit": (run.commit or "")[:7],
            "Run": run.id,
        }
