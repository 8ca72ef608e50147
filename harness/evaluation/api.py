"""An evaluation from its plan to its stored run."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec

from corefio import Document, Entity
from corefio.files.output import PathLike
from harness.corpora.manifest import MentionSource, SyntaxSource
from harness.evaluation.crashes import Failure, attempt
from harness.evaluation.loop import Loop
from harness.evaluation.plan import Plan, make_plan
from harness.evaluation.request import PronounTypes
from harness.evaluation.results import as_scored, system_run
from harness.evaluation.tasks import Outcome
from harness.execution.workers import workers_for
from harness.loading.specs import Systems
from harness.runs.run import Run, SystemRun
from harness.runs.store import Store
from harness.scorers.protocol import AceEdition, AceValuation, Match, ProtocolName, SingletonRule, Zeros
from harness.scorers.scorer import InputWarning
from harness.scorers.scores import NO_GENRE


@dataclass(frozen=True)
class Evaluation:
    """A run, and what goes with it that may quote the corpus."""

    run: Run
    keys: list[Document]
    outcomes: Mapping[str, Outcome]
    warnings: list[str]
    failures: Mapping[str, Failure]

    def save(self, store: Store) -> None:
        """Store the run, with its key and each system's predictions and explanations."""
        predictions: dict[str, dict[str, tuple[Entity, ...]]] = {name: {} for name in self.run.systems}
        explanations: dict[str, dict[str, Any]] = {name: {} for name in self.run.systems}
        for name in self.run.systems:
            for key, answer in zip(self.keys, self.outcomes[name].answers, strict=True):
                response = as_scored(answer.response, self.run.settings)
                predictions[name][key.id] = response.entities if response else ()
                if answer.explanation:
                    explanations[name][key.id] = msgspec.Raw(answer.explanation)
        store.save(self.run, self.keys, predictions, explanations)

    @property
    def crashes(self) -> list[str]:
        """A message for each system that crashed."""
        return [failure.report(name) for name, failure in self.failures.items()]


def carry_out(
    plan: Plan,
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    label: str | None = None,
    progress: bool = False,
) -> Evaluation:
    """Run and score the systems of a plan. The keyword arguments are those of `evaluate`."""
    with workers_for(jobs, scheduler) as workers:
        outcomes = Loop(workers, progress).run(plan)
    results: dict[str, SystemRun] = {}
    failures: dict[str, Failure] = {}
    warned: dict[str, list[str]] = {}
    for spec, capabilities in plan.systems:
        failure = outcomes[spec.name].failure
        if not failure:
            with attempt(spec, "being scored") as tried:
                results[spec.name], scores = system_run(
                    plan.keys, outcomes[spec.name], plan.settings, capabilities, plan.signature.recounted
                )
                for warning in scores.warnings:
                    warned.setdefault(warning, []).append(spec.name)
            failure = tried.failure
        if failure:
            failures[spec.name] = failure
    keys = sorted(plan.keys, key=lambda key: key.id)
    run = Run.new(
        plan.signature,
        label=label,
        corpus=plan.corpus,
        settings=plan.settings,
        failures={name: failure.summary for name, failure in failures.items()},
        documents=tuple(key.id for key in keys),
        genres=tuple(key.genre or NO_GENRE for key in keys),
        systems=results,
    )
    messages = list(dict.fromkeys(notice for fold in plan.folds for notice in fold.mismatch.notices))
    messages += [f"{', '.join(names)}: {warning}" for warning, names in warned.items()]
    return Evaluation(run, plan.keys, outcomes, messages, failures)


def evaluate(
    systems: Systems = (),
    *,
    corpus: str | None = None,
    split: str | None = None,
    fold: int | str | None = None,
    train: PathLike | None = None,
    test: PathLike | None = None,
    settings: Mapping[str, Mapping[str, Any]] | None = None,
    mentions: MentionSource | None = None,
    pronoun_types: PronounTypes = "hidden",
    syntax: SyntaxSource | None = None,
    protocol: ProtocolName | None = None,
    singletons: SingletonRule | None = None,
    match: Match | None = None,
    zeros: Zeros | None = None,
    ace_edition: AceEdition | None = None,
    ace_valuation: AceValuation | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    label: str | None = None,
    progress: bool = False,
    save: bool = True,
) -> Run:
    """Train systems, run them on held-out documents, score them, and store and return the run.

    Args:
        systems: Names as on the command line, classes or objects. A mapping gives each a name of your
            choice. By default, the quick built-in systems run, and on a small corpus all of them.
        corpus: A corpus that `harness data list` shows. The default is "sample".
        split: The split to test on, "dev" or "test". The default is "test".
        fold: The number of a fold, in a corpus that has folds, or "all" to pool them. The default is 0.
        train: An annotated file or folder in place of the corpus's training split.
        test: An annotated file or folder in place of the corpus's test split.
        settings: Constructor arguments by system, such as `{"greedy": {"window": 5}}`.
        mentions: Whether systems are shown the "gold" mentions or "predicted" ones. The default is "gold",
            except in a corpus whose gold mentions give the answers away.
        pronoun_types: Whether a pronoun's entity type is "hidden" or "gold", which hints at its antecedent.
        syntax: Whether tags and trees come from the "corpus" or from "spacy". By default they are the
            corpus's, where it has any.
        protocol: The scoring rules: "conll2012", "corefud", "ace" or "gap". The default is the corpus's.
        singletons: Whether to "keep" or "drop" entities of one mention. Like the next four, this overrides
            one rule of the protocol, as it does in `harness.score`.
        match: How a response's mention must agree with the key's.
        zeros: How zero mentions are matched.
        ace_edition: Which year's definition of the ACE value is used.
        ace_valuation: How the ACE value weighs an entity's mentions.
        jobs: The number of processes, or -1 for all cores. It does not change the result.
        scheduler: The address of a Dask scheduler, to run on its cluster.
        label: A name by which the stored run can be found.
        progress: Whether to show progress on standard error.
        save: Whether to store the run under HARNESS_HOME.

    Returns:
        The run. A system that crashes gives a RuntimeWarning, and stands in `run.failures` instead of
        `run.systems`.

    Raises:
        InputError: If an option, a setting or a file is wrong, or a test document is also in training.

    Example:
        >>> import harness
        >>> run = harness.evaluate(["singletons", "head-match"], split="dev", save=False)
        >>> list(run.systems)
        ['singletons', 'head-match']
        >>> run.systems["singletons"].metrics["muc"]["recall"]
        0.0
    """
    plan = make_plan(
        systems,
        corpus=corpus,
        split=split,
        fold=fold,
        train=train,
        test=test,
        settings=settings,
        mentions=mentions,
        pronoun_types=pronoun_types,
        syntax=syntax,
        protocol=protocol,
        singletons=singletons,
        match=match,
        zeros=zeros,
        ace_edition=ace_edition,
        ace_valuation=ace_valuation,
    )
    if save:
        Store().prepare()
    evaluation = carry_out(plan, jobs=jobs, scheduler=scheduler, label=label, progress=progress)
    if save:
        evaluation.save(Store())
    for message in plan.notices + evaluation.warnings:
        warnings.warn(message, InputWarning, stacklevel=2)
    for message in evaluation.crashes:
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return evaluation.run
