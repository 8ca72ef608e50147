"""`Comparisons`, the result of comparing systems, as data and as tables."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from msgspec import to_builtins

from harness.findings.comparison import Ranking, SystemScore, leading_measure, rank_by_dataset
from harness.findings.comparison_verdict import Lead, verdict_on
from harness.reports.results import result_tables, signature_line
from harness.reports.significance import comparison_table, estimate_table
from harness.reports.table import Table
from harness.scorers.stats.resampling import Resampling
from harness.scorers.stats.samples import Seeds
from harness.scorers.stats.significance import Comparison


@dataclass(frozen=True)
class Comparisons:
    """The result of `harness.compare` or `harness.compare_systems`. Printing it shows its tables.

    Attributes:
        signature: One line that says how the systems were scored.
        description: The main settings in plain words.
        documents: The number of documents.
        resampling: The number of resamples, the seed and the confidence level.
        rankings: The systems' order and tests on each metric. `systems`, `comparisons` and `verdicts` are
            the usual ways to read them.
        warnings: Doubts about the input or the tests.
        scores: The scores of each seed of each system.
        chosen: The metrics that were asked for. It is empty if all were compared.

    Example:
        >>> key = [[[(0, 0), (2, 2), (4, 4)]]] * 10  # ten documents, each with one chain
        >>> old = harness.score(key, [[[(0, 0), (2, 2)]]] * 10)
        >>> new = harness.score(key, key)
        >>> result = harness.compare_systems({"old": old, "new": new}, metrics="muc:recall")
        >>> result.systems["old"]["muc:recall"].value
        50.0
    """

    signature: str
    description: str
    documents: int
    resampling: Resampling
    rankings: dict[str, Ranking]
    warnings: list[str]
    scores: Mapping[str, Seeds] = field(repr=False, compare=False)
    chosen: Sequence[str] = ()

    @property
    def systems(self) -> dict[str, dict[str, SystemScore]]:
        """Each system's `value`, `interval`, `sd` and number of `seeds`, by its name and then by metric."""
        return {
            name: {metric: own.scores[name] for metric, own in self.rankings.items() if name in own.scores}
            for name in self.scores
        }

    @property
    def comparisons(self) -> list[Comparison]:
        """A test for each pair of systems, `a` and `b`, on each `metric`.

        It has b's lead as `delta`, the lead's `interval`, `p`, and `p_adjusted`, which allows for the number
        of pairs.
        """
        names = list(self.scores)
        pairs = [pair for ranking in self.rankings.values() for pair in ranking.comparisons]
        return sorted(pairs, key=lambda pair: (names.index(pair.a), names.index(pair.b)))

    @property
    def verdicts(self) -> dict[str, Lead]:
        """For each metric, the `leader`, its `lead`, the `outcome` of its test, and a `sentence` on them."""
        return {metric: verdict_on(ranking) for metric, ranking in self.rankings.items()}

    @property
    def _leading(self) -> Ranking:
        """The ranking on the main metric."""
        return self.rankings[leading_measure(list(self.rankings))]

    def to_dict(self) -> dict[str, Any]:
        """Return the data that `harness compare --json` prints."""
        result = {
            "signature": self.signature,
            "documents": self.documents,
            **asdict(self.resampling),
            "average": "macro" if self._leading.macro else "pooled",
            "systems": {
                name: {metric: found._asdict() for metric, found in figures.items()}
                for name, figures in self.systems.items()
            },
            "comparisons": to_builtins(self.comparisons),
            "verdicts": to_builtins(self.verdicts),
        }
        if self._leading.macro:
            result["by"] = {"dataset": self._each_dataset()}
        return result | {"warnings": self.warnings}

    def _each_dataset(self) -> dict[str, Any]:
        """Return each dataset's figures and tests on the main metric, in the form of the whole key's."""
        metric = str(self._leading.measure)
        found = rank_by_dataset(self.scores, metric, self.resampling, against=self._leading.against)
        return {
            dataset: {
                "systems": {name: {metric: own._asdict()} for name, own in ranking.scores.items()},
                "comparisons": to_builtins(ranking.comparisons),
            }
            for dataset, ranking in found.datasets.items()
        }

    def paper_tables(self) -> list[Table]:
        """Return the tables for a paper, with a row for each system. `render("latex")` sets one in LaTeX."""
        against, by_dataset = self._leading.against, self._leading.macro
        return result_tables(
            self.scores, self.chosen, self.resampling, against=against, by_dataset=by_dataset
        )

    def tables(self) -> list[Table]:
        """Return a table of the systems' figures and, if there are several systems, one of the tests."""
        rankings = list(self.rankings.values())
        tables = [estimate_table(rankings)]
        if self.comparisons:
            tables.append(comparison_table(rankings)._replace(caption=verdict_on(self._leading).sentence))
        tables = [table._replace(settings=self.description) for table in tables]
        return [*tables[:-1], tables[-1]._replace(note=signature_line(self.scores, self.resampling))]

    def csv_table(self) -> Table:
        """Return the last of `tables`, with the official 0 where a figure has nothing to divide by."""
        rankings = {metric: replace(own, undefined=frozenset()) for metric, own in self.rankings.items()}
        return replace(self, rankings=rankings).tables()[-1]

    def __str__(self) -> str:
        tables = self.tables()
        if self._leading.macro or next(iter(self.scores.values()))[0].has_datasets:
            by_dataset = result_tables(
                self.scores, self.chosen, self.resampling, against=self._leading.against, by_dataset=True
            )
            tables = [*(table._replace(note="") for table in by_dataset), *tables]
        return "\n\n".join(table.render() for table in tables)
