"""An evaluation from its plan to its stored run."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec

from corefio import Document, Entity
from harness.evaluation.crashes import Failure, attempt
from harness.evaluation.loop import Loop
from harness.evaluation.plan import Plan, make_plan
from harness.evaluation.results import as_scored, system_run
from harness.evaluation.tasks import Outcome
from harness.execution.workers import workers_for
from harness.loading.specs import Systems
from harness.runs.run import Run, SystemRun
from harness.runs.store import Store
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
        return [failure.report(name) for name, failure in self.failures.items()]


def carry_out(
    plan: Plan,
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    label: str | None = None,
    progress: bool = False,
) -> Evaluation:
    with workers_for(jobs, scheduler) as workers:
        outcomes = Loop(workers, progress).run(plan)
    results: dict[str, SystemRun] = {}
    failures: dict[str, Failure] = {}
    warned: dict[str, list[str]] = {}
    for spec, traits in plan.systems:
        if not (failure := outcomes[spec.name].failure):
            with attempt(spec, "being scored") as tried:
                results[spec.name], scores = system_run(
                    plan.keys, outcomes[spec.name], plan.settings, traits, plan.signature.recounted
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
    jobs: int = 1,
    scheduler: str | None = None,
    label: str | None = None,
    progress: bool = False,
    save: bool = True,
    **request: Any,
) -> Run:
    """Train systems, run them on held-out documents, and store and return the run.

    A system is a name as on the command line, a class or an object; a mapping gives each a name. The other
    arguments are the options of `harness evaluate`, with `settings={"greedy": {"window": 5}}` for `--set`.
    A system that crashes gives a RuntimeWarning, and stands in `run.failures` instead of `run.systems`.
    """
    plan = make_plan(systems, **request)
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
