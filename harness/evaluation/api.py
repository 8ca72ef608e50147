"""An evaluation from its plan to its stored run."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec import structs

from corefio import Entity
from corefio.files.output import PathLike
from corefio.problems import option
from harness.corpora.manifest import SyntaxSource
from harness.evaluation.calls import Calls
from harness.evaluation.crashes import Failure, attempt
from harness.evaluation.loop import Loop
from harness.evaluation.plan import Plan, make_plan
from harness.evaluation.request import PronounTypes, ShownMentions
from harness.evaluation.results import as_scored, system_run
from harness.evaluation.resuming import Resuming
from harness.evaluation.tasks import FoldOutcome
from harness.execution.choice import workers_for
from harness.execution.progress import say
from harness.loading.specs import Systems
from harness.runs.run import Run, SystemRun
from harness.runs.store import Store
from harness.scorers.protocol import AceEdition, AceValuation, Match, ProtocolName, SingletonRule, Zeros
from harness.scorers.scorer import InputWarning
from harness.scorers.scores import NO_DATASET, NO_GENRE


@dataclass(frozen=True)
class Evaluation:
    """A run, and what goes with it that may quote the corpus."""

    run: Run
    plan: Plan
    outcomes: Mapping[str, FoldOutcome]
    warnings: list[str]
    failures: Mapping[str, Failure]

    def save(self, store: Store) -> None:
        """Store the run, with its key and each system's predictions and explanations."""
        predictions: dict[str, dict[str, tuple[Entity, ...]]] = {name: {} for name in self.run.systems}
        explanations: dict[str, dict[str, Any]] = {name: {} for name in self.run.systems}
        for name in self.run.systems:
            for key, answer in zip(self.plan.keys, self.outcomes[name].answers, strict=True):
                response = as_scored(answer.response, self.plan.settings)
                predictions[name][key.id] = response.entities if response else ()
                if answer.explanation:
                    explanations[name][key.id] = msgspec.Raw(answer.explanation)
        store.save(self.run, self.plan.keys, predictions, explanations)

    @property
    def crashes(self) -> list[str]:
        """A message for each system that crashed."""
        resume = option("resume", True)
        advice = f"\nThe run is partial. Run it again with {resume} to ask only for the unanswered documents."
        return [
            failure.report(name) + (advice if name in self.run.partial else "")
            for name, failure in self.failures.items()
        ]


def carry_out(
    plan: Plan,
    calls: Calls,
    *,
    resume: bool = False,
    save: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
    label: str | None = None,
    progress: bool = False,
) -> Evaluation:
    """Run and score the systems of a plan. The keyword arguments are those of `evaluate`."""
    if calls.document_timeout is not None:
        for spec, _ in plan.systems:
            spec.check_sendable()
    resuming = Resuming(plan.split_fingerprint, save, resume, say if progress else lambda message: None)
    with workers_for(jobs, scheduler) as workers:
        outcomes = Loop(workers, calls, resuming, progress).run(plan)
    results: dict[str, SystemRun] = {}
    failures: dict[str, Failure] = {}
    warned: dict[str, list[str]] = {}
    for spec, capabilities in plan.systems:
        failure = outcomes[spec.name].failure
        answers = outcomes[spec.name].answers
        answered = sum(answer.response is not None for answer in answers)
        if len(answers) == len(plan.keys) and (answered or not failure):
            with attempt(spec, "being scored") as tried:
                results[spec.name], scores = system_run(
                    plan.keys, outcomes[spec.name], plan.settings, capabilities, plan.signature.recounted
                )
                for warning in scores.warnings:
                    warned.setdefault(warning, []).append(spec.name)
            if failure:
                count = f"it answered {answered} of {len(answers)} documents"
                failure = failure._replace(summary=f"{failure.summary}; {count}")
            failure = failure or tried.failure
        if failure:
            failures[spec.name] = failure
    keys = sorted(plan.keys, key=lambda key: key.id)
    signature = structs.replace(plan.signature, partial=tuple(name for name in failures if name in results))
    run = Run.new(
        signature,
        label=label,
        corpus=plan.corpus,
        settings=structs.replace(
            plan.settings,
            mentions=signature.mentions,
            pronoun_types=signature.pronoun_types,
            made_elsewhere=signature.made_elsewhere,
        ),
        failures={name: failure.summary for name, failure in failures.items()},
        documents=tuple(key.id for key in keys),
        genres=tuple(key.genre or NO_GENRE for key in keys),
        datasets=tuple(key.dataset or NO_DATASET for key in keys),
        systems=results,
    )
    messages = list(dict.fromkeys(notice for fold in plan.folds for notice in fold.mismatch.notices))
    messages += [f"{', '.join(names)}: {warning}" for warning, names in warned.items()]
    messages += resuming.finish(list(failures), is_limited=bool(plan.corpus.limited_from))
    return Evaluation(run, plan, outcomes, messages, failures)


