"""Training a model for raw text, on what raw text will look like: spaCy's parses and no gold mentions."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import msgspec
from msgspec import Raw

from corefio import Document, InputError
from harness.evaluation.crashes import DIED, Failure
from harness.evaluation.detection import Detection
from harness.evaluation.inspection import capabilities_of
from harness.evaluation.splits import Split
from harness.evaluation.tasks import FoldOutcome, fit_family, show_training
from harness.execution.processes import Task
from harness.execution.progress import step
from harness.execution.workers import Workers
from harness.loading.answers import as_json
from harness.loading.specs import Spec
from harness.runs.credentials import is_credential, without_secrets
from harness.scorers.version import __version__
from harness.systems.base import TrainingDocument
from harness.systems.view import view_of, view_with
from harness.text.model import FORMAT, NO_DETECTOR, Model, Trained
from harness.text.parsing import parsed
from harness.text.parsing.pipeline import versions


def train(specs: Sequence[Spec], side: Split, *, progress: bool = False) -> tuple[Model, dict[str, Failure]]:
    """Return a model of these systems, and the failures of those that crashed.

    The model has a mention detector too, unless every system finds its own mentions.
    """
    settings = {spec.name: _given_settings(spec) for spec in specs}
    with step("Parsing", 1, progress):
        documents = parsed(side.documents)
    detector = NO_DETECTOR
    outcomes: dict[str, FoldOutcome] = {}
    if linking := [spec for spec in specs if spec.takes_mentions]:
        detector, relabelled = _detect(documents, progress)
        outcomes |= _fit(linking, [TrainingDocument.of(one, view_of(one)) for one in relabelled], progress)
    if finding := [spec for spec in specs if not spec.takes_mentions]:
        outcomes |= _fit(finding, [TrainingDocument.of(d, view_with(d, ())) for d in documents], progress)
    systems, failures = {}, {}
    for spec in specs:
        outcome = outcomes[spec.name]
        if outcome.failure:
            failures[spec.name] = outcome.failure
        elif outcome.state:
            systems[spec.name] = Trained(settings[spec.name], Raw(outcome.state))
    model = Model(
        model_format=FORMAT,
        version=__version__,
        parser=versions(),
        training=side.info,
        detector=detector,
        systems=systems,
    )
    return model, failures


def _detect(documents: Sequence[Document], progress: bool) -> tuple[Raw, list[Document]]:
    """Train a detector, and return its state and the documents with their chains on detected mentions."""
    with step("Training the mention detector", 1, progress):
        detection = Detection()
        detection.fit(documents)
    return Raw(as_json(detection.detector.state())), detection.relabelled(documents)


def _fit(
    specs: Sequence[Spec], training: Sequence[TrainingDocument], progress: bool
) -> dict[str, FoldOutcome]:
    """Train the built-in systems together, since they share work, and each of the user's in its process."""
    groups = [[spec] for spec in specs if spec.is_user_code]
    if built_in := [spec for spec in specs if not spec.is_user_code]:
        groups.append(built_in)
    tasks = [Task(partial(fit_family, group, training, 1), group[0].is_user_code) for group in groups]
    outcomes = {spec.name: FoldOutcome(failure=DIED) for spec in specs}
    with step(f"Training {', '.join(outcomes)}", len(specs), progress) as shown:
        for index, results in Workers().run(tasks, partial(show_training, shown)):
            if results:
                outcomes.update(zip([spec.name for spec in groups[index]], results, strict=True))
    return outcomes


def credentials_of(spec: Spec) -> list[str]:
    """Return the given settings that a model leaves out, since models are passed around."""
    return [name for name, typed in spec.settings.items() if is_credential(name) or _holds_secret(typed)]


def _holds_secret(typed: str) -> bool:
    value: object = typed
    with suppress(ValueError):  # a list or a dictionary is typed as JSON
        value = msgspec.json.decode(str(typed))
    return bool(without_secrets(value) != value)


def _given_settings(spec: Spec) -> dict[str, object]:
    """Return the settings that the model records, after checking that the system can be saved."""
    capabilities = capabilities_of(spec)
    if capabilities.failure:  # training reports it
        return {}
    if not capabilities.saveable:
        raise InputError(
            f"{spec.name} cannot be saved, since it lacks the methods state and restore",
            "add them; `harness resolve --system` runs a system that learns nothing as it is",
        )
    return {name: capabilities.settings[name] for name in spec.settings if name not in credentials_of(spec)}
