"""A response beside its key, ready for error analysis, whether it comes from files or from a stored run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from corefio import Document, InputError
from harness.runs.from_files import answered, read_key
from harness.runs.store import Store
from harness.scorers.analysis import Analysis, analyse
from harness.scorers.analysis.analysis import Responses
from harness.scorers.protocol import ScoringProtocol
from harness.scorers.scorer import Scorer
from harness.scorers.signature import Signature


@dataclass(frozen=True, kw_only=True)
class AnsweredKey:
    """The key's documents by id, one system's predictions for them, and the rules that score the two."""

    key: dict[str, Document]
    predictions: Responses
    protocol: ScoringProtocol
    signature: Signature
    pronouns_only: bool = False
    """This is true of a system that gives pronouns their antecedents and builds no entities."""
    warnings: Sequence[str] = ()

    def only(self, ids: Sequence[str]) -> "AnsweredKey":
        """Return the same with only the documents that have these ids."""
        for name in ids:
            if name not in self.key:
                fix = f"use one of its ids, such as {next(iter(self.key))!r}"
                raise InputError("the key has no such document", fix, document=name)
        return replace(self, key={name: self.key[name] for name in ids})

    def analyse(self) -> Analysis:
        """Classify the errors, and find the missed and wrong links."""
        return analyse(self.key.values(), self.predictions, self.protocol, self.pronouns_only)


def answers_in_files(
    key: str, response: str, key_format: str | None, response_format: str | None, **options: Any
) -> AnsweredKey:
    """Read a key and a response as `harness score` does. The options are those that choose a protocol."""
    keys, protocol = read_key(key, [response], key_format, **options)
    pairs = list(answered(keys, response, response_format))
    # Scoring gives the signature and the warnings, and the cheapest metric is enough for that.
    scorer = Scorer(protocol, metrics="mentions" if protocol.has_chains else None)
    for document, answer in pairs:
        scorer.add(document, answer)
    scores = scorer.result(warn=False)
    return AnsweredKey(
        key={document.id: document for document, _ in pairs},
        predictions={document.id: answer for document, answer in pairs if answer},
        protocol=protocol,
        signature=scores.scoring,
        warnings=scores.warnings,
    )


def answers_in_run(store: Store, reference: str, system: str | None) -> AnsweredKey:
    """Read one system of the run that has this id or label. A run's only system need not be named."""
    run = store.find(reference)
    if not store.holds(run.id):
        cause = "this run is not in the store, and its file holds no text"
        raise InputError(cause, "make the run again here, or give the key and the response", reference)
    if system is None and len(run.systems) == 1:
        [system] = run.systems
    if system is None or system not in run.systems:
        cause = f"the run has no system {system!r}" if system else f"the run has {len(run.systems)} systems"
        raise InputError(cause, f"give --system, one of {', '.join(run.systems)}", reference)
    return AnsweredKey(
        key=store.key(run),
        predictions=store.predictions(run, system),
        protocol=run.settings.protocol,
        signature=run.scoring,
        pronouns_only=run.scores(system).pronouns_only,
    )