def evaluate(
    systems: Systems = (),
    *,
    corpus: str | None = None,
    split: str | None = None,
    fold: int | str | None = None,
    train: PathLike | None = None,
    test: PathLike | None = None,
    settings: Mapping[str, Mapping[str, Any]] | None = None,
    limit: int | None = None,
    mentions: ShownMentions | None = None,
    pronoun_types: PronounTypes = "hidden",
    syntax: SyntaxSource | None = None,
    protocol: ProtocolName | None = None,
    singletons: SingletonRule | None = None,
    match: Match | None = None,
    zeros: Zeros | None = None,
    ace_edition: AceEdition | None = None,
    ace_valuation: AceValuation | None = None,
    resume: bool = False,
    retries: int = 0,
    document_timeout: float | None = None,
    concurrency: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
    label: str | None = None,
    progress: bool = False,
    save: bool = True,
) -> Run:
    """Train systems, run them on held-out documents, score them, and store and return the run.

    Args:
        systems: Names as on the command line, classes, functions or objects. A mapping gives each a
            name. By default, the quick built-in systems run, and on a small corpus all of them.
        corpus: A corpus that `harness data list` shows. The default is "sample".
        split: The split to test on, "dev" or "test". The default is "test".
        fold: The number of a fold, in a corpus that has folds, or "all" to pool them. The default is 0.
        train: An annotated file or folder in place of the corpus's training split.
        test: An annotated file or folder in place of the corpus's test split.
        settings: Constructor arguments by system, such as `{"greedy": {"window": 5}}`.
        limit: Try only so many of the first test documents. Such a run cannot be a baseline or be gated.
        mentions: Whether systems are shown the "gold" mentions, "predicted" ones or "none". The default is
            "gold", except in a corpus whose gold mentions give the answers away.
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
        resume: Whether to reuse the answers that were saved for the same data, system name and settings.
        retries: How many more times to try a document on which a system fails, with growing pauses.
        document_timeout: The seconds that one call may take. With this, each system runs in a process of
            its own, which is ended to stop a call.
        concurrency: How many calls of one system object may be under way at once.
        jobs: The number of processes, or -1 for all cores. By default, only built-in systems run side by
            side, where that saves time. It does not change the result.
        scheduler: The address of a Dask scheduler, to run on its cluster.
        label: A name by which the stored run can be found.
        progress: Whether to show progress on standard error.
        save: Whether to store the run under HARNESS_HOME, and each answer as it arrives.

    Returns:
        The run. A system that crashes gives a RuntimeWarning, and stands in `run.failures`. If it answered
        some documents, it is in `run.partial` and `run.systems` too.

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
    calls = Calls(retries=retries, document_timeout=document_timeout, concurrency=concurrency)
    plan = make_plan(
        systems,
        corpus=corpus,
        split=split,
        fold=fold,
        train=train,
        test=test,
        settings=settings,
        limit=limit,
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
    evaluation = carry_out(
        plan, calls, resume=resume, save=save, jobs=jobs, scheduler=scheduler, label=label, progress=progress
    )
    if save:
        evaluation.save(Store())
    for message in plan.notices + evaluation.warnings:
        warnings.warn(message, InputWarning, stacklevel=2)
    for message in evaluation.crashes:
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return evaluation.run
